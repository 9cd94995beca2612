package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/digest"
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// This file is the sequence diagram of an autoscaler: what it measured, what it
// decided, and how the loop beneath it obeyed.

const metricsParty = "metrics"

func (c *chart) isAutoscalers() bool { return c.Loop.CPUTarget > 0 && signal.IsAboutScaling(c.run) }

// writeRescales picks the steps for so many rows, and returns the words for any that do not fit.
func (c *chart) writeRescales(rows int) (rest string) {
	from := c.opening(c.scriptwriter)
	for _, item := range digest.Scaling(c.run, c.Lane) {
		if item.At < from || item.At > c.To {
			continue
		}
		if len(c.script) == rows {
			c.script = c.script[:rows-1]
			return "… and so on"
		}
		s := &step{events: slices.Clone(item.Events), text: item.Text, amiss: item.Amiss, skipped: item.Repeats}
		if slices.Reverse(s.events); s.events == nil { // it is told as of its last event, or is the world's doing
			s.events = []*record.Event{{At: item.At, Actor: record.World}}
		}
		if e := s.first(); e.Type == record.Change && e.Actor != c.Name {
			s.text = e.Actor + " " + s.text
		}
		c.script = append(c.script, s)
	}
	return ""
}

func (c *chart) scalingParties() []string {
	parties := slices.Concat([]string{record.Kubelet}, c.Loop.Alongside[:min(len(c.Loop.Alongside), 2)])
	for _, s := range c.script {
		if e := s.first(); e.Type == record.Change && e.Actor != c.Name && !slices.Contains(parties, e.Actor) {
			parties = slices.Insert(parties, 0, e.Actor)
		}
	}
	return append(parties, apiServer, metricsParty, c.Name)
}

// rescale draws the arrows of a step.
func (c *chart) rescale(s *step, y float64) {
	e := s.first()
	pen, ink := c.Pen().From(e.At).Named(string(e.Type)), scene.Stroke(c.ink.Ink, 3)
	x, takesPart := c.x[e.Actor]
	if e.Actor == c.Name {
		ink = scene.Stroke(c.look(c.Lane).Color, 3.5)
	}
	switch at := scene.Pt(x, y); {
	case s.skipped > 0 || !takesPart:
	case e.Type == record.Change:
		pen.Arrow(ink, at, scene.Pt(c.x[apiServer], y))
	case e.Type == record.Read:
		ink = c.newsInk(false)
		ink.Dash = []float64{2.5, 2}
		pen.Arrow(ink, scene.Pt(c.x[metricsParty], y), at)
	case s.amiss:
		pen.Cross(scene.Stroke(c.ink.Alarm, 6), at, 12)
	default:
		pen.Shape(scene.Fill(ink.Stroke), scene.Circle(at, 8)...)
	}
}
