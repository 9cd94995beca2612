package cluster

import (
	"cmp"
	"slices"
	"sort"

	"github.com/loopsim/loopsim/sim/record"
)

// group is the entities of one kind that are on no host. A few are a stack of cards, and more are a grid in a panel.
type group struct {
	kind     *record.EntityKind
	id       string
	stays    schedule[resident]
	layouts  []groupLayout
	layout   groupLayout
	area     Rect
	width    float64
	hasPanel bool
	// isTray marks the group of the entities that wait for a host. It is shown only while it has some.
	isTray bool
}

// groupLayout is a grid of cells or, if cards is set, of cards.
type groupLayout struct {
	grid
	cards *cardShape
}

// viaGap is the room for the arrow from a card to the one that its links pass through.
const viaGap = 20

// staysOf returns the periods for which an entity exists with one parent.
func staysOf(e resident) (stays []stay[resident], parents []record.Ref) {
	open := false
	for i := range e.States {
		s := &e.States[i]
		if open && (s.Phase == record.Absent || s.Parent != parents[len(parents)-1]) {
			stays[len(stays)-1].to, open = s.Instant, false
		}
		if !open && s.Phase != record.Absent {
			stays, parents, open = append(stays, stay[resident]{from: s.Instant, to: forever, name: e.Name, item: e}), append(parents, s.Parent), true
		}
	}
	return stays, parents
}

func textWidthsOf(all []resident) (text textWidths) {
	for _, e := range all {
		for i := range e.States {
			s := &e.States[i]
			text.include(e.Name, cmp.Or(s.Short, s.Words()))
		}
	}
	return text
}

func newGroup(p *plantColumn, kind *record.EntityKind, all []resident) *group {
	const mostCards = 3
	g := &group{kind: kind, id: "kind/" + kind.Name, width: p.frame.plant.W}
	var stays []stay[resident]
	for _, e := range all {
		own, _ := staysOf(e)
		stays = append(stays, own...)
	}
	slots := assignSlots(stays)
	g.stays = newSchedule(stays)
	if !p.links.linked[kind.Name] && (kind.Display == record.AsMarks || slots == 0 || slots > mostCards) {
		g.hasPanel = true
		for _, cells := range grids(slots, g.width-2*padding, textWidthsOf(all)) {
			g.layouts = append(g.layouts, groupLayout{grid: cells})
		}
		return g
	}
	g.width -= p.links.channel
	cards := grid{columns: 1, cells: min(slots, mostCells), w: g.width, overflows: slots > mostCells}
	for _, shape := range cardShapes(all, g.width) {
		cards.h = shape.height()
		g.layouts = append(g.layouts, groupLayout{cards, &shape})
	}
	for cards.cells > 1 {
		cards.cells, cards.overflows = cards.cells-1, true
		g.layouts = append(g.layouts, groupLayout{cards, &cardShape{}})
	}
	return g
}

// newTray returns the group of the entities that are on no host, which takes at most two rows.
func newTray(p *plantColumn, hostKind string, stays []stay[resident]) *group {
	g := &group{kind: &record.EntityKind{Name: "on no " + hostKind}, id: "unplaced", width: p.frame.plant.W - p.links.channel, hasPanel: true, isTray: true}
	var text textWidths
	for _, s := range stays {
		text.include(s.name, "")
	}
	all := grids(assignSlots(stays), g.width-2*padding, text)
	for i, cells := range all {
		if cells.rows() <= 2 || i == len(all)-1 {
			g.layouts = append(g.layouts, groupLayout{grid: cells})
		}
	}
	g.stays = newSchedule(stays)
	return g
}

// occupants returns what is in each slot at an instant, in order, and how many of them are in the first few cells.
// Entities of one name share a slot, which shows the one whose kind is first in order.
func occupants(stays *schedule[resident], now record.Instant, cells int) (present []*stay[resident], shown int) {
	present = stays.at(now)
	slices.SortStableFunc(present, func(a, b *stay[resident]) int {
		return cmp.Or(cmp.Compare(a.slot, b.slot), cmp.Compare(a.item.kind.Order, b.item.kind.Order))
	})
	present = slices.CompactFunc(present, func(a, b *stay[resident]) bool { return a.slot == b.slot })
	return present, sort.Search(len(present), func(i int) bool { return present[i].slot >= cells })
}

func (g *group) heading() float64 {
	if g.isTray {
		return hostHeading
	}
	return panelHeading
}

func (g *group) heights() (heights []float64) {
	extra := 0.0
	if g.hasPanel {
		extra = g.heading() + padding
	} else if g.kind.Via != "" {
		extra = viaGap
	}
	for _, layout := range g.layouts {
		heights = append(heights, layout.height()+extra)
	}
	return heights
}

func (g *group) place(layout int, r Rect) {
	r.W = g.width
	g.layout, g.area = g.layouts[layout], r
}

func (g *group) draw(m *moment) {
	r, origin, width := g.area, Point{g.area.X, g.area.Y}, g.area.W
	present, shown := occupants(&g.stays, m.now, g.layout.cells)
	if g.isTray && len(present) == 0 {
		return
	}
	panel := Box{ID: g.id, Rect: r}
	if g.hasPanel {
		origin, width = Point{r.X + padding, r.Y + g.heading()}, r.W-2*padding
		count := record.Count(len(present), g.kind.Noun)
		title := cmp.Or(g.kind.Peer, count)
		panel.Look, panel.Title, panel.Description = panelLook(record.Healthy), bold(titleSize, Ink).line(origin.X, r.Y+19, width, title), title
		if used := panel.Title.Width() + padding; g.kind.Peer != "" && g.kind.Noun != "" {
			panel.Lines = appendText(nil, flushRight(plain(bodySize, Muted).optional(origin.X+used, r.Y+19, width-used, count), width-used))
		}
	}
	if g.isTray {
		panel.Look, panel.Description = Look{Tone: Muted, Border: 1.5, Dashed: true, Radius: 10}, g.kind.Name
		panel.Title = plain(smallSize, Muted).line(origin.X, r.Y+14, width, g.kind.Name)
	}
	panel.Lines = appendText(panel.Lines, g.layout.more(origin, width, len(present)-shown, Muted))
	m.add(panel)
	for _, s := range present[:shown] {
		cell := g.layout.cell(origin, s.slot)
		if g.layout.cards != nil {
			drawCard(m, *g.layout.cards, s.item, g.id, cell, cell)
		} else {
			drawCell(m, g.layout.grid, s.item, g.id, cell, cell)
		}
	}
}
