package plots

import (
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// This file is the rows that a timeline has for an autoscaler, whose passes are a
// solid bar and which never backs off.

// restraints are what can hold an autoscaler back, in the order of the key.
var restraints = []struct {
	reason record.Reason
	name   string
}{
	{record.Tolerated, "within tolerance"}, {record.Unmeasured, "in doubt"}, {record.Stabilized, "held by window"},
	{record.Throttled, "rate limited"}, {record.Saturated, "at a bound"},
}

func (t *tracks) restraintInk(why record.Reason) scene.Ink {
	switch why {
	case record.Tolerated:
		return scene.Fill(t.faint(0.1))
	case record.Unmeasured:
		return scene.Ink{Fill: t.ink.Paper, Stroke: t.ink.Notice, Width: 2}
	case record.Stabilized:
		return scene.Fill(t.faint(0.45))
	case record.Throttled:
		return scene.Fill(t.ink.Tint(t.ink.Alarm, 0.4))
	default:
		return scene.Fill(t.ink.Alarm)
	}
}

// heldBack returns the stretches in which each restraint was on a lane's decisions.
func heldBack(l *record.Lane) map[record.Reason][]stretch {
	held := map[record.Reason][]stretch{}
	for i := range l.Events {
		e := &l.Events[i]
		if e.Type != record.Decide || e.Actor != l.Name || e.Reason == "" {
			continue
		}
		all, until := held[e.Reason], min(e.At+l.Loop.Period, l.End)
		if n := len(all); n > 0 && e.At-all[n-1].To < l.Loop.Period/2 {
			all[n-1].To = until
		} else {
			held[e.Reason] = append(all, stretch{From: e.At, To: until})
		}
	}
	return held
}

// decisions draws a triangle for each rescale, over what held the autoscaler back in between.
func (t *tracks) decisions(l *record.Lane, row scene.Box) {
	pen, y, half := t.penFor(l), row.Centre().Y, min(0.3*row.Height(), 18)
	t.rowName(pen, t.plain(min(bodySize, 0.8*row.Height()), t.ink.Muted), y, "decisions")
	held := heldBack(l)
	for _, r := range restraints {
		t.bars(pen.As(scene.Backdrop), r.name, t.restraintInk(r.reason), held[r.reason], y-half, y+half)
	}
	w := workOf(l)
	t.bars(pen, "controller down", t.downInk(), w.downs, y-half, y+half)
	t.bars(pen, "failed", scene.Ink{Stroke: t.ink.Alarm, Width: 2}, w.failures, y-half, y+half)
	t.countPasses(l, w)

	desired := t.run.Series(l, "desired")
	for i := 1; i < len(desired); i++ {
		at, name, out := desired[i].At, "scales up", -1.0
		if desired[i].Value < desired[i-1].Value {
			name, out = "scales down", 1
		}
		triangle := func(pen scene.Pen, c scene.Point, r float64) {
			pen.Shape(scene.Ink{Fill: t.ink.Ink, Stroke: t.ink.Paper, Width: 1}, scene.Pt(c.X, c.Y+out*r), scene.Pt(c.X-0.8*r, c.Y-out*r), scene.Pt(c.X+0.8*r, c.Y-out*r))
		}
		if at >= t.From && at <= t.To {
			triangle(pen.From(at).Named(name), scene.Pt(t.axis.X(at), y+out*half/2), 0.6*half)
			t.key.add(keyEntry{name: name, swatch: func(pen scene.Pen, b scene.Box) { triangle(pen, b.Centre(), b.Height()/2) }})
		}
	}
}

// load draws when the Pods could not keep up.
func (t *tracks) load(l *record.Lane, row scene.Box) {
	pen, y, half := t.penFor(l), row.Centre().Y, min(0.3*row.Height(), 18)
	st := t.plain(min(bodySize, 0.8*row.Height()), t.ink.Muted)
	t.rowName(pen, st, y, overloadName)
	if t.bars(pen, overloadName, scene.Fill(t.ink.Notice), signal.Overloads(t.run, l), y-half, y+half) == nil {
		pen.From(record.Never).Place(t.plain(st.Size, t.faint(0.45)), "never", t.room, []scene.Spot{{Point: scene.Pt(t.axis.Left+16, y)}})
	}
}
