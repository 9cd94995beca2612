package tui

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// spanSections gives a row to each topic of spans that is not already an entity's or a signal's.
func spanSections(t *runIndex) (sections []section) {
	var topics []string
	for _, s := range loopSignals(t.Recording) {
		topics = append(topics, s.Title())
	}
	for _, k := range t.lanes {
		for _, span := range k.spans {
			if slices.Contains(topics, span.Topic) {
				continue
			}
			topics = append(topics, span.Topic)
			if !slices.ContainsFunc(k.Entities, func(e record.Entity) bool { return e.Name == span.Topic }) {
				render := func(c column, rows int) []cell { return c.spansOn(span.Topic, rows) }
				sections = append(sections, blockOf(essential, span.Topic, render, rowRequest{rank: spare, rows: 1, mostWidth: wideLaneWidth}))
			}
		}
	}
	return sections
}

// spanOn returns the first active span on a topic, or nil.
func (c column) spanOn(topic string) *record.Span {
	if i := slices.IndexFunc(c.inForce, func(s *record.Span) bool { return s.Topic == topic }); i >= 0 {
		return c.inForce[i]
	}
	return nil
}

func (c column) lasted(s *record.Span) string { return (min(c.Now, c.End) - s.From).String() }

// spansOn shows all the active spans on a topic, in the given number of rows.
func (c column) spansOn(topic string, rows int) (cells []cell) {
	for _, s := range c.inForce {
		if s.Topic == topic {
			cells = append(cells, newCell(healthStyle(s.Health), cmp.Or(s.Text, s.Name), cmp.Or(s.Short, s.Name)))
		}
	}
	if cells == nil {
		return []cell{newCell(term.Dim, "normal")}
	}
	all := joined(cells)
	lines := term.Wrap(all.wordings[0], c.width)
	if len(lines) > rows {
		return []cell{all}
	}
	cells = nil
	for _, line := range lines {
		cells = append(cells, newCell(all.style, line))
	}
	return cells
}

// troubleSections has a row for the entities that are shown only while they are unhealthy, and for
// the unhealthy links of healthy entities, if the run has any.
func troubleSections(t *runIndex) []section {
	if !t.any((*laneIndex).hasTrouble) {
		return nil
	}
	return []section{rowOf(optional, "unhealthy", column.unhealthy)}
}

func (k *laneIndex) hasTrouble() bool {
	for i := range k.Entities {
		e := &k.Entities[i]
		if k.EntityKind(e.Kind).Display == record.WhenUnhealthy && slices.ContainsFunc(e.States, func(s record.EntityState) bool { return s.Health != record.Healthy }) {
			return true
		}
	}
	for i := range k.Links {
		for _, s := range k.Links[i].States {
			if s.Health == record.Healthy {
				continue
			}
			if from := k.Entity(k.Links[i].From); from == nil || from.At(s.Instant).Health == record.Healthy {
				return true
			}
		}
	}
	return false
}

func (c column) unhealthy() cell {
	var cells []cell
	troubled := map[record.Ref]bool{}
	for _, e := range c.entities {
		troubled[e.Entity.Ref] = e.Health != record.Healthy
		if e.Health != record.Healthy && e.Kind.Display == record.WhenUnhealthy {
			cells = append(cells, newCell(healthStyle(e.Health), e.Name+": "+e.Words(), e.Name+" "+cmp.Or(e.Short, e.State, e.Role)))
		}
	}
	for _, link := range c.LinksAt(c.instant()) {
		if link.Health != record.Healthy && !troubled[link.From] {
			cells = append(cells, newCell(healthStyle(link.Health), link.From.Name+" "+link.Label+" "+link.To.Name, link.From.Name+" → "+link.To.Name))
		}
	}
	if cells == nil {
		return newCell(term.Dim, "nothing")
	}
	return joined(cells)
}
