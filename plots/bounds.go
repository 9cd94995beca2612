package plots

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// rule is the lower or upper limit of a bound, drawn as a horizontal line.
type rule struct {
	value float64
	from  record.Time
	text  string
}

// rules returns the limits of the scenario's bounds on a signal that apply in the time range shown.
func (f *figure) rules(signal string) (rules []rule) {
	for i := range f.run.Bounds {
		b := &f.run.Bounds[i]
		least, most := b.Range()
		for _, r := range []rule{{least, b.From, "at least "}, {most, b.From, "at most "}} {
			if b.Signal == signal && b.From < f.To && !math.IsInf(r.value, 0) {
				r.text += record.Value(r.value).Exact(f.run.Unit(signal))
				rules = append(rules, r)
			}
		}
	}
	return rules
}

// withRules widens a scale to include nearby bounds. A distant bound is left out, because it would flatten the
// lines.
func (f *figure) withRules(sc scale, signal string) scale {
	reach := (sc.greatest - sc.least) / 2
	least, greatest := sc.least-reach, sc.greatest+reach
	for _, r := range f.rules(signal) {
		if least <= r.value && r.value <= greatest {
			sc.least, sc.greatest = min(sc.least, r.value), max(sc.greatest, r.value)
		}
	}
	return sc
}

// drawRules draws the bounds on the panel's signal, and returns a function that labels them.
func (p *panel) drawRules(st scene.Style) (name func()) {
	rules := slices.DeleteFunc(p.rules(p.signal.Name), func(r rule) bool { return !p.scale.holds(r.value) })
	line := func(r rule) *curve {
		y := p.scale.y(r.value)
		return &curve{path: []scene.Point{scene.Pt(p.axis.X(max(r.from, p.From)), y), scene.Pt(p.box.Right, y)}}
	}
	for _, r := range rules {
		p.Pen().As(scene.Guide).Named("bound").Line(scene.Stroke(p.ink.Alarm, 2, 5, 4), line(r).path...)
	}
	st.Bold = false
	return func() {
		for _, r := range rules {
			p.Pen().Named("bound").Place(st, r.text, p.box, line(r).spots(st.Size/2+10))
		}
	}
}
