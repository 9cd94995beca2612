package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// troubleName is the legend's label for an entity that is not healthy.
const troubleName = "unhealthy"

// entityName returns the label of an entity's row. Kinds that share rows may have entities with the same name, so
// their labels include the kind.
func entityName(l *record.Lane, e *record.Entity) string {
	shared := func(k record.EntityKind) bool {
		return k.Display == record.AsMarks && k.Name != e.Kind && k.Order == l.EntityKind(e.Kind).Order
	}
	if l.EntityKind(e.Kind).Display == record.AsMarks && slices.ContainsFunc(l.EntityKinds, shared) {
		return e.Kind + " " + e.Name
	}
	return e.Name
}

func isEverUnhealthy(e *record.Entity) bool {
	return slices.ContainsFunc(e.States, func(s record.EntityState) bool { return s.Health != record.Healthy })
}

// periods returns an entity's periods in the time range shown, or nil if the entity does not exist in that range.
func (c *laneTracks) periods(e *record.Entity) []record.EntityPeriod {
	periods := slices.DeleteFunc(e.Periods(c.lane.EntitiesEnd()), func(s record.EntityPeriod) bool { return !c.shows(s.From, s.To) })
	if !slices.ContainsFunc(periods, func(s record.EntityPeriod) bool { return s.Phase != record.Absent }) {
		return nil
	}
	return periods
}

// entityTracks returns the tracks of the lane's entities, in the order of their kinds, and the tracks of its spans.
func (c *laneTracks) entityTracks(most int) []track {
	var single, several, troubled []track
	var counted []*record.EntityKind
	taken := map[string]bool{}
	for _, kind := range c.run.EntityKinds() {
		kind = cmp.Or(c.lane.EntityKind(kind.Name), kind)
		if kind.Display == record.AsMarks {
			counted = append(counted, kind)
			continue
		}
		everyone := slices.DeleteFunc(c.lane.EntitiesOf(kind.Name), func(e *record.Entity) bool {
			// The controller's processes are shown in the row of its reconciles.
			hidden := kind.Display == record.WhenUnhealthy && (taken[e.Name] || c.lane.Owns(e.Name) || !isEverUnhealthy(e))
			return hidden || c.periods(e) == nil
		})
		shown := keep(everyone, most, everLeads, isEverUnhealthy)
		for _, e := range everyone {
			taken[e.Name] = true
		}
		for _, e := range shown {
			switch {
			case kind.Display == record.WhenUnhealthy:
				troubled = append(troubled, track{28, 44, priorityLow, func(b scene.Box) { c.drawEntity(e, b) }})
			case slices.ContainsFunc(everyone, hasRole) || len(everyone) > 1:
				several = append(several, track{2, 14, priorityHigh, func(scene.Box) {}}, track{28, 84, priorityHigh, func(b scene.Box) { c.drawEntity(e, b) }})
				several = append(several, c.gaugeTracks(kind, e)...)
			default:
				wanted := priorityMedium
				if len(c.spansOn(e.Name)) > 0 {
					wanted = priorityHigh
				}
				single = append(append(single, c.breakdownTracks(e.Name)...), track{28, 52, wanted, func(b scene.Box) { c.drawEntity(e, b) }})
				single = append(single, c.gaugeTracks(kind, e)...)
			}
		}
		if kind.Display == record.AsRows {
			several = append(several, c.leftOut(len(everyone)-len(shown), kind.Noun)...)
		}
	}
	// Rows with roles already show the effect of any other entity's trouble.
	const mostTroubled = 3
	if len(several) > 0 {
		troubled = nil
	}
	return slices.Concat(single, c.topicTracks(taken), troubled[:min(len(troubled), mostTroubled)], several, c.lifetimeTracks(counted))
}

func hasRole(e *record.Entity) bool {
	return slices.ContainsFunc(e.States, func(s record.EntityState) bool { return s.Role != "" })
}

func everLeads(e *record.Entity) bool {
	return slices.ContainsFunc(e.States, func(s record.EntityState) bool { return s.Leads })
}

// roleInk returns the ink for an entity's condition, and the style of the text on it. Conditions differ in lightness
// and outline as well as in hue.
func (c *laneTracks) roleInk(s record.Condition) (scene.Ink, scene.Style) {
	plain := c.plain(0, c.ink.Ink)
	switch {
	case s.Phase == record.Absent:
		return scene.Stroke(c.ink.Muted, 2, 4, 3), c.plain(0, c.ink.Muted)
	case s.Role == "" && s.Health == record.Healthy:
		return scene.Ink{Fill: c.faint(0.07), Stroke: c.faint(0.3), Width: 1}, c.plain(0, c.ink.Muted)
	case s.Role == "":
		return scene.Ink{Fill: c.ink.Tint(c.healthColor(s.Health), 0.25), Stroke: c.healthColor(s.Health), Width: 1.5}, plain
	case s.Phase == record.Halted || s.Phase == record.Stopping:
		return scene.Fill(c.faint(0.8)), c.plain(0, c.ink.Paper)
	case s.Phase != record.Running:
		return scene.Ink{Fill: c.ink.Tint(c.ink.Calm, 0.06), Stroke: c.ink.Calm, Width: 2, Dash: []float64{3, 2}}, plain
	case s.Leads && s.Role != c.leadingRole(s):
		return scene.Ink{Fill: c.ink.Tint(c.ink.Notice, 0.45), Stroke: c.ink.Notice, Width: 2}, c.bold(0, c.ink.Ink)
	case s.Leads:
		return scene.Fill(c.ink.Calm), c.bold(0, c.ink.Paper)
	default:
		return scene.Fill(c.ink.Tint(c.ink.Calm, 0.27)), plain
	}
}

// leadingRole returns the role of the figure's first leader. A leader with any other role is drawn differently.
func (c *laneTracks) leadingRole(s record.Condition) string {
	if c.leader == "" {
		c.leader = s.Role
		for _, e := range c.lane.EntitiesAt(record.EndOf(0)) {
			if e.Leads && e.Role != "" {
				c.leader = e.Role
			}
		}
	}
	return c.leader
}

// joined merges consecutive periods whose conditions are alike.
func joined(periods []record.EntityPeriod, alike func(a, b record.Condition) bool) []record.EntityPeriod {
	var runs []record.EntityPeriod
	for _, s := range periods {
		if last := len(runs) - 1; last >= 0 && alike(runs[last].Condition, s.Condition) {
			runs[last].To = s.To
		} else {
			runs = append(runs, s)
		}
	}
	return runs
}

// drawEntity draws an entity's periods, each with as much text as fits, and the spans that belong to the entity or
// affect it.
func (c *laneTracks) drawEntity(e *record.Entity, row scene.Box) {
	b, periods, spans := inset(row), c.periods(e), c.spansOn(e.Name)
	name := c.textIn(row)
	if hasRole(e) {
		name.Bold = true
	} else {
		name.Color = c.ink.Muted
	}
	c.rowName(c.pen.From(periods[0].From), name, b.Centre().Y, e.Name)
	for _, s := range joined(periods, func(a, b record.Condition) bool {
		return a.Role == b.Role && a.Phase == b.Phase && (a.Role != "" || a.Health == b.Health && a.State == b.State)
	}) {
		ink, _ := c.roleInk(s.Condition)
		bar := c.bar(e.Name+" "+cmp.Or(s.Role, s.State, string(s.Phase)), ink, s.Stretch, b)
		if s.Role != "" {
			c.legend.add(legendEntry{name: s.Role, ink: ink, area: bar.Width() * bar.Height()})
		}
	}
	words := b
	for _, s := range c.visibleSpans(c.lane) {
		if s.Obstacle && hasRole(e) && s.AppliesTo(e) { // hatch only the bottom of the bar, so that the role stays visible
			words.Bottom = b.Bottom - 0.24*b.Height()
			bottomY := c.bar(e.Name+" "+s.Name, scene.Fill(c.ink.Paper), within(c.lane, s.From, s.To), scene.Box{Top: words.Bottom, Bottom: b.Bottom})
			c.hatch(c.pen.From(s.From).As(scene.Backdrop).Along(c.axis), bottomY, 1)
			c.legend.add(c.hatchLegendEntry(s.Name))
		}
	}
	for _, s := range joined(periods, func(a, b record.Condition) bool {
		return a.Health.Rank() > 0 == (b.Health.Rank() > 0) && a.Role == b.Role
	}) {
		if width := c.axis.X(s.To) - c.axis.X(s.From); s.Health != record.Healthy && s.Role != "" { // the outline of a brief problem must not cover its neighbours
			c.bar(e.Name+" "+troubleName, scene.Stroke(c.ink.Alarm, max(min(b.Height()/9, width/4, 6), 1.5)), s.Stretch, b)
			c.legend.add(legendEntry{name: troubleName, ink: scene.Stroke(c.ink.Alarm, 4)})
		}
	}
	c.drawSpanBars(spans, row)
	c.labelPeriods(e.Name, slices.DeleteFunc(periods, func(s record.EntityPeriod) bool {
		return slices.ContainsFunc(spans, func(over record.Span) bool { return over.From < s.To && s.From < over.To })
	}), words)
}

// labelPeriods labels an entity's periods. Each text appears once for each role; otherwise a crash loop would fill the
// row with text.
func (c *laneTracks) labelPeriods(name string, periods []record.EntityPeriod, b scene.Box) {
	periods = joined(periods, func(a, b record.Condition) bool {
		return a.Role != "" && a.Words() == b.Words() && a.Health == b.Health
	})
	var shown []string
	for i, s := range periods {
		if i > 0 && periods[i-1].Role != s.Role {
			shown = nil
		}
		texts := []string{s.Words()}
		if s.Health != record.Healthy || s.Role == "" { // the colour shows the role, but only the text shows the problem
			texts = append(texts, s.State, s.Short)
		}
		if s.Phase == record.Absent {
			texts = append(texts, "gone")
		}
		if shown == nil {
			texts = append(texts, s.Role)
		}
		_, st := c.roleInk(s.Condition)
		st.Size = min(bodySize, 0.9*b.Height())
		if s.Role == "" {
			st.Size = min(st.Size, smallSize)
		}
		texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
		bar := band(c.axis, s.Stretch, b.Top, b.Bottom)
		isNew := !slices.Contains(shown, s.Words()) || s.Role == "" && bar.Width() > (c.axis.Right-c.axis.Left)/5
		if !isNew {
			continue
		}
		placed := c.labelBar(name, st, bar, texts...)
		if placed {
			shown = append(shown, s.Words())
		}
	}
}
