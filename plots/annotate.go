package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// annotate adds what there is room for: beliefs, incidents, overshoot and settling.
func (p *panel) annotate(setpoint curve) {
	st := p.plain(min(bodySize, max(p.box.Height()/6, leastSize)), p.ink.Muted)
	if p.isAnalog() {
		p.annotateAnalog(setpoint, st)
		return
	}
	var believer *strand
	var beliefs []curve
	for _, s := range p.strands {
		if len(p.strands) == 1 || s.Lane == p.focus() {
			believer, beliefs = s, p.drawBelief(s)
		}
	}
	p.markIncidents(st)
	p.nameCeiling(st)
	if p.signal.Setpoint == "" {
		if p.run.Trial != nil && believer != nil {
			p.nameBelief(believer, beliefs, st, "in its cache", "cached")
		}
		return
	}
	p.markSettling(st)
	if believer != nil {
		p.markOvershoot(believer, st) // it has the first pick of the places
	}
	for _, s := range p.strands {
		if s != believer {
			p.markOvershoot(s, st)
		}
	}
	reach := p.axis.Slack + st.Size/2 + 14
	p.Pen().Along(p.axis).Named("setpoint").Place(st, p.signal.Setpoint, p.box, setpoint.spots(reach))
	if believer != nil {
		p.nameBelief(believer, beliefs, st, "what "+believer.Name+" believed", "believed")
	}
}

// nameBelief places the first of some texts that has room beside one of a lane's beliefs.
func (p *panel) nameBelief(believer *strand, beliefs []curve, st scene.Style, texts ...string) {
	reach := p.axis.Slack + st.Size/2 + 14
	// A label beside a belief that runs under a solid line would seem to name that line.
	lines := make([]scene.Mark, len(p.strands))
	for i, s := range p.strands {
		lines[i] = scene.Mark{Path: s.path, Ink: scene.Ink{Width: p.lineWidth}}
	}
	st.Color = p.look(believer.Lane).Color
	for _, text := range texts {
		for _, c := range beliefs {
			var flanks, near, far []scene.Spot
			for _, part := range c.clearOf(lines) {
				flanks, near, far = append(flanks, part.flanks()...), append(near, part.spots(st.Size/2+10)...), append(far, part.spots(reach)...)
			}
			from := p.From + p.axis.Span(c.path[0].X-p.box.Left)
			if believer.pen.From(from).Along(p.axis).Named("belief").Place(st, text, p.box, slices.Concat(flanks, near, far)) {
				return
			}
		}
	}
}

// nameCeiling labels the first ceiling that has room for it.
func (p *panel) nameCeiling(st scene.Style) {
	for _, s := range p.strands {
		if s.pen.Along(p.axis).Named("ceiling").Place(st, signal.Ceiling(p.signal.Name), p.box, s.ceiling.spots(st.Size/2+10)) {
			return
		}
	}
}

// drawBelief draws the count that a controller believed, where that was wrong
// for long enough to see. It returns those stretches, the longest first.
func (p *panel) drawBelief(s *strand) []curve {
	believed := p.run.Series(s.Lane, p.beliefIn(p.signal.Name))
	if believed == nil || len(s.path) == 0 || signal.Measurement(p.run, s.Lane, p.signal.Name) == "" {
		return nil
	}
	seen, truth := visible(believed, p.axis, s.End), visible(p.run.Series(s.Lane, p.signal.Name), p.axis, s.End)
	step, end := p.axis.Span(1), min(p.To, s.End)
	var curves []curve
	for t := p.From; t < end; t += step {
		from := t
		for t < end && seen.At(t) != truth.At(t) {
			t += step
		}
		if t-from < 2*grain*step {
			continue
		}
		from = max(from-step, p.From) // so that it is seen to leave the truth
		part := *p.axis
		part.From, part.To, part.Left, part.Right = from, min(t, end), p.axis.X(from), p.axis.X(t)
		c := trace(visible(seen, &part, t), &part, p.scale, end, scene.Pt(0, s.nudge.Y))
		c.blocks = nil // they would be solid, like the truth
		c.draw(s.pen.Along(p.axis).Named("belief "+s.Name), scene.Stroke(p.look(s.Lane).Color, max(0.7*p.lineWidth, 4), 1, 1.3))
		curves = append(curves, c)
	}
	length := func(c curve) float64 { return c.path[len(c.path)-1].X - c.path[0].X }
	curves = slices.DeleteFunc(curves, func(c curve) bool { return len(c.path) < 2 })
	slices.SortStableFunc(curves, func(a, b curve) int { return cmp.Compare(length(b), length(a)) })
	return curves[:min(len(curves), 4)]
}

// markOvershoot labels the extreme that a lane's overshoot was measured at.
func (p *panel) markOvershoot(s *strand, st scene.Style) {
	overshoot, series := p.metric(s.Lane, p.signal.Name, "overshoot"), p.run.Series(s.Lane, p.signal.Name)
	if p.signal.Setpoint == record.Needed {
		p.markExcess(s, st)
	}
	if overshoot == 0 || p.signal.Setpoint == record.Needed {
		return
	}
	setpoint := p.run.Series(s.Lane, p.signal.Setpoint)
	extreme, word, side := p.metric(s.Lane, p.signal.Name, "peak"), "peak", -1.0
	if series.At(s.MeasuredFrom-1) > setpoint.At(s.End) {
		extreme, word, side = p.metric(s.Lane, p.signal.Name, "trough"), "trough", +1
	}
	if least, greatest := setpoint.Range(s.MeasuredFrom, s.End); least <= float64(extreme) && float64(extreme) <= greatest {
		return // it was following an earlier setpoint, which the picture makes plain
	}
	after := series[series.Index(s.MeasuredFrom):]
	i := slices.IndexFunc(after, func(pt record.Point) bool { return pt.Value == float64(extreme) })
	if i < 0 || after[i].At < p.From || after[i].At > p.To {
		return
	}
	left, right := p.axis.X(after[i].At), p.box.Right
	if i+1 < len(after) {
		right = p.axis.X(after[i+1].At)
	}
	y, aside := p.scale.y(float64(extreme))+s.nudge.Y, p.axis.Slack+14
	over := y + side*(st.Size/2+p.lineWidth+12)
	spots := []scene.Spot{
		{Point: scene.Pt((left+right)/2, over), Align: scene.Centre}, {Point: scene.Pt(left, over), Align: scene.Left},
		{Point: scene.Pt(right, over), Align: scene.Right}, {Point: scene.Pt((left+right)/2, y-side*(st.Size/2+p.lineWidth+12)), Align: scene.Centre},
		{Point: scene.Pt(right+aside, y), Align: scene.Left}, {Point: scene.Pt(left-aside, y), Align: scene.Right},
	}
	st.Bold, st.Color = true, p.look(s.Lane).Color
	percent, reached := overshoot.Format("percent"), word+" "+extreme.Format(p.signal.Unit)
	wordings := []string{reached + ": overshoot " + percent, "overshoot " + percent, percent}
	if beyond := after[i].Value - setpoint.At(after[i].At); beyond > 0 && beyond <= float64(p.surge(s.Lane)(after[i].At)) {
		wordings = []string{reached + ": a rollout's surge", reached + ": surge", "surge"}
	}
	for _, text := range wordings {
		if s.pen.From(after[i].At).Named("overshoot").Place(st, text, p.box, spots) {
			return
		}
	}
}

// markSettling measures off the longest settling time that is not endless,
// along the foot of the panel.
func (p *panel) markSettling(st scene.Style) {
	var slowest *strand
	var took record.Time
	for _, s := range p.strands {
		if v := p.metric(s.Lane, p.signal.Name, "settlingTime"); !v.IsNever() && record.FromSeconds(float64(v)) > took && !p.disturbedAgain(s.Lane) && !p.chases(s.Lane) {
			slowest, took = s, record.FromSeconds(float64(v))
		}
	}
	if slowest != nil {
		p.measureOff(slowest, stretch{From: slowest.MeasuredFrom, To: slowest.MeasuredFrom + took}, "settling time ", st)
	}
}

// measureOff spans a stretch of a lane's with arrows, and gives its length.
func (p *panel) measureOff(s *strand, span stretch, what string, st scene.Style) {
	if span.From < p.From || span.To > p.To {
		return
	}
	left, right := p.axis.X(span.From), p.axis.X(span.To)
	y := p.box.Bottom - min(24, p.box.Height()/8)
	if right-left < 60 || !p.Free(scene.Box{Left: left, Top: y - 9, Right: right, Bottom: y + 9}, scene.Data) {
		return
	}
	pen := s.pen.From(span.To).Named("settling")
	st.Color = p.look(s.Lane).Color
	ink, middle, over := scene.Stroke(st.Color, 2), scene.Pt((left+right)/2, y), y-st.Size/2-12
	text := what + (span.To - span.From).String()
	if len(p.strands) > 1 && s.Lane != p.focus() { // or it would be taken for the caption's
		text = s.Name + ": " + text
	}
	if !pen.Place(st, text, p.box, []scene.Spot{
		{Point: scene.Pt(middle.X, over), Align: scene.Centre}, {Point: scene.Pt(left+24, over), Align: scene.Left},
		{Point: scene.Pt(right+14, y), Align: scene.Left},
	}) {
		return
	}
	pen.Arrow(ink, middle, scene.Pt(left, y))
	pen.Arrow(ink, middle, scene.Pt(right, y))
	settled := p.scale.y(p.run.Series(s.Lane, p.signal.Name).At(span.To))
	pen.As(scene.Guide).Line(scene.Stroke(p.ink.Tint(st.Color, 0.5), 2, 3, 3), scene.Pt(right, settled), scene.Pt(right, p.box.Bottom))
}
