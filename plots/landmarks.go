package plots

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// markLandmarks labels each lane's worst peak and its offset, and marks the longest settling time.
func (p *panel) markLandmarks(st scene.Style) {
	if p.signal.Setpoint == "" {
		return
	}
	if !p.isAnalog() {
		p.markSettling(st)
	}
	// The labels of the lane in focus are placed first.
	for _, inFocus := range []bool{true, false} {
		for _, s := range p.lines {
			if (s.Lane == p.focus()) == inFocus && !signal.Diverges(p.run, s.Lane, p.signal.Name) {
				p.markOffset(s, st)
				p.markPeak(s, st)
			}
		}
	}
	if p.isAnalog() {
		p.markSettling(st)
	}
}

// markPeak labels the peak of the worst finding that has one in the panel.
func (p *panel) markPeak(s *laneLine, st scene.Style) {
	for _, x := range p.findings(s.Lane, func(x *record.Finding) bool { return x.Signal == p.signal.Name }) {
		peak, has := x.Landmark(record.Peak)
		pushed := x.Harm != record.Excess && x.Step == 0 && !x.Open() && (len(p.lines) == 1 || s.Lane == p.focus())
		if !has || x.Open() && p.isAnalog() || x.Harm != record.Excess && !pushed || peak.At < p.From || peak.At > p.To || !p.scale.holds(peak.Value) {
			continue
		}
		st.Bold, st.Color = true, p.laneStyle(s.Lane).Color
		pen, setpoint := s.pen.From(peak.At).Named("overshoot"), p.run.Series(s.Lane, p.signal.Setpoint).At(peak.At)
		at, out := scene.Pt(p.axis.X(peak.At), p.scale.y(peak.Value)), math.Copysign(1, setpoint-peak.Value)
		if peak.Value == setpoint {
			continue
		}
		wordings := p.peakLabels(s.Lane, x, peak, setpoint)
		for _, text := range wordings {
			if p.isAnalog() {
				break
			}
			placed := pen.Place(st, text, p.box, p.overPlateau(s, peak, at, out, st))
			if placed {
				return
			}
		}
		p.placeCallout(pen, st, wordings[0], at, out)
		return
	}
}

// peakLabels returns the possible labels of a peak, the longest first.
func (p *panel) peakLabels(l *record.Lane, x *record.Finding, peak record.Landmark, setpoint float64) []string {
	value := record.Value(peak.Value).Format(p.signal.Unit)
	statistic := "peak"
	if peak.Value < setpoint {
		statistic = "trough"
	}
	overshoot := p.metric(l, p.signal.Name, "overshoot")
	switch {
	case x.Harm != record.Excess:
		return []string{"pushed to " + value}
	case x.Unit.IsPercent():
		return overshootLabels(x)
	case !p.signal.Unit.IsCount() && p.settles() && overshoot > 0 && x.Count == 1 && float64(p.metric(l, p.signal.Name, statistic)) == peak.Value:
		percent := overshoot.Format(p.run.Metrics[p.run.MetricIndex(p.signal.Name+".overshoot")].Unit)
		return []string{statistic + " " + value + ": overshoot " + percent, "overshoot " + percent, percent}
	default:
		return []string{statistic + " " + value + ", with " + record.Value(setpoint).Format(p.signal.Unit) + " " + p.signalHeading(p.signal.Setpoint), statistic + " " + value}
	}
}

// overPlateau returns positions for the label of a count's peak, which lasts until the count's next step.
func (p *panel) overPlateau(s *laneLine, peak record.Landmark, at scene.Point, out float64, st scene.Style) []scene.Spot {
	series, right := p.series(s.Lane), at.X
	rest := series[series.Index(peak.At-1):]
	if i := slices.IndexFunc(rest, func(point record.Point) bool { return point.Value == peak.Value }); i >= 0 && i+1 < len(rest) {
		right = p.axis.X(rest[i+1].At)
	} else if i >= 0 {
		right = p.box.Right
	}
	away, aside, middle := out*(st.Size/2+p.lineWidth+12), p.axis.Slack+14, (at.X+right)/2
	return []scene.Spot{
		scene.Centre.At(middle, at.Y+away), scene.Left.At(at.X, at.Y+away),
		scene.Right.At(right, at.Y+away), scene.Centre.At(middle, at.Y-away),
		scene.Left.At(right+aside, at.Y), scene.Right.At(at.X-aside, at.Y),
	}
}

// settling returns the interval of a lane's settling time, and its label. For an analog signal it uses the settling
// landmark of the first finding. Otherwise it uses the run's settlingTime metric.
func (p *panel) settling(l *record.Lane) (stretch, string) {
	if gaps := p.gaps(l); p.isAnalog() && len(gaps) > 0 {
		settled, has := gaps[0].Landmark(record.Settling)
		switch {
		case !has:
			return stretch{}, ""
		case gaps[0].Step == 0:
			return stretch{From: gaps[0].From, To: settled.At}, "recovery "
		default:
			return stretch{From: gaps[0].From, To: settled.At}, "settling time "
		}
	}
	took := p.metric(l, p.signal.Name, "settlingTime")
	if took.IsNever() || !p.settles() || p.disturbedAgain(l) {
		return stretch{}, ""
	}
	return stretch{From: l.MeasuredFrom, To: l.MeasuredFrom + record.FromSeconds(float64(took))}, "settling time "
}

// markSettling marks the longest settling time, along the bottom of the panel.
func (p *panel) markSettling(st scene.Style) {
	var slowest *laneLine
	var longest stretch
	var word string
	for _, s := range p.lines {
		if span, what := p.settling(s.Lane); span.To-span.From > longest.To-longest.From {
			slowest, longest, word = s, span, what
		}
	}
	if slowest != nil {
		p.markInterval(slowest, longest, word, st)
	}
}

// markInterval draws a double arrow over an interval of a lane, and labels its duration.
func (p *panel) markInterval(s *laneLine, span stretch, what string, st scene.Style) {
	if span.From < p.From || span.To > p.To {
		return
	}
	left, right := p.axis.X(span.From), p.axis.X(span.To)
	y := p.box.Bottom - min(24, p.box.Height()/8)
	if right-left < 60 || !p.Free(scene.Box{Left: left, Top: y - 9, Right: right, Bottom: y + 9}, scene.Data) {
		return
	}
	pen := s.pen.From(span.To).Named("settling")
	st.Color = p.laneStyle(s.Lane).Color
	ink, middle, over := scene.Stroke(st.Color, 2), scene.Pt((left+right)/2, y), y-st.Size/2-12
	text := what + (span.To - span.From).String()
	if len(p.lines) > 1 && s.Lane != p.focus() { // otherwise it would seem to belong to the lane in the caption
		text = s.Name + ": " + text
	}
	placed := pen.Place(st, text, p.box, []scene.Spot{
		scene.Centre.At(middle.X, over), scene.Left.At(left+24, over),
		scene.Left.At(right+14, y),
	})
	if !placed {
		return
	}
	pen.Arrow(ink, middle, scene.Pt(left, y))
	pen.Arrow(ink, middle, scene.Pt(right, y))
	settled := p.scale.y(p.series(s.Lane).At(span.To))
	pen.As(scene.Guide).Line(scene.Stroke(p.ink.Tint(st.Color, 0.5), 2, 3, 3), scene.Pt(right, settled), scene.Pt(right, p.box.Bottom))
}

// placeCallout places a label near a point: above it if out is -1, and below it if out is +1. If the nearest positions
// are taken, the label moves further away and gets a leader line. It reports whether there was room.
func (p *panel) placeCallout(pen scene.Pen, st scene.Style, text string, at scene.Point, out float64) bool {
	near := st.Size/2 + p.lineWidth + 10
	if len(p.lines) == 1 {
		placed := pen.Place(st, text, p.box, []scene.Spot{scene.Centre.At(at.X, at.Y+out*near)})
		if placed {
			return true
		}
	}
	for _, aside := range []float64{36, 90, 200, 420} {
		for _, over := range []float64{near + 6, near + st.Size + 12, near + 2*st.Size + 24, 0, -near - st.Size} {
			end := scene.Pt(at.X+aside, at.Y+out*over)
			leader := scene.Mark{Path: []scene.Point{at, scene.Pt(end.X-8, end.Y)}, Ink: scene.Stroke(st.Color, 2)}
			strikes := slices.ContainsFunc(p.Marks, func(m scene.Mark) bool { return m.Role == scene.Label && leader.Touches(m.Box.Grow(2)) })
			if strikes {
				continue
			}
			placed := pen.Place(st, text, p.box, []scene.Spot{{Point: end}})
			if placed {
				pen.Line(leader.Ink, leader.Path...)
				return true
			}
		}
	}
	return false
}

// markOffset draws an arrow from an output's steady-state value to its target.
func (p *panel) markOffset(s *laneLine, st scene.Style) {
	offset, rests := p.offset(s.Lane)
	final := p.series(s.Lane).At(s.End)
	target, rest := p.scale.y(final+offset), p.scale.y(final)
	if !rests || !p.isAnalog() || s.End > p.To || math.Abs(target-rest) < 50 {
		return
	}
	st.Bold, st.Color = true, p.laneStyle(s.Lane).Color
	pen, gaps := s.pen.From(s.End).Named("offset"), p.gaps(s.Lane)
	for _, share := range []float64{0.04, 0.1, 0.16} {
		t := s.End - record.Time(share*float64(s.End-gaps[len(gaps)-1].From))
		middle := scene.Pt(p.axis.X(t), (target+rest)/2)
		shaft := scene.Box{Left: middle.X - 8, Top: min(target, rest), Right: middle.X + 8, Bottom: max(target, rest)}
		spots := []scene.Spot{
			scene.Right.At(middle.X-16, middle.Y),
			scene.Right.At(middle.X+30, rest+math.Copysign(st.Size/2+20, rest-target)),
		}
		if t <= p.From || !p.Free(shaft, scene.Label) {
			continue
		}
		placed := pen.Place(st, "offset "+record.Number(offset), p.box, spots)
		if placed {
			pen.Arrow(scene.Stroke(st.Color, 2), middle, scene.Pt(middle.X, target))
			pen.Arrow(scene.Stroke(st.Color, 2), middle, scene.Pt(middle.X, rest))
			return
		}
	}
}
