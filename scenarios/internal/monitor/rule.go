package monitor

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Rule is an alert as a scenario declares it.
type Rule struct {
	Name        string
	Window, For time.Duration

	// kinds holds the keys in the file that say what the rule watches. A valid rule
	// has exactly one.
	kinds []record.AlertKind
	// limit is a share, a rate or seconds.
	limit     float64
	perSecond bool
	time      time.Duration
	condition string
}

const defaultWindow = 5 * time.Minute

func (r *Rule) kind() record.AlertKind { return r.kinds[0] }

// Declare returns the type of a rule.
func (r *Rule) Declare() decl.Type {
	watch := func(kind record.AlertKind, t decl.Type, doc string) decl.Field {
		return decl.Option(string(kind), t.OnSet(func() { r.kinds = append(r.kinds, kind) }), "", doc)
	}
	names := decl.Names(api.AllTrue.Written(), func(c api.NamedCondition) string { return c.Type })
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("name", decl.Text(&r.Name).Where(checkName), "The alert's name. The metric alerts.NAME is when it first fired, or never."),
			watch(record.OnErrors, r.errorRate(), "The alert is active while more than this share of the reconciles that ended in the window failed, as in 10%, or more than this many per second, as in 0.1/s."),
			watch(record.OnP99, decl.Period(&r.time), "The alert is active while the 99th percentile of the reconciles that ended in the window, computed from the histogram's buckets, is above this."),
			watch(record.OnCondition, decl.Word(&r.condition, names...), "The alert is active while some cluster's status has had this condition False for the whole window."),
			watch(record.OnLongReconcile, decl.Period(&r.time), "The alert is active while a reconcile in progress is older than this."),
			watch(record.OnDown, decl.Word(new(string), "all"), "The alert is active while none of the controller's processes answers a scrape."),
			decl.Option("window", Millis(decl.Period(&r.Window)), "", "The period that the alert covers. By default it is 5m for errorRate and reconcileP99; the others use only the last scrape."),
			decl.Option("for", Millis(decl.Duration(&r.For)), "0s", "How long the alert must be active, at every scrape, before it fires. Until then it is pending."),
		}
	}).Checked(r.check)
}

// Millis restricts a duration to whole milliseconds, the resolution of Prometheus.
func Millis(t decl.Type) decl.Type {
	return t.Where(func(text string) *decl.Problem {
		if d, problem := decl.ParseDuration(text); problem == nil && d%time.Millisecond != 0 {
			return &decl.Problem{What: "Prometheus counts in milliseconds", Hint: "give a whole number of them"}
		}
		return nil
	})
}

func checkName(name string) *decl.Problem {
	if ok, _ := regexp.MatchString(`^[\pL\pN_-]{1,40}$`, name); !ok {
		return &decl.Problem{What: fmt.Sprintf("%q cannot be part of a metric's name", name), Hint: "use up to 40 letters, digits, - and _"}
	}
	return nil
}

func (r *Rule) errorRate() decl.Type {
	return decl.Type{Name: "percentage or rate", Scalar: &decl.Scalar{Syntax: decl.Quantity, Set: func(text string) (string, *decl.Problem) {
		r.perSecond = strings.Contains(text, "/")
		if r.perSecond {
			return decl.Frequency(&r.limit).Scalar.Set(text)
		}
		number, isShare := strings.CutSuffix(strings.TrimSpace(text), "%")
		switch percent, problem := decl.ParseNumber(strings.TrimSpace(number)); {
		case problem != nil || !isShare:
			return "", &decl.Problem{What: fmt.Sprintf("%q is neither a share nor a rate", text), Hint: "write 10% for a share of the reconciles, or 0.1/s for errors a second"}
		case percent < 0 || percent >= 100:
			return "", &decl.Problem{What: "this share is out of range", Hint: "give one from 0% to under 100%"}
		default:
			r.limit = percent / 100
			return strconv.FormatFloat(percent, 'f', -1, 64) + "%", nil
		}
	}}}
}

func (r *Rule) check() *decl.Problem {
	switch {
	case len(r.kinds) == 0:
		return &decl.Problem{What: "this alert has no condition", Hint: "add errorRate, reconcileP99, conditionFalse, longestPass or down"}
	case len(r.kinds) > 1:
		return &decl.Problem{Key: string(r.kinds[1]), What: fmt.Sprintf("this alert already checks %s", r.kind()), Hint: "move this to a second alert"}
	case r.kind() == record.OnP99 && r.time >= lastBucket*time.Second:
		return &decl.Problem{Key: string(record.OnP99), What: "the histogram's last bucket ends at 1m, so no percentile is above that", Hint: "give a shorter time, or use longestPass"}
	case r.Window > 0 && (r.kind() == record.OnLongReconcile || r.kind() == record.OnDown):
		return &decl.Problem{Key: "window", What: string(r.kind()) + " uses only the last scrape", Hint: "use for"}
	}
	if r.Window == 0 && r.TakesRates() {
		r.Window = defaultWindow
	}
	if r.time > 0 {
		r.limit = r.time.Seconds()
	}
	return nil
}

// TakesRates reports whether the rule needs two scrapes in its window.
func (r *Rule) TakesRates() bool { return r.kind() == record.OnErrors || r.kind() == record.OnP99 }

// Metric declares when the alert first fired.
func (r *Rule) Metric() decl.Metric {
	return decl.Metric{Name: record.AlertPrefix + r.Name, Unit: decl.Seconds, Doc: MetricDoc}
}

// MetricDoc is the documentation of each alert's metric.
const MetricDoc = "When the scenario's alert of that name first fired, from the start of the run; never if it did not."

// Describe returns the description of the rule for a Recording.
func (r *Rule) Describe() record.Alert {
	a := record.Alert{Name: r.Name, Watch: r.kind(), Window: record.Time(r.Window), For: record.Time(r.For)}
	switch r.kind() {
	case record.OnErrors:
		a.When = "over " + record.Number(100*r.limit) + "% of reconciles fail"
		if r.perSecond {
			a.When = "over " + record.Number(r.limit) + " reconciles a second fail"
		}
	case record.OnP99:
		a.When = "the p99 reconcile time is over " + decl.FormatDuration(r.time)
	case record.OnCondition:
		a.When = r.condition + " is False"
	case record.OnLongReconcile:
		a.When = "a reconcile is older than " + decl.FormatDuration(r.time)
	case record.OnDown:
		a.When = "no process answers"
	}
	if r.Window > 0 {
		a.When += " in the last " + a.Window.Exact()
	}
	return a
}

// promQL writes the rule's expression for a lane.
func (r *Rule) promQL(lane string) string {
	own, window := fmt.Sprintf("{lane=%[1]q,job=%[1]q}", lane), fmt.Sprintf("[%ds]", r.Window/time.Second)
	if r.Window%time.Second != 0 {
		window = fmt.Sprintf("[%dms]", r.Window.Milliseconds())
	}
	rate := func(by, name string) string { return fmt.Sprintf("sum by (%s) (rate(%s%s%s))", by, name, own, window) }
	above := " > " + strconv.FormatFloat(r.limit, 'g', -1, 64)
	switch condition := fmt.Sprintf("%s{lane=%q,type=%q}", conditions.Name, lane, r.condition); {
	case r.kind() == record.OnErrors && r.perSecond:
		return rate("controller", failures.Name+"_total") + above
	case r.kind() == record.OnErrors:
		return rate("controller", failures.Name+"_total") + " / " + rate("controller", reconciles.Name+"_total") + above
	case r.kind() == record.OnP99:
		return "histogram_quantile(0.99, " + rate("controller, le", reconcileTime.Name+"_bucket") + ")" + above
	case r.kind() == record.OnLongReconcile:
		return "max by (controller) (" + longestRunning.Name + own + ")" + above
	case r.kind() == record.OnDown:
		return "max(" + up.Name + own + ") == 0"
	case r.Window > 0:
		return "max_over_time(" + condition + window + ") == 0"
	default:
		return condition + " == 0"
	}
}
