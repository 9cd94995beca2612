package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// defaultSignals returns the output and, where it is what tells the lanes apart,
// a linear plant's control: when that meets a limit, or is held for long enough to see.
func defaultSignals(r *record.Recording) []string {
	const mostLanes, visibly = 4, 50
	if r.Trial != nil {
		return trialSignals(r)
	}
	teaches := func(l *record.Lane) bool {
		saturations := signal.Saturations(r, l)
		// An on-off control is always at a limit, and would only be a fence in front of the others.
		return len(saturations) > 0 && l.Type != "on-off" || l.Loop.Period > r.Duration/visibly
	}
	if r.Output == record.Output && len(r.Lanes) <= mostLanes && slices.ContainsFunc(allLanes(r), teaches) {
		return []string{record.Output, record.Control}
	}
	return []string{r.Output}
}

// drawLimits rules the limits that a control stood at, and returns them.
func (p *panel) drawLimits() (limits []float64) {
	for i := 0; i < len(p.strands) && p.signal.Name == record.Control; i++ {
		for _, s := range signal.Saturations(p.run, p.strands[i].Lane) {
			if p.scale.holds(s.Limit) && !slices.Contains(limits, s.Limit) {
				limits = append(limits, s.Limit)
				p.Pen().As(scene.Guide).Named("limit").Line(scene.Stroke(p.ink.Muted, 2, 5, 4), p.traceLine(p.level(s.Limit)).path...)
			}
		}
	}
	return limits
}
