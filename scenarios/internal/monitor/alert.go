package monitor

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// maxPeriods limits how many active periods are kept. It applies separately to
// periods that fired and periods that did not.
const maxPeriods = 100

// alert is a rule being evaluated.
type alert struct {
	*Rule
	record.Alerting
	// instances has one entry for each controller or cluster that the rule watches.
	instances []instance
	state     record.Reason
	period    *record.ActivePeriod // the current period, if it is kept
	pendings  int
	// event recorded the alert's last change of state.
	event record.ID
	worst float64
}

// instance is one series of an alert's expression. The alert fires only if a
// single series stays past the limit for the rule's whole For duration.
type instance struct {
	holds bool
	since sim.Time
	value float64
	// For a condition, these are the times of the last scrapes that found it True and
	// False.
	lastTrue, lastFalse sim.Time
}

// longAgo is before any window.
const longAgo = -sim.Never

func newAlert(r *Rule, lane string) *alert {
	return &alert{Rule: r, state: record.Inactive, worst: math.Inf(-1), Alerting: record.Alerting{Expr: r.promQL(lane), Fired: record.Never, Periods: []record.ActivePeriod{}}}
}

func (a *alert) firstFired() record.Value {
	if a.Fired == record.Never {
		return record.Value(math.Inf(1))
	}
	return record.Value(a.Fired.Seconds())
}

// evaluate reports whether the alert's state has changed.
func (a *alert) evaluate(m *Monitor, now sim.Time) bool {
	n := len(m.history.controllers)
	if a.kind() == record.OnCondition {
		n = len(m.clusters)
	} else if a.kind() == record.OnDown {
		n = 1
	}
	for len(a.instances) < n {
		a.instances = append(a.instances, instance{lastTrue: longAgo, lastFalse: longAgo})
	}
	oldest := -1
	for i := range a.instances {
		in := &a.instances[i]
		value, holds := a.measure(m, i, now)
		if holds && !in.holds {
			in.since = now
		}
		in.holds, in.value = holds, value
		if holds && (oldest < 0 || in.since < a.instances[oldest].since) {
			oldest = i
		}
		if badness := a.badness(value); badness > a.worst { // false for NaN
			a.worst, a.Worst = badness, a.describeWorst(m, i)
		}
	}
	state := record.Inactive
	if oldest >= 0 && now-a.instances[oldest].since >= a.For {
		state = record.Triggered
	} else if oldest >= 0 {
		state = record.Pending
	}
	if state == a.state {
		return false
	}
	a.setState(m, state, oldest)
	return true
}

// measure returns the value of one series of the expression, or NaN, and whether it is past the limit.
func (a *alert) measure(m *Monitor, i int, now sim.Time) (value float64, holds bool) {
	value = math.NaN()
	switch a.kind() {
	case record.OnCondition:
		value = a.instances[i].sampleCondition(m.clusters[i], a.Rule, now)
		return value, value == 0
	case record.OnDown:
		value = 0
		for p := range m.underTest {
			value = max(value, plant.Indicator(p.isUp(now)))
		}
		return value, value == 0
	case record.OnLongReconcile:
		for p := range m.underTest {
			for _, l := range p.loops {
				if _, oldest := l.runningAges(now); p.isUp(now) && l.name == m.history.controllers[i] && (math.IsNaN(value) || oldest > value) {
					value = oldest
				}
			}
		}
	case record.OnErrors, record.OnP99:
		switch rates := m.history.rates(m.history.controllers[i], a.Window, now); {
		case rates == nil:
		case a.kind() == record.OnP99:
			value = quantile(0.99, reconcileTime.Buckets, rates[atBuckets:])
		case a.perSecond:
			value = rates[atErrors]
		default:
			value = rates[atErrors] / (rates[atErrors] + rates[atRequeues] + rates[atSuccesses])
		}
	}
	return value, value > a.limit
}

// sampleCondition returns the greatest sample of a cluster's condition in the window.
func (in *instance) sampleCondition(c *cluster, r *Rule, now sim.Time) float64 {
	if condition, has := c.condition(r.condition); has && condition.Status == "True" {
		in.lastTrue = now
	} else if has {
		in.lastFalse = now
	}
	switch {
	case in.lastTrue >= now-r.Window:
		return 1
	case in.lastFalse >= now-r.Window:
		return 0
	default:
		return math.NaN()
	}
}

func (a *alert) badness(value float64) float64 {
	if a.kind() == record.OnCondition || a.kind() == record.OnDown {
		return -value
	}
	return value
}

// describeWorst describes the value of one series as the worst value of the run.
func (a *alert) describeWorst(m *Monitor, i int) string {
	switch value := a.instances[i].value; {
	case a.kind() == record.OnDown && value == 1:
		if len(slices.Collect(m.underTest)) > 1 {
			return "at every scrape, at least one of the processes answered"
		}
		return "at every scrape some process was up, and the alert checks nothing else"
	case a.kind() == record.OnCondition && value == 1 && a.Window > 0:
		return a.condition + " was never False for a whole window"
	case a.kind() == record.OnCondition && value == 1:
		return a.condition + " was True at every scrape"
	case a.kind() == record.OnErrors && value == 0:
		return "no scrape found a failed reconcile"
	case a.kind() == record.OnLongReconcile && value == 0:
		return "no scrape found a reconcile that had taken any time"
	default:
		return "at worst, " + a.describe(m, i)
	}
}

// describe describes the current value of one series.
func (a *alert) describe(m *Monitor, i int) string {
	switch value := a.instances[i].value; {
	case a.kind() == record.OnErrors && a.perSecond:
		return record.Number(value) + " reconciles a second had failed"
	case a.kind() == record.OnErrors:
		return record.Number(100*value) + "% of reconciles had failed"
	case a.kind() == record.OnP99:
		return "the p99 reconcile time was " + record.FromSeconds(value).String()
	case a.kind() == record.OnLongReconcile:
		return "a reconcile was " + record.FromSeconds(value).String() + " old"
	case a.kind() == record.OnDown:
		return "no process answered"
	}
	text := fmt.Sprintf("%s of %s was False", a.condition, m.clusters[i].Name)
	if condition, _ := m.clusters[i].condition(a.condition); condition.Message != "" {
		text += ", as " + condition.Message
	}
	return text
}

// setState changes the alert's state. The argument place is the index of the
// series that has been past the limit the longest, if any is.
func (a *alert) setState(m *Monitor, state record.Reason, place int) {
	now, was := record.Time(m.kernel.Now()), a.state
	a.state = state
	if a.period != nil && state != record.Triggered {
		a.period.To, a.period = now, nil
	}
	e := record.Event{Type: record.Alerted, Actor: "Prometheus", Name: a.Name, Reason: state}
	switch {
	case state == record.Triggered:
		a.Fired, a.Count, e.Text = min(a.Fired, now), a.Count+1, "alert "+a.Name+" FIRES: "+a.describe(m, place)
	case state == record.Pending:
		a.pendings, e.Text = a.pendings+1, "alert "+a.Name+" is pending: "+a.describe(m, place)
	case was == record.Triggered:
		e.Text = "alert " + a.Name + " is resolved"
	default:
		e.Text = "alert " + a.Name + " is no longer pending"
	}
	if a.period == nil && (state == record.Triggered && a.Count <= maxPeriods || state == record.Pending && a.pendings-a.Count <= maxPeriods && a.Count < maxPeriods) {
		in := a.instances[place]
		a.Periods = append(a.Periods, record.ActivePeriod{From: now, Fired: record.Never, To: record.Never, Value: in.value, Saw: a.describe(m, place)})
		a.period = &a.Periods[len(a.Periods)-1]
	}
	if a.period != nil && state == record.Triggered {
		a.period.Fired = now
	}
	if was == record.Inactive {
		a.event = 0
		if a.kind() == record.OnCondition {
			a.event = m.clusters[place].changed[a.condition]
		}
	}
	m.kernel.SetCause(a.event)
	a.event = m.recorder.Emit(e)
}

// recordStatus records which alerts are firing and pending.
func (m *Monitor) recordStatus() {
	if !m.recorder.KeepsStatus() {
		return
	}
	var parts []string
	firing := false
	for _, state := range []record.Reason{record.Triggered, record.Pending} {
		var names []string
		for _, a := range m.alerts {
			if a.state == state {
				names, firing = append(names, a.Name), firing || state == record.Triggered
			}
		}
		if names != nil {
			parts = append(parts, string(state)+": "+strings.Join(names, ", "))
		}
	}
	if parts == nil {
		parts = []string{"none"}
	}
	m.recorder.SetStatus(record.AlertsTopic, strings.Join(parts, "; "), firing)
}
