package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// This file is what a response figure says of Pods under load.

const overloadName = "overloaded"

func (f *figure) overloads(l *record.Lane) []stretch {
	return slices.DeleteFunc(signal.Overloads(f.run, l), func(s stretch) bool { return !f.shows(s.From, s.To) })
}

func (f *figure) anyOverloaded() bool {
	return slices.ContainsFunc(f.lanes, func(l *record.Lane) bool { return len(f.overloads(l)) > 0 })
}

func (f *figure) overloadTint() scene.Ink { return scene.Fill(f.ink.Tint(f.ink.Notice, 0.3)) }

// drawOverloads shades them. A minute in a day is a hairline, and lies under the
// step that it caused, so each has a solid foot too, on the axis.
func (p *panel) drawOverloads() {
	pen := p.penFor(p.subject).Along(p.axis)
	for _, s := range p.overloads(p.subject) {
		b := band(p.axis, s, p.box.Top, p.box.Bottom)
		pen.From(s.From).As(scene.Backdrop).Named(overloadName).Rect(p.overloadTint(), b)
		b.Top, b.Right, b.Bottom = b.Bottom-5, max(b.Right, b.Left+8), b.Bottom+7
		pen.From(s.From).Rect(scene.Fill(p.ink.Notice), b)
	}
}

func (f *figure) overloadKey(name string) keyEntry {
	return keyEntry{name: name, swatch: func(pen scene.Pen, b scene.Box) {
		pen.Rect(f.overloadTint(), b)
		b.Top = b.Bottom - 6
		pen.Rect(scene.Fill(f.ink.Notice), b)
	}}
}

// chases reports whether the panel's setpoint is what the traffic needs, and moves
// more than once. Overshoot and settling, which are of the last setpoint, then mean nothing.
func (p *panel) chases(l *record.Lane) bool {
	return p.signal.Setpoint == record.Needed && len(p.run.Series(l, record.Needed)) != 2
}

// scaling is the words under a lane's name: what it cost the clients, and what it cost in Pods.
func (p *panel) scaling(l *record.Lane) []string {
	var lines []string
	if settling := p.metric(l, p.signal.Name, "settlingTime"); !p.chases(l) && !settling.IsNever() {
		lines = append(lines, p.course(l))
	}
	if p.anyOverloaded() {
		lines = append(lines, p.overloadWords(l))
	}
	hours, _ := p.run.Value(l, "replicaHours")
	rescales, _ := p.run.Value(l, "rescales")
	return append(lines, record.Number(float64(hours))+" replica-hours", record.Plural(int(rescales), "rescale"))
}

func (f *figure) overloadWords(l *record.Lane) string {
	if overloaded, _ := f.run.Value(l, "timeOverloaded"); overloaded > 0 {
		return "overloaded " + summed(l, overloaded)
	}
	return "never overloaded"
}

// markExcess labels a count's peak, if that is more than a Pod above all that was ever needed.
func (p *panel) markExcess(s *strand, st scene.Style) {
	count, end := p.run.Series(s.Lane, p.signal.Name), min(p.To, s.End)
	_, needed := p.run.Series(s.Lane, record.Needed).Range(0, end)
	_, peak := count.Range(0, end)
	i := slices.IndexFunc(count, func(pt record.Point) bool { return pt.Value == peak })
	if peak <= needed+1 || i <= 0 || count[i].At < p.From {
		return
	}
	st.Bold, st.Color = true, p.look(s.Lane).Color
	text := "peak " + record.Number(peak) + ", for " + record.Number(needed) + " needed"
	if i+1 < len(count) { // from the end of its plateau, or the leader would seem to lengthen that
		end = min(end, count[i+1].At)
	}
	p.callOut(s.pen.From(end).Named("overshoot"), st, text, scene.Pt(p.axis.X(end), p.scale.y(peak)+s.nudge.Y), -1)
}
