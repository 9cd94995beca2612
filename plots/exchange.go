package plots

import (
	"maps"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// The sequence diagram of a database has Kubernetes to the left of the
// controller, and Postgres to its right.

// The parties of a database's diagram that are not actors of the Recording.
const (
	collector = "collector"
	// postgres stands for all the instances when they are too many for a lifeline each.
	postgres = "Postgres"
)

// storySize is that of the words of a database's steps.
const storySize = 28

// writeStory picks the steps for so many rows but the last, and returns the
// words for that one. The room for words depends on who takes part, so it picks twice.
func (c *chart) writeStory(rows int) (rest string) {
	beats := c.beats(c.scriptwriter)
	c.script, _ = story(beats, rows-1, func(text string) []string { return []string{text} })
	width := c.room.Right - c.lastLifeline(len(c.databaseParties())) - textGap
	var omitted int
	c.script, omitted = story(beats, rows-1, func(text string) []string {
		if st := c.bold(storySize-2, c.ink.Ink); st.Measure(text) <= width {
			return []string{text}
		}
		lines, _ := c.bold(storySize, c.ink.Ink).Wrap(text, width, 2)
		return lines
	})
	if omitted == 0 {
		return ""
	}
	return "… and " + record.Plural(omitted, "other step") + ", not shown"
}

// databaseParties returns those that take part, from left to right.
func (c *chart) databaseParties() []string {
	const mostInstances = 4
	takesPart := map[string]bool{apiServer: true, c.Name: true}
	var others []string
	for _, s := range c.script {
		switch e := s.first(); e.Type {
		case record.Change:
			takesPart[record.User] = true
		case record.Plant, record.Action, record.Breach, record.Alerted:
		default:
			if takesPart[c.source(e)] = true; e.Actor != c.Name && !slices.Contains(others, e.Actor) {
				others = append(others, e.Actor)
			}
		}
	}
	parties := slices.DeleteFunc([]string{record.User, apiServer, cache, collector, c.Name}, func(party string) bool { return !takesPart[party] })
	if parties = append(parties, others...); takesPart[record.Provider] {
		parties = append(parties, record.Provider)
	}
	instances := c.instancesOf(c.Lane)
	if len(instances) > mostInstances {
		return append(parties, postgres)
	}
	for _, in := range instances {
		parties = append(parties, in.name)
	}
	return parties
}

// source returns the party at the other end of a controller's event.
func (c *chart) source(e *record.Event) string {
	switch {
	case e.Kind == record.Cloud:
		return record.Provider
	case e.Kind == record.Postgres:
		return c.instanceParty(e.Name)
	case e.Reason == record.FromCollector || (e.Type == record.Deliver || e.Type == record.Drop) && e.Version == 0:
		return collector
	case e.Reason == record.Commanded:
		return record.User
	case e.Type == record.Deliver || e.Type == record.Drop:
		return cache
	default:
		return apiServer
	}
}

func (c *chart) instanceParty(name string) string {
	if _, shared := c.x[postgres]; shared {
		return postgres
	}
	return name
}

// exchange draws the arrow, or the dot, of a step in a database's story.
func (c *chart) exchange(s *step, y float64) {
	e := s.first()
	pen, actor := c.Pen().From(e.At).Named(string(e.Type)), scene.Pt(c.x[e.Actor], y)
	x, known := c.x[c.source(e)]
	other := scene.Pt(x, y)
	switch {
	case s.runsOn:
	case e.Type == record.Change || e.Type == record.Crash || e.Type == record.Start || e.Type == record.Done,
		e.Type == record.Pause || e.Type == record.Resume || e.Type == record.Elect:
		c.act(s, y)
	case e.Type == record.Plant:
		if x, ok := c.x[c.instanceParty(e.Name)]; ok && e.Name != "" {
			ink := scene.Ink{Fill: c.ink.Ink, Stroke: c.ink.Paper, Width: 2}
			if s.amiss {
				ink.Fill = c.ink.Alarm
			}
			pen.Shape(ink, scene.Circle(scene.Pt(x, y), 10)...)
		}
	case e.Type == record.Action || e.Type == record.Breach || e.Type == record.Alerted || !known:
	case e.Type == record.Drop:
		c.crossOut(pen, other, actor)
	case e.Type == record.Deliver:
		pen.Arrow(c.newsInk(s.amiss), other, actor)
	case e.Type == record.Read:
		pen.Arrow(scene.Stroke(c.ink.Muted, 2.5, 2.5, 2), other, actor)
	case s.amiss && !c.landed(e):
		pen.Line(c.newsInk(true), actor, other)
		pen.Named("refused").Cross(scene.Stroke(c.ink.Alarm, 5), other, 9)
	default:
		for _, call := range s.events {
			pen.Arrow(scene.Stroke(c.look(c.Lane).Color, 3.5), actor, scene.Pt(c.x[c.source(call)], y))
		}
	}
}

// landed reports whether a call took effect, though its caller was told otherwise.
func (c *chart) landed(call *record.Event) bool {
	reply := c.replies[call.ID]
	return reply != nil && reply.Reason == record.ReplyLost
}

// reigns thickens an instance's lifeline while it is primary, so that two
// primaries at once are two bars side by side. It says so at a y below them.
func (c *chart) reigns(keyY float64) {
	const half = 8
	ink, drawn := scene.Fill(c.ink.Calm), false
	draw := func(from, asAt record.Time, top, bottom float64) {
		for _, in := range c.Database.At(asAt, record.ID(len(c.Events))) {
			if x, ok := c.x[in.Name]; ok && in.Role == record.Primary {
				c.Pen().From(from).As(scene.Guide).Named(in.Name+" primary").Rect(ink, scene.Box{Left: x - half, Top: top - 0.5, Right: x + half, Bottom: bottom + 0.5})
				drawn = true
			}
		}
	}
	for i, s := range c.script {
		at, before := s.first().At, max(s.first().At-1, 0)
		if i > 0 && c.script[i-1].first().At == at {
			before = at
		}
		draw(at, before, c.y(i)-c.row/2, c.y(i))
		draw(at, at, c.y(i), c.y(i)+c.row/2)
	}
	if drawn {
		st := c.plain(smallSize, c.ink.Muted)
		label := c.Pen().Named("key").Text(st, scene.Pt(slices.Max(slices.Collect(maps.Values(c.x)))+half, keyY), scene.Right, string(record.Primary))
		c.Pen().Rect(ink, scene.Box{Left: label.Left - 10 - 2*half, Top: label.Top, Right: label.Left - 10, Bottom: label.Bottom})
	}
}
