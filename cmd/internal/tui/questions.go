package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

type question struct {
	text   string
	answer answer
	// outcome is when the run gives the answer away.
	outcome record.Time
	lane    int
	at      replay.Cursor
}

// questionBuilder builds the question for each lane of a run.
type questionBuilder func(*record.Lane) question

// newQuestionBuilder returns the first kind of question that suits a run, or nil if there is nothing to predict.
func newQuestionBuilder(r *record.Recording) questionBuilder {
	if len(r.Timeline) == 0 && !anyLane(r, func(l *record.Lane) bool { return len(l.Findings) > 0 }) {
		return nil
	}
	worst := diagnosis.Of(r, diagnosis.WorstLane(r)).Worst()
	for _, about := range []func(*record.Recording, *record.Finding) questionBuilder{askAboutStability, askAboutHazard, askAboutSignal, askAboutCost, askAboutDifference} {
		if ask := about(r, cmp.Or(worst, &record.Finding{})); ask != nil {
			return ask
		}
	}
	return nil
}

func anyLane(r *record.Recording, is func(*record.Lane) bool) bool {
	return slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return is(&l) })
}

// yesNoQuestion asks a yes-or-no question at the first disturbance, because the response to that disturbance reveals the
// answer.
func yesNoQuestion(format string, yes func(*record.Lane) bool) questionBuilder {
	return func(l *record.Lane) question {
		return question{text: fmt.Sprintf(format, l.Name), answer: yesOrNo(yes(l)), outcome: l.MeasuredFrom + 1}
	}
}

func askAboutStability(r *record.Recording, _ *record.Finding) questionBuilder {
	unstable := func(l *record.Lane) bool { return l.Motion != nil && l.Motion.Unstable() }
	if !r.IsAnalog(r.Controlled()) || !anyLane(r, unstable) {
		return nil
	}
	return yesNoQuestion("Will %s be stable?", func(l *record.Lane) bool { return !unstable(l) })
}

// askAboutHazard asks about the most severe data loss or safety violation that some lanes have and others avoid.
func askAboutHazard(r *record.Recording, _ *record.Finding) questionBuilder {
	for _, f := range diagnosis.Of(r, diagnosis.WorstLane(r)).Findings {
		has := func(l *record.Lane) bool {
			return slices.ContainsFunc(l.Findings, func(g record.Finding) bool { return g.Code == f.Code })
		}
		severe := f.Harm == record.DataLoss || f.Harm == record.Hazard || f.Harm == record.Limit && f.Code != record.Objective
		if severe && anyLane(r, func(l *record.Lane) bool { return !has(l) }) {
			return askAboutFinding(r, f, has)
		}
	}
	return nil
}

// askAboutFinding asks about every lane before the finding begins in any lane. Otherwise the timing of the question
// would give the answer away.
func askAboutFinding(r *record.Recording, f *record.Finding, has func(*record.Lane) bool) questionBuilder {
	first := f.From
	for i := range r.Lanes {
		for _, g := range r.Lanes[i].Findings {
			if g.Code == f.Code {
				first = min(first, g.From)
			}
		}
	}
	return func(l *record.Lane) question {
		x := question{text: fmt.Sprintf("Will there be %s in %s?", withArticle(f.Name), l.Name), answer: yesOrNo(has(l)), outcome: first}
		// If a disturbance causes the harm immediately, the user cannot watch it first, so the question describes it.
		if i := slices.IndexFunc(l.Events, func(e record.Event) bool { return e.Type == record.Action && e.At == first }); i >= 0 {
			x.text = fmt.Sprintf("At %s %s. %s", r.Short(first), l.Events[i].Text, x.text)
		}
		return x
	}
}

// askAboutSignal asks where the charted signal ends, how far it overshoots or how long it takes to
// settle, whichever of these the worst finding is about.
func askAboutSignal(r *record.Recording, worst *record.Finding) questionBuilder {
	signal, unit := r.Output, r.Unit(r.Output)
	if r.Setpoint(signal) == "" || worst.Harm != record.Drift && worst.Harm != record.Excess || worst.Signal != signal && !slices.Contains(worst.Metrics, signal) {
		return nil
	}
	settles := func(l *record.Lane) bool {
		took, _ := r.Value(l, signal+".settlingTime")
		return !took.IsNever()
	}
	_, peaks := worst.Landmark(record.Peak)
	switch {
	case worst.Open() && unit.IsCount():
		return askAboutMetric(r, signal+".final", "")
	case worst.Open():
		return yesNoQuestion("Will %s settle on its setpoint?", settles)
	case (peaks || worst.Harm == record.Excess) && unit.IsCount():
		return beforeThePeak(r, askAboutMetric(r, signal+".peak", ""))
	case worst.Harm == record.Excess:
		return beforeThePeak(r, askAboutMetric(r, signal+".overshoot", "By what percentage of the step will %s overshoot?"))
	case !anyLane(r, settles):
		return nil
	}
	return func(l *record.Lane) question {
		x := askAboutMetric(r, signal+".settlingTime", "How long will %s take to settle, from "+r.Short(l.MeasuredFrom)+"?")(l)
		took, _ := r.Value(l, signal+".settlingTime")
		x.outcome = l.MeasuredFrom + record.FromSeconds(min(float64(took), l.End.Seconds()))
		return x
	}
}

// beforeThePeak moves a question to before the peak of the charted signal.
func beforeThePeak(r *record.Recording, ask questionBuilder) questionBuilder {
	return func(l *record.Lane) question {
		x, series := ask(l), r.Series(l, r.Output)
		_, peak := series.Range(l.MeasuredFrom, l.End)
		x.outcome = l.MeasuredFrom + 1
		if i := slices.IndexFunc(series, func(p record.Point) bool { return p.At > l.MeasuredFrom && p.Value == peak }); i >= 0 {
			x.outcome = series[i].At
		}
		return x
	}
}

// askAboutCost asks for a headline metric that the worst finding adds to, if that is an outage or the lanes differ in it.
func askAboutCost(r *record.Recording, worst *record.Finding) questionBuilder {
	telling, differ := r.DifferingMetrics()
	for _, name := range worst.Metrics {
		if i := r.MetricIndex(name); i >= 0 && r.Metrics[i].Headline && (worst.Harm == record.Unavailable || differ && slices.Contains(telling, i)) {
			return askAboutMetric(r, name, "")
		}
	}
	return nil
}

// askAboutDifference asks for the first metric in which the lanes differ or, of a charted signal
// that has no setpoint, for its peak.
func askAboutDifference(r *record.Recording, _ *record.Finding) questionBuilder {
	if telling, differ := r.DifferingMetrics(); differ {
		return askAboutMetric(r, r.Metrics[telling[0]].Name, "")
	}
	if peak := r.Output + ".peak"; r.Setpoint(r.Output) == "" && r.MetricIndex(peak) >= 0 {
		return askAboutMetric(r, peak, "")
	}
	return nil
}

// askAboutMetric asks for a metric's value. text has %s for the lane's name. If text is empty, the question is
// generated, and quotes the metric's definition unless the metric is a plain count.
func askAboutMetric(r *record.Recording, name, text string) questionBuilder {
	var metric record.Metric
	if i := r.MetricIndex(name); i >= 0 {
		metric = r.Metrics[i]
	}
	counted := string(metric.Unit)
	if !slices.ContainsFunc(r.EntityKinds(), func(k *record.EntityKind) bool { return k.Signal == metric.Signal }) {
		counted = metric.Signal + " " + counted
	}
	switch isCount := metric.Unit.IsCount() && r.Setpoint(metric.Signal) != ""; {
	case text != "":
	case isCount && name == metric.Signal+".final":
		text = "How many " + counted + " will %s end with?"
	case isCount && name == metric.Signal+".peak":
		text = "How many " + counted + " will %s have at its peak?"
	default:
		definition, _, _ := strings.Cut(metric.Doc, ". ")
		text = fmt.Sprintf("What will %s be for %%s? (%s.)", name, strings.TrimSuffix(definition, "."))
	}
	return func(l *record.Lane) question {
		v, _ := r.Value(l, name)
		return question{text: strings.Replace(text, "%s", l.Name, 1), answer: quantity(v, metric.Unit), outcome: l.End}
	}
}
