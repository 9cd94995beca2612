package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

type question struct {
	text   string
	answer answer
	// outcome is when the run gives the answer away.
	outcome record.Time

	lane int
	at   replay.Cursor
}

// answer is what the run says, and how a guess is held to it.
type answer struct {
	text, help string
	judge      func(guess string) (right bool, problem *decl.Problem)
}

// examiner returns what every lane is asked: whatever tells them apart most plainly.
// It returns nil if there is nothing to ask.
func examiner(r *record.Recording) func(*record.Lane) question {
	if r.Trial != nil {
		return nil
	}
	if r.IsLinear() {
		return aboutTheResponse(r)
	} else if r.IsAutoscaled() {
		return aboutScaling(r)
	}
	hasDatabase := slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Database != nil })
	if !hasDatabase && r.Setpoint(r.Output) != "" {
		return aboutTheCount(r)
	}
	for _, p := range predictions {
		breaks := func(l record.Lane) bool { return slices.Contains(l.Broken(), p.invariant) }
		if hasDatabase && slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return breaks(l) != breaks(r.Lanes[0]) }) {
			return aboutAnInvariant(r, p.invariant, p.text)
		}
	}
	telling, _ := r.Telling()
	for _, name := range []string{"lostWrites", "downtime", "failovers", r.Output + ".peak"} {
		if i := r.MetricIndex(name); slices.Contains(telling, i) {
			return aboutAMetric(r, name)
		}
	}
	if hasDatabase && len(telling) > 0 {
		return aboutAMetric(r, r.Metrics[telling[0]].Name)
	}
	return aboutAMetric(r, r.Output+".peak")
}

func aboutTheCount(r *record.Recording) func(*record.Lane) question {
	value := func(l *record.Lane, statistic string) record.Value {
		v, _ := r.Value(l, r.Output+"."+statistic)
		return v
	}
	values := func(statistic string) (list []record.Value) {
		for i := range r.Lanes {
			list = append(list, value(&r.Lanes[i], statistic))
		}
		return list
	}
	finals, peaks, settlings := values("final"), values("peak"), values("settlingTime")
	what := pick(r.Output == "replicas", "Pods", r.Output+" Pods")
	return func(l *record.Lane) question {
		switch {
		case slices.ContainsFunc(settlings, record.Value.IsNever):
		case !slices.Equal(peaks, finals) && slices.Max(peaks) > slices.Min(peaks):
			peak, series := value(l, "peak"), r.Series(l, r.Output)
			reached := series[max(slices.IndexFunc(series, func(p record.Point) bool { return p.At >= l.MeasuredFrom && p.Value == float64(peak) }), 0)].At
			return question{text: fmt.Sprintf("How many %s will %s have at its peak?", what, l.Name), answer: quantity(peak, decl.Pods), outcome: reached}
		case slices.Max(settlings) > 0:
			return aboutSettling(r, r.Output)(l)
		}
		return question{text: fmt.Sprintf("How many %s will %s end with?", what, l.Name), answer: quantity(value(l, "final"), decl.Pods), outcome: l.End}
	}
}

// predictions ask whether an invariant will break, the gravest first.
var predictions = []struct{ invariant, text string }{
	{record.NoLostWrites, "Will %s lose a write that was acknowledged?"},
	{record.OnePrimary, "Will %s ever have two primaries?"},
	{record.DiskNotFull, "Will a disk fill up in %s?"},
	{record.HonestStatus, "Will %s say Ready when that is not true?"},
	{record.Converges, "Will %s end short of its spec?"},
}

// aboutAnInvariant asks every lane before the first of them breaks it, or the
// moment of asking would give the answer away.
func aboutAnInvariant(r *record.Recording, invariant, text string) func(*record.Lane) question {
	first := r.Duration
	for i := range r.Lanes {
		if j := slices.Index(r.Lanes[i].Broken(), invariant); j >= 0 {
			first = min(first, r.Lanes[i].Violations[j].At)
		}
	}
	return func(l *record.Lane) question {
		x := question{text: fmt.Sprintf(text, l.Name), answer: yesOrNo(slices.Contains(l.Broken(), invariant)), outcome: first}
		// A disturbance that breaks it on the spot cannot be watched first, so it is told.
		if i := slices.IndexFunc(l.Events, func(e record.Event) bool { return e.Type == record.Action && e.At == first }); i >= 0 {
			x.text = fmt.Sprintf("At %s %s. %s", r.Short(first), l.Events[i].Text, x.text)
		}
		return x
	}
}

func aboutAMetric(r *record.Recording, name string) func(*record.Lane) question {
	return func(l *record.Lane) question {
		text := fmt.Sprintf("What will %s be for %s?", name, l.Name)
		switch name {
		case "lostWrites":
			text = fmt.Sprintf("How many acknowledged writes will %s lose?", l.Name)
		case "downtime":
			text = fmt.Sprintf("For how long in all will the clients of %s be unable to write?", l.Name)
		case "failovers":
			text = fmt.Sprintf("How many times will %s fail over?", l.Name)
		case "timeOverloaded":
			text = fmt.Sprintf("For how long in all will the Pods of %s be overloaded?", l.Name)
		case "rescales":
			text = fmt.Sprintf("How many times in all will %s change the count?", l.Name)
		case "replicas.peak":
			text = fmt.Sprintf("How many Pods will %s have at its peak?", l.Name)
		}
		var unit record.Unit
		if i := r.MetricIndex(name); i >= 0 {
			unit = r.Metrics[i].Unit
		}
		v, _ := r.Value(l, name)
		return question{text: text, answer: quantity(v, unit), outcome: l.End}
	}
}

func yesOrNo(truth bool) answer {
	return answer{pick(truth, "yes", "no"), "Yes or no.", func(guess string) (bool, *decl.Problem) {
		i := slices.Index([]string{"y", "yes", "n", "no"}, strings.ToLower(guess))
		if i < 0 {
			return false, &decl.Problem{What: `"` + guess + `" is neither yes nor no`, Cure: "type y or n"}
		}
		return i < 2 == truth, nil
	}}
}

// quantity is an answer in a unit. Only a count of Pods must be exact.
func quantity(v record.Value, unit record.Unit) answer {
	help, parse, slack := "A number; within a quarter is right.", decl.ParseNumber, math.Abs(float64(v))/4
	switch {
	case unit.IsTime():
		help, parse, slack = "A time, such as 30s; within a quarter, or a second, is right.", parseSeconds, max(slack, 1)
	case unit.IsSize():
		help, parse = "A size, such as 10Gi; within a quarter is right.", decl.ParseSize
	case unit.IsPercent():
		help, slack = "A percentage; within 5 points is right.", 5
		parse = func(text string) (float64, *decl.Problem) { return decl.ParseNumber(strings.TrimRight(text, "% ")) }
	case unit.IsShare():
		help, slack = "A number from 0 to 1; within 0.1 is right.", 0.1
	case unit == decl.Pods:
		help, slack = "A number.", 0
	}
	return answer{v.Format(unit), help, func(text string) (bool, *decl.Problem) {
		if strings.EqualFold(text, "never") && unit.IsTime() {
			return v.IsNever(), nil
		}
		guess, problem := parse(text)
		return !v.IsNever() && math.Abs(guess-float64(v)) <= slack, problem
	}}
}

func parseSeconds(text string) (float64, *decl.Problem) {
	d, problem := decl.ParseDuration(text)
	return d.Seconds(), problem
}
