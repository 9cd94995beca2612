package plots

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// A linear plant's output is measured one action at a time. The run's metrics
// span them all, so that a step which settles in a minute, and a window that
// opens three minutes later, would be marked as one slow settling.

// regulation is the words under a lane's name.
func (p *panel) regulation(l *record.Lane) []string {
	switch {
	case p.signal.Name != record.Target && signal.Unstable(p.run, l):
		return []string{"unstable"}
	case p.signal.Name != record.Output:
		return []string{p.effort(l)}
	}
	answers := signal.Responses(p.run, l)
	if len(answers) == 0 {
		return []string{p.extent(l)}
	}
	first, last := answers[0], answers[len(answers)-1]
	switch offset, rests := p.offset(l, last); {
	case rests:
		return []string{"offset " + record.Number(offset)}
	case p.cycles(l):
		return []string{"never settles"}
	case last.Settled == record.Never && l.Motion.Manner == analysis.Ringing:
		return []string{"still ringing"}
	case last.Settled == record.Never:
		return []string{"not yet settled"}
	case len(answers) == 1:
		return append([]string{settlingWords(last)}, overshootWords(last)...)
	case len(answers) > 2 || first.Settled == record.Never:
		return []string{"ends on target"}
	case first.Step != 0 && last.Step == 0:
		return slices.Concat([]string{settlingWords(first), settlingWords(last)}, overshootWords(first))
	default:
		return []string{settlingWords(first), "then " + settlingWords(last)}
	}
}

// cycles reports whether an output goes on leaving its band, though it may end within it.
func (f *figure) cycles(l *record.Lane) bool {
	return l.Motion.Manner == analysis.Cycling && slices.Contains(l.Broken(), record.Converges)
}

func settlingWords(a signal.Response) string {
	switch took := a.Settled - a.From; {
	case took == 0:
		return "stays on target"
	case a.Step == 0:
		return "recovers in " + took.String()
	default:
		return "settles in " + took.String()
	}
}

// overshootWords leaves out one that is within the settling band.
func overshootWords(a signal.Response) []string {
	if a.Step == 0 || a.Overshoot < 100*analysis.SettlingBand {
		return nil
	}
	return []string{"overshoot " + record.Value(a.Overshoot).Format("percent")}
}

// offset returns the error that an answer was left with, if the output had come to rest.
func (f *figure) offset(l *record.Lane, a signal.Response) (float64, bool) {
	output := f.run.Series(l, record.Output)
	least, greatest := output.Range(a.To-(a.To-a.From)/5, a.To)
	offset := a.Target - output.At(a.To)
	return offset, a.Settled == record.Never && a.To > a.From && greatest-least < math.Abs(offset)/100
}

// effort sums up a control, or any other signal but the output.
func (p *panel) effort(l *record.Lane) string {
	const mostPasses = 50_000 // of more, a recording may keep only the extremes, each held too long
	var saturated record.Time
	for _, s := range signal.Saturations(p.run, l) {
		saturated += s.To - s.From
	}
	least, greatest := p.run.Series(l, p.signal.Name).Range(l.MeasuredFrom, l.End)
	switch atLimit := saturated > 0 && p.signal.Name == record.Control; {
	case atLimit && l.End > mostPasses*l.Loop.Period && l.Loop.Period > 0:
		return "reaches a limit"
	case atLimit:
		return "at a limit for " + saturated.String()
	case least == greatest:
		return "stays at " + record.Number(least)
	case -least > greatest:
		return "down to " + record.Number(least)
	default:
		return "peak " + record.Number(greatest)
	}
}

// markAnswers marks each lane's overshoot and offset, and the longest settling time.
func (p *panel) markAnswers(st scene.Style) {
	var slowest *strand
	var longest signal.Response
	for _, s := range p.strands {
		answers := signal.Responses(p.run, s.Lane)
		if len(answers) == 0 || signal.Unstable(p.run, s.Lane) || p.cycles(s.Lane) {
			continue
		}
		a := answers[0]
		if a.Settled != record.Never && a.Settled-a.From > longest.Settled-longest.From {
			slowest, longest = s, a
		}
		p.markOffset(s, answers[len(answers)-1], st)
		if _, rests := p.offset(s.Lane, a); !rests { // past the target is not what overshoot means to a loop that ends short of it
			p.markWorst(s, a, st)
		}
	}
	if slowest != nil {
		what := "settling time "
		if longest.Step == 0 {
			what = "recovery "
		}
		p.measureOff(slowest, stretch{From: longest.From, To: longest.Settled}, what, st)
	}
}

// markWorst labels the point of an answer that was furthest out.
func (p *panel) markWorst(s *strand, a signal.Response, st scene.Style) {
	text, at := "overshoot "+record.Value(a.Overshoot).Format("percent"), a.Worst
	if a.Step == 0 {
		text = "pushed to " + record.Number(at.Value)
	}
	alone := len(p.strands) == 1 || s.Lane == p.focus()
	if a.Overshoot < 100*analysis.SettlingBand || at.At < p.From || at.At > min(p.To, a.To-1) || a.Step == 0 && !alone {
		return
	}
	peak, out := scene.Pt(p.axis.X(at.At), p.scale.y(at.Value)), math.Copysign(1, a.Target-at.Value)
	st.Bold, st.Color = true, p.look(s.Lane).Color
	p.callOut(s.pen.From(at.At).Named("overshoot"), st, text, peak, out)
}

// callOut sets a label near a point, above it or below as out is -1 or +1. If
// the nearest places are taken it goes further, on a leader. It reports whether
// there was room.
func (p *panel) callOut(pen scene.Pen, st scene.Style, text string, at scene.Point, out float64) bool {
	near := st.Size/2 + p.lineWidth + 10
	if len(p.strands) == 1 && pen.Place(st, text, p.box, []scene.Spot{{Point: scene.Pt(at.X, at.Y+out*near), Align: scene.Centre}}) {
		return true
	}
	for _, aside := range []float64{36, 90, 200, 420} {
		for _, over := range []float64{near + 6, near + st.Size + 12, near + 2*st.Size + 24, 0, -near - st.Size} {
			end := scene.Pt(at.X+aside, at.Y+out*over)
			leader := scene.Mark{Path: []scene.Point{at, scene.Pt(end.X-8, end.Y)}, Ink: scene.Stroke(st.Color, 2)}
			strikes := slices.ContainsFunc(p.Marks, func(m scene.Mark) bool { return m.Role == scene.Label && leader.Touches(m.Box.Grow(2)) })
			if !strikes && pen.Place(st, text, p.box, []scene.Spot{{Point: end}}) {
				pen.Line(leader.Ink, leader.Path...)
				return true
			}
		}
	}
	return false
}

// markOffset measures from where an output came to rest to its target.
func (p *panel) markOffset(s *strand, a signal.Response, st scene.Style) {
	offset, rests := p.offset(s.Lane, a)
	target, rest := p.scale.y(a.Target), p.scale.y(a.Target-offset)
	if !rests || a.To > p.To || math.Abs(target-rest) < 50 {
		return
	}
	st.Bold, st.Color = true, p.look(s.Lane).Color
	pen := s.pen.From(a.To).Named("offset")
	for _, share := range []float64{0.04, 0.1, 0.16} {
		t := a.To - record.Time(share*float64(a.To-a.From))
		middle := scene.Pt(p.axis.X(t), (target+rest)/2)
		shaft := scene.Box{Left: middle.X - 8, Top: min(target, rest), Right: middle.X + 8, Bottom: max(target, rest)}
		spots := []scene.Spot{
			{Point: scene.Pt(middle.X-16, middle.Y), Align: scene.Right},
			{Point: scene.Pt(middle.X+30, rest+math.Copysign(st.Size/2+20, rest-target)), Align: scene.Right},
		}
		if t > p.From && p.Free(shaft, scene.Label) && pen.Place(st, "offset "+record.Number(offset), p.box, spots) {
			pen.Arrow(scene.Stroke(st.Color, 2), middle, scene.Pt(middle.X, target))
			pen.Arrow(scene.Stroke(st.Color, 2), middle, scene.Pt(middle.X, rest))
			return
		}
	}
}
