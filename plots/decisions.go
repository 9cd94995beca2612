package plots

import (
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// limitReasons are the reasons for limiting a decision, in the order of the legend.
var limitReasons = []struct {
	reason record.Reason
	name   string
}{
	{record.Tolerated, "within tolerance"}, {record.Unmeasured, "missing metrics"}, {record.Stabilized, "held by window"},
	{record.Throttled, "rate limited"}, {record.Saturated, "at a bound"},
}

func (t *tracks) limitInk(why record.Reason) scene.Ink {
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

// limitedIntervals returns, for each reason, the intervals in which that reason limited a lane's decisions.
func limitedIntervals(l *record.Lane) map[record.Reason][]stretch {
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

// drawDecisions draws a triangle for each change that an outer loop made to the inner loop's setpoint, over bars
// that show what limited its decisions.
func (c *laneTracks) drawDecisions(w activity, row scene.Box) {
	y, half := row.Centre().Y, min(0.36*row.Height(), 18)
	c.name(row, "decisions")
	held := limitedIntervals(c.lane)
	for _, r := range limitReasons {
		c.bars(c.pen.As(scene.Backdrop), r.name, c.limitInk(r.reason), held[r.reason], y-half, y+half)
	}
	c.drawStops(w, scene.Box{Top: y - half, Bottom: y + half})
	c.bars(c.pen, "failed", scene.Stroke(c.ink.Alarm, 2), w.failures, y-half, y+half)
	setpoint := c.run.Series(c.lane, c.lane.Loop.Inner.Setpoint)
	for i := 1; i < len(setpoint); i++ {
		at, name, out := setpoint[i].At, "scales up", -1.0
		if setpoint[i].Value < setpoint[i-1].Value {
			name, out = "scales down", 1
		}
		if at >= c.From && at <= c.To {
			c.triangle(c.pen.From(at).Named(name), scene.Pt(c.axis.X(at), y+out*half/2), 0.6*half, out)
			c.legend.add(legendEntry{name: "scales up or down", swatch: func(pen scene.Pen, b scene.Box) {
				c.triangle(pen, scene.Pt(b.Left+b.Width()/5, b.Centre().Y), 0.4*b.Height(), -1)
				c.triangle(pen, scene.Pt(b.Right-b.Width()/5, b.Centre().Y), 0.4*b.Height(), 1)
			}})
		}
	}
}

// triangle draws a triangle of radius r, which points up if out is -1 and down if out is +1.
func (t *tracks) triangle(pen scene.Pen, at scene.Point, r, out float64) {
	ink := scene.Ink{Fill: t.ink.Ink, Stroke: t.ink.Paper, Width: 1}
	pen.Shape(ink, scene.Pt(at.X, at.Y+out*r), scene.Pt(at.X-0.8*r, at.Y-out*r), scene.Pt(at.X+0.8*r, at.Y-out*r))
}
