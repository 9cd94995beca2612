package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// outcome is the few words under a lane's name: what its signal did and then,
// a line each, whatever else a reader would ask.
func (p *panel) outcome(l *record.Lane) []string {
	switch {
	case !p.showsOutcome(l) || p.To < l.End && p.run.Trial.Full:
		return nil
	case l.Stopped != "":
		return []string{"stopped at " + p.run.When(l.End)}
	case p.run.IsLinear():
		return p.regulation(l)
	}
	lines := []string{p.course(l)}
	switch {
	case p.signal.Setpoint == record.Needed:
		lines = p.scaling(l)
	case p.signal.Name == record.Unconverged:
		if slowest, _ := p.run.Value(l, "convergeTime.max"); slowest > 0 && !slowest.IsNever() {
			lines = []string{"slowest " + record.FromSeconds(float64(slowest)).String()}
		}
	case p.signal.Name == record.OutOfSync:
		lines = p.drift(l)
	case p.signal.Name == "lockedOut":
		if locked, _ := p.run.Value(l, "timeLockedOut"); locked > 0 {
			lines = []string{"locked out " + record.FromSeconds(float64(locked)).String()}
		}
	case p.signal.Name == record.Overloaded:
		lines = []string{p.overloadWords(l)}
	case p.signal.Name == p.Signals[0] && p.anyOverloaded():
		lines = append(lines, p.overloadWords(l))
	}
	if leaks, _ := p.run.Value(l, "leaks"); leaks > 0 {
		lines = append(lines, record.Number(float64(leaks))+" leaked")
	}
	if sent, _ := p.run.Value(l, "notifications"); sent > 0 {
		lines = append(lines, record.Plural(int(sent), "message")+" sent")
	}
	if p.run.MetricIndex("downtime") < 0 && p.signal.Setpoint != record.Needed && slices.Contains(l.Broken(), record.GoesQuiet) {
		lines = append(lines, "never quiet")
	}
	if lost, _ := p.run.Value(l, "lostWrites"); lost > 0 {
		lines = append(lines, record.Plural(int(lost), "write")+" lost")
	}
	if i := slices.IndexFunc(p.run.Observed, func(o record.Observed) bool { return o.Signal == p.signal.Name }); i >= 0 && i < len(l.Gaps) {
		lines = append(lines, "mean gap "+l.Gaps[i].Mean.Format(p.signal.Unit))
	}
	if downtime, _ := p.run.Value(l, "downtime"); downtime > 0 && p.signal.Name != signal.Writable {
		lines = append(lines, "down "+summed(l, downtime))
	}
	return lines
}

// drift weighs how long a lane was out of step with the cloud against the calls that it made.
func (p *panel) drift(l *record.Lane) []string {
	drift, _ := p.run.Value(l, "driftTime")
	calls, _ := p.run.Value(l, "cloudCalls")
	median, _ := p.run.Value(l, "convergeTime.p50")
	var course string
	switch {
	case p.run.Series(l, record.OutOfSync).At(l.End) > 0:
		course = "ends out of sync"
	case l.IsFleet() && median > 0:
		course = "median " + record.FromSeconds(float64(median)).String()
	case drift > 0:
		course = "off for " + record.FromSeconds(float64(drift)).String()
	default:
		course = "stays in sync"
	}
	return []string{course, record.Plural(int(calls), "cloud call")}
}

// summed words a time to which each cluster of a fleet adds its own.
func summed(l *record.Lane, seconds record.Value) string {
	text := record.FromSeconds(float64(seconds)).String()
	if l.IsFleet() {
		text += " over all clusters"
	}
	return text
}

func (p *panel) course(l *record.Lane) string {
	switch settling := p.metric(l, p.signal.Name, "settlingTime"); {
	case p.signal.Setpoint == "":
		return p.extent(l)
	case settling.IsNever():
		return "never settles"
	case settling == 0:
		return "stays on target"
	case p.disturbedAgain(l):
		return "ends on target"
	default:
		return "settles in " + record.FromSeconds(float64(settling)).String()
	}
}

// extent sums up a signal that has no setpoint. The peak of one that only ever
// falls from where it began would be the same in every lane, but that of the
// primaries is the whole question.
func (p *panel) extent(l *record.Lane) string {
	series := p.run.Series(l, p.signal.Name)
	least, greatest := series.Range(l.MeasuredFrom, l.End)
	downtime, timed := p.run.Value(l, "downtime")
	switch {
	case p.signal.Name == signal.Writable && timed && downtime > 0:
		return "down " + summed(l, downtime)
	case p.signal.Name == signal.Writable && least == 1:
		return "never down"
	case least == greatest:
		return "stays at " + record.Value(least).Format(p.signal.Unit)
	case p.signal.Unit.IsShare():
		var short record.Time
		for _, s := range record.Stretches(l.End, func(t record.Time) bool { return series.At(t) < 1 }, series) {
			short += max(s.To-max(s.From, l.MeasuredFrom), 0)
		}
		return "below 1 for " + short.String()
	case greatest <= series.At(l.MeasuredFrom-1) && p.signal.Name != signal.Primaries:
		return "falls to " + record.Value(least).Format(p.signal.Unit)
	case p.signal.Name == record.Finalizers || p.signal.Name == "resources": // what is left matters, and not the most there was
		return "ends at " + record.Value(series.At(l.End)).Format(p.signal.Unit)
	default:
		return "peak " + record.Value(greatest).Format(p.signal.Unit)
	}
}

// disturbedAgain reports whether a lane that settles had closed one gap when a
// later disturbance opened another. Its settling time then spans them all, and
// says more of the timeline than of the controller.
func (p *panel) disturbedAgain(l *record.Lane) bool {
	output, setpoint := p.run.Series(l, p.signal.Name), p.run.Series(l, p.signal.Setpoint)
	apart := func(t record.Time) bool { return output.At(t) != setpoint.At(t) }
	settled := l.MeasuredFrom + record.FromSeconds(float64(p.metric(l, p.signal.Name, "settlingTime")))
	for i := len(l.Events) - 1; i >= 0; i-- {
		if e := &l.Events[i]; e.Type == record.Action && e.At > l.MeasuredFrom && e.At < settled && !apart(e.At-1) {
			return slices.ContainsFunc(record.Stretches(l.End, apart, output, setpoint), func(gap stretch) bool {
				return gap.To > l.MeasuredFrom && gap.To < e.At
			})
		}
	}
	return false
}
