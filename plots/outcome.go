package plots

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// The limits on the lines under a lane's name: about harm, and about other metrics.
const mostHarms, mostMetrics = 2, 2

// outcome returns the lines under a lane's name: what its signal did, what harm it suffered, and the metrics in
// which it differs from the other lanes.
func (p *panel) outcome(l *record.Lane) []string {
	switch {
	case !p.showsOutcome(l) || p.To < l.End && p.run.IsCutShort():
		return nil
	case l.Stopped != "":
		return []string{"stopped at " + p.run.When(l.End)}
	case signal.Diverges(p.run, l, p.signal.Name):
		return []string{"unstable"}
	}
	lines := p.describeSignal(l)
	if harms := p.harms(l); p.signal.Name == p.Signals[0] && harms != nil {
		least, greatest := p.series(l).Range(l.MeasuredFrom, l.End)
		if least == greatest && p.signal.Setpoint == "" { // a level line says nothing about the harm, and would seem to be good news
			lines = nil
		}
		lines = append(lines, harms...)
	}
	if i := slices.IndexFunc(p.run.Observed, func(o record.Observed) bool { return o.Signal == p.signal.Name }); i >= 0 && i < len(l.Gaps) {
		lines = append(lines, "mean gap "+l.Gaps[i].Mean.Format(p.signal.Unit))
	}
	if p.signal.Name == p.Signals[0] && p.showsCosts() {
		lines = append(lines, p.metricLines(l)...)
	}
	if lines == nil {
		return []string{p.extent(l)}
	}
	return lines
}

// settles reports whether the panel's signal is judged by its settling time. A signal that follows a moving setpoint
// is not.
func (p *panel) settles() bool {
	i := p.run.MetricIndex(p.signal.Name + ".settlingTime")
	return i >= 0 && (!p.run.Signal(p.signal.Setpoint).Demand || len(p.run.Series(p.lanes[0], p.signal.Setpoint)) == 2)
}

// showsCosts reports whether the outcome should include cost metrics, because a settling time alone would not be
// enough.
func (p *panel) showsCosts() bool { return !p.settles() || p.run.Signal(p.signal.Setpoint).Demand }

// gaps returns a lane's findings that show in the panel's signal, in order of time.
func (p *panel) gaps(l *record.Lane) (gaps []*record.Finding) {
	for i := range l.Findings {
		if x := &l.Findings[i]; x.Signal == p.signal.Name && x.Harm != record.Limit && x.To > l.MeasuredFrom {
			gaps = append(gaps, x)
		}
	}
	return gaps
}

// describeSignal describes what the panel's signal did, unless a line about harm already describes it.
func (p *panel) describeSignal(l *record.Lane) []string {
	gaps, settling := p.gaps(l), p.metric(l, p.signal.Name, "settlingTime")
	switch {
	case p.signal.Setpoint == "":
		return p.withoutSetpoint(l, gaps)
	case !p.settles() && slices.ContainsFunc(gaps, func(x *record.Finding) bool { return x.Open() && x.Severity != record.Info }) && p.harms(l) == nil:
		return []string{"ends off target"}
	case !p.settles():
		return nil
	case p.cropping == croppedByScenario && !settling.IsNever() && l.MeasuredFrom+record.FromSeconds(float64(settling)) > p.To:
		return nil // the time would include disturbances that the figure leaves out
	case p.isAnalog() && len(gaps) > 0:
		return p.responses(l, gaps)
	case settling.IsNever() && len(gaps) > 0 && !slices.ContainsFunc(gaps, (*record.Finding).Open):
		return []string{"ends within tolerance"}
	case settling.IsNever():
		return []string{"never settles"}
	case settling == 0:
		return []string{"stays on target"}
	case p.disturbedAgain(l):
		return []string{"ends on target"}
	default:
		return []string{"settles in " + record.FromSeconds(float64(settling)).String()}
	}
}

// withoutSetpoint sums up a signal that has no setpoint.
func (p *panel) withoutSetpoint(l *record.Lane, gaps []*record.Finding) []string {
	if len(gaps) == 0 || gaps[0].Harm == record.Hazard {
		return []string{p.extent(l)}
	}
	switch x := gaps[0]; {
	case x.Harm == record.Unavailable && p.signal.Name == p.Signals[0]:
		return nil
	case x.CountOpen > 0 && slices.ContainsFunc(gaps, (*record.Finding).Open):
		return []string{"still off at the end"}
	case l.IsFleet() && p.signal.Name == p.Signals[0] && p.metricLines(l) != nil:
		return nil // the scenario's own metrics sum a fleet up better than its slowest cluster does
	case x.Unit.IsTime() && l.IsFleet():
		longest := slices.MaxFunc(gaps, func(a, b *record.Finding) int { return cmp.Compare(a.Size, b.Size) })
		return []string{"slowest " + record.FromSeconds(longest.Size).String()}
	case x.Unit.IsTime():
		return []string{"off for " + record.FromSeconds(x.Total).String()}
	default:
		return []string{p.extent(l)}
	}
}

// extent describes a signal's range. A signal that only falls is described by its lowest value, because its peak
// would be the same in every lane. A count that peaks and comes down again is also given its final value.
func (p *panel) extent(l *record.Lane) string {
	series := p.series(l)
	least, greatest := series.Range(l.MeasuredFrom, l.End)
	if p.cropping == croppedByScenario && p.To > l.MeasuredFrom { // a later peak would be off the chart's scale
		least, greatest = series.Range(l.MeasuredFrom, min(p.To, l.End))
	}
	format := func(v float64) string { return record.Value(v).Format(p.signal.Unit) }
	var held record.Time
	for _, h := range signal.AtLimits(p.run, l, p.signal.Name) {
		held += h.To - h.From
	}
	const mostExact = 50_000 // with more reconciles, a recording may keep only the extremes, which overstates the time at a limit
	switch final := series.At(l.End); {
	case held > 0 && l.Loop.Period > 0 && l.End/l.Loop.Period > mostExact:
		return "reaches a limit"
	case held > 0:
		return "at a limit for " + held.String()
	case least == greatest:
		return "stays at " + format(least)
	case greatest <= series.At(l.MeasuredFrom-1) && !p.isHazard() || -least > greatest:
		return "falls to " + format(least)
	case p.signal.Unit.IsCount() && final != greatest && !p.isHazard():
		return "peak " + format(greatest) + ", ends at " + format(final)
	default:
		return "peak " + format(greatest)
	}
}

// isHazard reports whether a rise of the panel's signal caused harm in some lane. The peak is then the most
// important value.
func (p *panel) isHazard() bool {
	return slices.ContainsFunc(p.lanes, func(l *record.Lane) bool {
		series := p.series(l)
		return slices.ContainsFunc(p.gaps(l), func(x *record.Finding) bool {
			return x.Harm == record.Hazard && series.At(x.From) > series.At(x.From-1)
		})
	})
}

// responses describes the findings of a continuous signal. Each action is described separately, because the run's
// metrics would treat a step and a later disturbance as one slow settling.
func (p *panel) responses(l *record.Lane, gaps []*record.Finding) []string {
	first, last := gaps[0], gaps[len(gaps)-1]
	_, firstSettled := first.Landmark(record.Settling)
	switch {
	case last.Open():
		return []string{p.unsettled(l)}
	case len(gaps) > 2 || !firstSettled:
		return []string{"ends on target"}
	case len(gaps) == 1:
		return append([]string{settlingLabel(last)}, overshootLabels(last)...)
	case first.Step != 0 && last.Step == 0:
		return append([]string{settlingLabel(first), settlingLabel(last)}, overshootLabels(first)...)
	default:
		return []string{settlingLabel(first), "then " + settlingLabel(last)}
	}
}

func (p *panel) unsettled(l *record.Lane) string {
	switch offset, rests := p.offset(l); {
	case rests:
		return "offset " + record.Number(offset)
	case l.Motion != nil && l.Motion.Behaviour == analysis.Cycling:
		return "never settles"
	case l.Motion != nil && l.Motion.Behaviour == analysis.Ringing:
		return "still ringing"
	default:
		return "not yet settled"
	}
}

// offset returns the error that a lane ended with, and whether its line is level by then.
func (p *panel) offset(l *record.Lane) (float64, bool) {
	gaps := p.gaps(l)
	if len(gaps) == 0 || !gaps[len(gaps)-1].Open() {
		return 0, false
	}
	least, greatest := p.series(l).Range(l.End-(l.End-gaps[len(gaps)-1].From)/5, l.End)
	offset := float64(p.metric(l, p.signal.Name, "steadyStateError"))
	return offset, greatest-least < math.Abs(offset)/100
}

func settlingLabel(x *record.Finding) string {
	if x.Step == 0 {
		return "recovers in " + (x.To - x.From).String()
	}
	return "settles in " + (x.To - x.From).String()
}

func overshootLabels(x *record.Finding) []string {
	if x.Harm != record.Excess {
		return nil
	}
	return []string{x.Name + " " + record.Value(x.Size).Format(x.Unit)}
}

// disturbedAgain reports whether a timeline entry opened a gap after an earlier gap had closed. The settling time
// then spans all the gaps, and says more about the timeline than about the controller.
func (p *panel) disturbedAgain(l *record.Lane) bool {
	gaps := slices.DeleteFunc(slices.Clone(l.Findings), func(x record.Finding) bool {
		return x.Signal != p.signal.Name && !slices.Contains(x.Metrics, p.signal.Name) || x.Harm == record.Limit || x.To <= l.MeasuredFrom
	})
	return len(gaps) > 1 && slices.ContainsFunc(l.Events, func(e record.Event) bool {
		return e.Type == record.Action && e.At > gaps[0].To && e.At <= gaps[len(gaps)-1].From
	})
}

// harms returns a line with the total of each kind of harm in a lane.
func (p *panel) harms(l *record.Lane) (lines []string) {
	seen := map[string]bool{}
	// Findings with a size come first, because the others are marked on the chart.
	unsized := func(x *record.Finding) int {
		if x.Harm == record.DataLoss || x.Harm == record.Unavailable {
			return 0
		}
		return 1
	}
	for _, x := range slices.SortedStableFunc(slices.Values(p.diagnosis(l).Findings), func(a, b *record.Finding) int { return unsized(a) - unsized(b) }) {
		serious := x.Severity != record.Info && x.Signal != p.signal.Name && x.Harm != record.Limit && x.Harm != record.Drift
		captioned := x.Harm == record.Unavailable && p.showsCosts() && slices.ContainsFunc(p.run.Metrics, func(m record.Metric) bool {
			return m.Caption != "" && slices.Contains(x.Metrics, m.Name)
		})
		if seen[x.Name] || captioned || !serious && x.Harm != record.Unavailable {
			continue
		}
		seen[x.Name] = true
		switch {
		case x.Harm == record.Unavailable:
			lines = append(lines, x.Name+" "+p.totalTime(l, x))
		case x.Harm == record.DataLoss:
			lines = append(lines, record.Plural(int(x.Total), strings.TrimSuffix(string(x.Unit), "s"))+" lost")
		case x.Harm == record.Hazard && x.Total > 1 && !x.Unit.IsTime():
			lines = append(lines, record.Plural(int(x.Total), x.Name))
		case x.Harm == record.Unrest && slices.ContainsFunc(l.Findings, isFailure): // it is only a side effect
		case !isViolation(x):
			lines = append(lines, x.Name)
		}
	}
	return lines[:min(len(lines), mostHarms)]
}

// totalTime formats the total duration of all findings like x. It uses their first metric if that is a time, so that
// the figure agrees with the table.
func (p *panel) totalTime(l *record.Lane, x *record.Finding) string {
	total, summed := record.Value(x.Total), true
	if len(x.Metrics) > 0 {
		if i := p.run.MetricIndex(x.Metrics[0]); i >= 0 && p.run.Metrics[i].Unit.IsTime() {
			total, summed = l.Values[i], p.run.Metrics[i].Summed
		}
	}
	text := record.FromSeconds(float64(total)).String()
	if summed && l.IsFleet() {
		text += " in total"
	}
	return text
}

// metricLines returns lines for the metrics that are declared as captions. If there are none, it uses metrics in which
// the lanes differ and that have expectations, except those that a finding already shows.
func (p *panel) metricLines(l *record.Lane) (lines []string) {
	if captions := p.run.Captions(l); captions != nil {
		return captions
	}
	if slices.ContainsFunc(p.lanes, func(l *record.Lane) bool { return slices.ContainsFunc(l.Findings, isSevere) }) {
		return nil // the harm is the result that matters
	}
	metrics, _ := p.run.DifferingMetrics()
	for _, i := range metrics {
		m := p.run.Metrics[i]
		described := func(l *record.Lane) bool {
			return slices.ContainsFunc(l.Findings, func(x record.Finding) bool {
				shown := x.Signal == p.signal.Name && p.signal.Setpoint == "" && !l.IsFleet()
				near := func(v float64) bool { return v > 0 && math.Abs(v-float64(l.Values[i])) <= v/100 }
				return shown && slices.ContainsFunc(x.Metrics, func(name string) bool { return strings.HasPrefix(m.Name, name) }) && (near(x.Total) || near(x.Size))
			})
		}
		if m.Signal == "" && len(lines) < mostMetrics && p.isExpected(i) && !slices.ContainsFunc(p.lanes, described) {
			line := metricHeading(m) + ": " + l.Values[i].Format(m.Unit)
			if m.Summed && l.IsFleet() {
				line += " in total"
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func isSevere(x record.Finding) bool {
	return x.Harm == record.Unavailable || x.Harm == record.DataLoss || x.Harm == record.Hazard
}

func isFailure(x record.Finding) bool { return isSevere(x) && x.Severity == record.Failing }
