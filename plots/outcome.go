package plots

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// The most lines under a lane's name that are about harm, and about other metrics.
const mostHarms, mostMetrics = 2, 2

// outcome is the few words under a lane's name: what its signal did, what harm the lane came to,
// and the metrics that set it apart from the others.
func (p *panel) outcome(l *record.Lane) []string {
	switch {
	case !p.showsOutcome(l) || p.To < l.End && p.run.IsCutShort():
		return nil
	case l.Stopped != "":
		return []string{"stopped at " + p.run.When(l.End)}
	case signal.Diverges(p.run, l, p.signal.Name):
		return []string{"unstable"}
	}
	lines := p.course(l)
	if p.signal.Name == p.Signals[0] {
		lines = append(lines, p.harms(l)...)
	}
	if i := slices.IndexFunc(p.run.Observed, func(o record.Observed) bool { return o.Signal == p.signal.Name }); i >= 0 && i < len(l.Gaps) {
		lines = append(lines, "mean gap "+l.Gaps[i].Mean.Format(p.signal.Unit))
	}
	if p.signal.Name == p.Signals[0] && p.givesCosts() {
		lines = append(lines, p.telling(l)...)
	}
	if lines == nil {
		return []string{p.extent(l)}
	}
	return lines
}

// settles reports whether the panel's signal is judged by how it settles. One that chases a moving setpoint is not.
func (p *panel) settles() bool {
	i := p.run.MetricIndex(p.signal.Name + ".settlingTime")
	return i >= 0 && (!p.run.Signal(p.signal.Setpoint).Demand || len(p.run.Series(p.lanes[0], p.signal.Setpoint)) == 2)
}

// givesCosts reports whether a lane's settling time leaves the reader to ask what it cost.
func (p *panel) givesCosts() bool { return !p.settles() || p.run.Signal(p.signal.Setpoint).Demand }

// gaps returns a lane's findings that show in the panel's signal, in order of time.
func (p *panel) gaps(l *record.Lane) (gaps []*record.Finding) {
	for i := range l.Findings {
		if x := &l.Findings[i]; x.Signal == p.signal.Name && x.Harm != record.Limit && x.To > l.MeasuredFrom {
			gaps = append(gaps, x)
		}
	}
	return gaps
}

// course says what the panel's signal did, unless the harm that it shows says that.
func (p *panel) course(l *record.Lane) []string {
	gaps, settling := p.gaps(l), p.metric(l, p.signal.Name, "settlingTime")
	switch {
	case p.signal.Setpoint == "":
		return p.withoutSetpoint(l, gaps)
	case !p.settles() && slices.ContainsFunc(gaps, func(x *record.Finding) bool { return x.Open() && x.Severity != record.Info }) && p.harms(l) == nil:
		return []string{"ends off target"}
	case !p.settles():
		return nil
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
	case l.IsFleet() && p.signal.Name == p.Signals[0] && p.telling(l) != nil:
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

// extent reads a signal's range off its metrics. The peak of one that only ever falls from where
// it began would be the same in every lane, and of one that has come down again the end matters too.
func (p *panel) extent(l *record.Lane) string {
	series := p.series(l)
	least, greatest := series.Range(l.MeasuredFrom, l.End)
	format := func(v float64) string { return record.Value(v).Format(p.signal.Unit) }
	var held record.Time
	for _, h := range signal.AtLimits(p.run, l, p.signal.Name) {
		held += h.To - h.From
	}
	const mostExact = 50_000 // of more reconciles, a recording may keep only the extremes, each held too long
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

// isHazard reports whether some lane came to harm by the panel's signal rising. Its peak is then the whole question.
func (p *panel) isHazard() bool {
	return slices.ContainsFunc(p.lanes, func(l *record.Lane) bool {
		series := p.series(l)
		return slices.ContainsFunc(p.gaps(l), func(x *record.Finding) bool {
			return x.Harm == record.Hazard && series.At(x.From) > series.At(x.From-1)
		})
	})
}

// responses words the findings of a smooth signal. Each action has its own, since the run's
// metrics would take a step and a later disturbance for one slow settling.
func (p *panel) responses(l *record.Lane, gaps []*record.Finding) []string {
	first, last := gaps[0], gaps[len(gaps)-1]
	_, firstSettled := first.Landmark(record.Settling)
	switch {
	case last.Open():
		return []string{p.unsettled(l)}
	case len(gaps) > 2 || !firstSettled:
		return []string{"ends on target"}
	case len(gaps) == 1:
		return append([]string{settlingWords(last)}, overshootWords(last)...)
	case first.Step != 0 && last.Step == 0:
		return append([]string{settlingWords(first), settlingWords(last)}, overshootWords(first)...)
	default:
		return []string{settlingWords(first), "then " + settlingWords(last)}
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

func settlingWords(x *record.Finding) string {
	if x.Step == 0 {
		return "recovers in " + (x.To - x.From).String()
	}
	return "settles in " + (x.To - x.From).String()
}

func overshootWords(x *record.Finding) []string {
	if x.Harm != record.Excess {
		return nil
	}
	return []string{x.Name + " " + record.Value(x.Size).Format(x.Unit)}
}

// disturbedAgain reports whether a timeline entry opened a gap after an earlier one had closed. The
// lane's settling time then spans them all, and says more of the timeline than of the controller.
func (p *panel) disturbedAgain(l *record.Lane) bool {
	gaps := slices.DeleteFunc(slices.Clone(l.Findings), func(x record.Finding) bool {
		return x.Signal != p.signal.Name && !slices.Contains(x.Metrics, p.signal.Name) || x.Harm == record.Limit || x.To <= l.MeasuredFrom
	})
	return len(gaps) > 1 && slices.ContainsFunc(l.Events, func(e record.Event) bool {
		return e.Type == record.Action && e.At > gaps[0].To && e.At <= gaps[len(gaps)-1].From
	})
}

// harms gives the total of each sort of harm that a lane came to.
func (p *panel) harms(l *record.Lane) (lines []string) {
	seen := map[string]bool{}
	// Those with a size come first, since the others are marked on the chart.
	unsized := func(x *record.Finding) int {
		if x.Harm == record.DataLoss || x.Harm == record.Unavailable {
			return 0
		}
		return 1
	}
	for _, x := range slices.SortedStableFunc(slices.Values(p.diagnosis(l).Findings), func(a, b *record.Finding) int { return unsized(a) - unsized(b) }) {
		serious := x.Severity != record.Info && x.Signal != p.signal.Name && x.Harm != record.Limit && x.Harm != record.Drift
		captioned := x.Harm == record.Unavailable && p.givesCosts() && slices.ContainsFunc(p.run.Metrics, func(m record.Metric) bool {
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
			lines = append(lines, x.Name+": "+record.Number(x.Total))
		case !isViolation(x):
			lines = append(lines, x.Name)
		}
	}
	return lines[:min(len(lines), mostHarms)]
}

// totalTime words how long all the findings like one lasted. It takes that from their first metric, if that is a time, so that it agrees with the table.
func (p *panel) totalTime(l *record.Lane, x *record.Finding) string {
	total, summed := record.Value(x.Total), true
	if len(x.Metrics) > 0 {
		if i := p.run.MetricIndex(x.Metrics[0]); i >= 0 && p.run.Metrics[i].Unit.IsTime() {
			total, summed = l.Values[i], p.run.Metrics[i].Summed
		}
	}
	text := record.FromSeconds(float64(total)).String()
	if summed && l.IsFleet() {
		text += " over all clusters"
	}
	return text
}

// telling gives the metrics that are declared as captions. Failing those, it gives some that the lanes
// differ in and that the scenario has expectations of, but for those that a finding has given.
func (p *panel) telling(l *record.Lane) (lines []string) {
	if captions := p.run.Captions(l); captions != nil {
		return captions
	}
	if slices.ContainsFunc(p.lanes, func(l *record.Lane) bool { return slices.ContainsFunc(l.Findings, isGrave) }) {
		return nil // the harm is the answer
	}
	metrics, _ := p.run.DifferingMetrics()
	for _, i := range metrics {
		m := p.run.Metrics[i]
		told := func(l *record.Lane) bool {
			return slices.ContainsFunc(l.Findings, func(x record.Finding) bool {
				shown := x.Signal == p.signal.Name && p.signal.Setpoint == "" && !l.IsFleet()
				near := func(v float64) bool { return v > 0 && math.Abs(v-float64(l.Values[i])) <= v/100 }
				return shown && slices.ContainsFunc(x.Metrics, func(name string) bool { return strings.HasPrefix(m.Name, name) }) && (near(x.Total) || near(x.Size))
			})
		}
		if m.Signal == "" && len(lines) < mostMetrics && p.isExpected(i) && !slices.ContainsFunc(p.lanes, told) {
			lines = append(lines, spaced(m.Name)+": "+l.Values[i].Format(m.Unit))
		}
	}
	return lines
}

func isGrave(x record.Finding) bool {
	return x.Harm == record.Unavailable || x.Harm == record.DataLoss || x.Harm == record.Hazard
}

// spaced writes a name in camel case as words.
func spaced(name string) string {
	var words strings.Builder
	for _, r := range strings.ReplaceAll(name, ".", " ") {
		if unicode.IsUpper(r) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
	}
	return words.String()
}
