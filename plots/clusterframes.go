package plots

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// clusterFrames returns the views of a cluster figure over time: the frames of a build, or those of an animation.
func clusterFrames(r *record.Recording, o Options, lanes []*record.Lane) []scene.View {
	c := newClusterFigure(newFigure(r, o, lanes))
	end := min(o.To, o.Until)
	if o.Build == ByTime {
		return c.buildViews(end)
	}
	return c.animatedViews(end)
}

// stops returns the most important moments of the lanes that come before the end.
func (c *clusterFigure) stops(end record.Time, most int) []diagnosis.Stop {
	f := c.page
	moments := make([][]diagnosis.Moment, len(f.lanes))
	for i, l := range f.lanes {
		moments[i] = f.diagnosis(l).Moments()
	}
	// Moments this close together look alike. A major one still gets its own stop.
	burst := min((end-f.From)/100, record.Time(100*time.Millisecond))
	pace := diagnosis.Pace{From: f.From, To: end - 1, Most: most, Least: diagnosis.Minor, Burst: burst, Exact: true}
	stops := diagnosis.Stops(f.lanes, moments, pace)
	if len(stops) < min(most, gifStops) { // a quiet run is shown by its lesser moments
		pace.Least, pace.Most = diagnosis.Movement, min(most, gifStops)
		stops = diagnosis.Stops(f.lanes, moments, pace)
	}
	return stops
}

// captionOnly leaves each lane the captions of the stops, so that none passes too quickly to be read. At the end,
// the caption is the lane's outcome.
func (c *clusterFigure) captionOnly(stops []diagnosis.Stop, end record.Time) {
	for i := range c.panels {
		p := &c.panels[i]
		var kept []diagnosis.Moment
		for _, stop := range stops {
			caption := stop.Captions[i]
			for _, m := range p.moments {
				if m.At == stop.At && (caption.Text == "" || m.Weight > caption.Weight) {
					caption = m
				}
			}
			if caption.Text != "" {
				kept = append(kept, caption)
			}
		}
		p.moments = kept
	}
	if end == c.page.To {
		c.outcomeFrom = end
	}
}

func (c *clusterFigure) viewAt(t record.Time) scene.View {
	v := c.sceneAt(t).Whole()
	v.Until = t
	return v
}

func (c *clusterFigure) buildViews(end record.Time) []scene.View {
	stops := c.stops(end, maxStops-2)
	c.captionOnly(stops, end)
	times := []record.Time{c.page.From}
	for _, stop := range stops {
		times = append(times, stop.At)
	}
	var views []scene.View
	for _, t := range slices.Compact(append(times, end)) {
		v := c.viewAt(t)
		v.Hold = c.readingTime(t)
		views = append(views, v)
	}
	return views
}

func (c *clusterFigure) animatedViews(end record.Time) []scene.View {
	stops := c.stops(end, clusterStops)
	c.captionOnly(stops, end)
	var views []scene.View
	for _, frame := range c.schedule(stops, end) {
		v := c.viewAt(frame.at)
		v.Hold = motionFrame
		speed := speedLabel(frame.step)
		switch {
		case frame.at == end:
			speed = ""
		case frame.at == c.page.From || slices.ContainsFunc(stops, func(s diagnosis.Stop) bool { return s.At == frame.at }):
			v.Hold, speed = c.readingTime(frame.at), "paused"
		}
		c.drawProgress(v.Scene, frame.at, end, speed)
		views = append(views, v)
	}
	return views
}

// readingTime returns how long to pause at a time, for the longest caption that is new then.
func (c *clusterFigure) readingTime(t record.Time) time.Duration {
	const least, perLetter, most = 1200 * time.Millisecond, 20 * time.Millisecond, 4 * time.Second
	if t >= c.outcomeFrom {
		return most
	}
	letters := 0
	for _, p := range c.panels {
		for _, m := range p.moments {
			if m.At <= t && t-m.At <= record.Time(100*time.Millisecond) {
				letters = max(letters, len(m.Text))
			}
		}
	}
	return min(least+time.Duration(letters)*perLetter, most)
}

// speedLabel says how the animation's speed compares with real time, if a frame covers a step of the run.
func speedLabel(step record.Time) string {
	speed := float64(step) / float64(motionFrame)
	roughly := func(n float64) string {
		unit := math.Pow(10, math.Floor(math.Log10(n)))
		return strconv.FormatFloat(math.Round(n/unit)*unit, 'f', 0, 64)
	}
	switch {
	case speed >= 1.5:
		return roughly(speed) + "× faster"
	case speed > 0 && speed <= 1/1.5:
		return roughly(1/speed) + "× slower"
	default:
		return "real time"
	}
}

// drawProgress draws a bar in the bottom margin that shows how much of the run has passed, and the speed beside it.
func (c *clusterFigure) drawProgress(s *scene.Scene, t, end record.Time, speed string) {
	const labelWidth, thickness = 200, 6
	f, pen := c.page, s.Pen().Named("progress")
	y := s.Height - smallSize
	axis := scene.Axis{From: f.From, To: max(end, f.From+1), Left: margin, Right: s.Width - margin - labelWidth}
	bar := scene.Box{Left: axis.Left, Top: y - thickness/2, Right: axis.Right, Bottom: y + thickness/2}
	pen.Rect(scene.Fill(f.faint(0.15)), bar)
	bar.Right = axis.X(t)
	pen.Rect(scene.Fill(f.ink.Muted), bar)
	pen.Shape(scene.Fill(f.ink.Muted), scene.Circle(scene.Pt(bar.Right, y), 1.5*thickness)...)
	pen.Text(f.plain(smallSize, f.ink.Muted), scene.Pt(s.Width-margin, y), scene.Right, speed)
}
