package plots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// The sequence diagram of a controller that calls the cloud has its status to the left
// and the cloud to the right, so that what lands on only one side stands out.

func (c *chart) isClouds() bool {
	return c.Loop.Actuator == record.CloudActuator && leftToTell(c.Lane) == ""
}

func (c *chart) cloudParties() []string {
	return []string{record.User, apiServer, c.Name, record.Provider}
}

// writeCloud picks the steps for so many rows, and returns the words for the last if
// some do not fit. What recurs to no effect is one step, with a count.
func (c *chart) writeCloud(rows int) (rest string) {
	effects, times := map[record.ID]*record.Event{}, map[string]int{}
	for i := range c.Events {
		if e := &c.Events[i]; e.Type == record.Plant && e.Kind == record.Cloud && effects[e.Cause] == nil {
			effects[e.Cause] = e
		}
	}
	for i := range c.Events {
		e := &c.Events[i]
		if s := c.cloudStep(e, effects[e.ID]); s != nil && e.At >= c.From && e.At <= c.To {
			if times[s.text]++; times[s.text] == 1 {
				c.script = append(c.script, s)
			}
		}
	}
	for _, s := range c.script {
		if n := times[s.text]; n > 1 {
			s.text += fmt.Sprintf(" (×%d)", n)
		}
	}
	if len(c.script) > rows {
		c.script = slices.DeleteFunc(c.script, func(s *step) bool { return !s.vital })
	}
	if len(c.script) <= rows {
		return ""
	}
	omitted := len(c.script) - rows + 1
	c.script = c.script[:rows-1]
	return "… and " + record.Plural(omitted, "more step")
}

// cloudStep returns the row for an event, or nil. A call's effect is what it did in the cloud.
func (c *chart) cloudStep(e, effect *record.Event) *step {
	s := &step{events: []*record.Event{e}, vital: true, amiss: e.Amiss(), text: strings.TrimSpace(c.Describe(e))}
	switch own := c.Owns(e.Actor); {
	case e.Type == record.Breach:
		s.amiss, s.text = true, e.Text
	case e.Type == record.Action && e.Name != "set" && e.Name != "crashController" && e.Name != "deleteCluster": // the next event tells those
	case e.Type == record.Change && e.Kind == record.SpecKind && e.Actor == record.User:
		s.text = c.describeChange(e)
	case !own:
		return nil
	case e.Type == record.Change && e.Kind == record.SpecKind:
		if strings.Contains(e.Text, "status says") && !strings.Contains(e.Text, "says the ") { // a condition, and no checkpoint
			return nil
		}
		s.vital, s.text = e.Verb == record.Deleted, strings.TrimPrefix(s.text, e.Name+": ")
	case e.Type == record.Call && e.Kind == record.Cloud:
		failure := c.failure(e)
		if s.amiss, s.text = failure != "", describeCloudCall(e, effect, failure); !e.IsWrite() && !s.amiss {
			return nil
		}
	case e.Type == record.Read && e.Reason == record.FromCloud && e.Verb == "list":
		s.vital, s.text = s.amiss, e.Text
	case e.Type == record.Lose && e.Verb == record.Deleted, e.Type == record.Crash, e.Type == record.Remark:
	default:
		return nil
	}
	return s
}

func describeCloudCall(call, effect *record.Event, failure string) string {
	request, _, _ := strings.Cut(call.Text, ",")
	switch {
	case effect == nil && failure == "":
		return "asks to " + request
	case effect == nil:
		return "tries to " + request + ": " + failure
	}
	text := effect.Name + " " + effect.Text
	if effect.Reason == record.Replayed {
		text = "repeats its token, and is told " + effect.Name
	}
	if failure != "" {
		text += ", but it is told " + failure
	}
	return text
}

// callCloud draws the arrow, or the mark, of such a step.
func (c *chart) callCloud(s *step, y float64) {
	e := s.first()
	pen, ink := c.Pen().From(e.At).Named(string(e.Type)), scene.Stroke(c.look(c.Lane).Color, 3.5)
	server, controller, cloud := scene.Pt(c.x[apiServer], y), scene.Pt(c.x[c.Name], y), scene.Pt(c.x[record.Provider], y)
	switch {
	case e.Actor == record.World:
	case e.Actor == record.User:
		pen.Arrow(scene.Stroke(c.ink.Ink, 3), scene.Pt(c.x[record.User], y), server)
	case e.Type == record.Change:
		pen.Arrow(ink, controller, server)
	case e.Type == record.Call && s.amiss && !c.landed(e):
		pen.Line(c.newsInk(true), controller, cloud)
		pen.Named("refused").Cross(scene.Stroke(c.ink.Alarm, 5), cloud, 9)
	case e.Type == record.Call:
		pen.Arrow(ink, controller, cloud)
	case e.Type == record.Read:
		pen.Arrow(c.newsInk(s.amiss), cloud, controller)
	case e.Type == record.Lose:
		c.crossOut(pen, server, controller)
	case e.Type == record.Crash:
		pen.Cross(scene.Stroke(c.ink.Alarm, 6), controller, 12)
	default:
		pen.Shape(scene.Fill(c.ink.Ink), scene.Circle(controller, 8)...)
	}
}
