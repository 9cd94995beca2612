package cluster

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// card is where an entity is in a picture.
type card struct {
	Rect
	id string
	// host is the rectangle of the host that it is on, or its own.
	host      Rect
	resident  resident
	condition record.Condition
	// isRow is set if nothing is beside it, so that arrows can reach it.
	isRow bool
}

// cardShape says what a card has room for, below its title.
type cardShape struct {
	lines int
	gauge bool
}

const cardTitle = 36

func (s cardShape) height() float64 {
	height := cardTitle + float64(s.lines)*(smallSize+3)
	if s.gauge {
		height += lineHeight
	}
	if s.lines > 0 {
		height += 2
	}
	return height
}

// cardShapes returns the shapes for the cards of some entities, from one that fits all their text to the smallest.
func cardShapes(all []resident, width float64) []cardShape {
	const mostLines = 2
	width -= 2 * padding
	var best cardShape
	for _, e := range all {
		if e.kind.Display != all[0].kind.Display {
			continue
		}
		best.gauge = best.gauge || barGauge(e.kind) >= 0
		beside := width - bold(titleSize, Ink).width(e.Name) - padding
		for i := range e.States {
			s := &e.States[i]
			switch state := cmp.Or(s.Short, s.State); {
			case plain(smallSize, Ink).width(state) > width:
				best.lines = mostLines
			case state != "" && (s.Role != "" || plain(smallSize, Ink).width(state) > beside):
				best.lines = max(best.lines, 1)
			}
		}
	}
	shapes := []cardShape{best}
	for best.lines > 0 {
		best.lines--
		shapes = append(shapes, best)
	}
	return append(shapes, cardShape{})
}

// barGauge returns the index of the gauge that a kind's cards show as a bar, or -1.
func barGauge(kind *record.EntityKind) int {
	return slices.IndexFunc(kind.Gauges, func(g record.EntityGauge) bool { return g.Ceiling != "" && !g.Detail })
}

// entityBox returns an entity's box, without any text.
func entityBox(e resident, c record.Condition, parent string, r Rect) Box {
	look := Look{Tone: toneOf(c.Health, Calm), Fill: 0.16, Border: 2, Radius: min(8, r.H/4)}
	switch c.Phase {
	case record.Waiting, record.Starting:
		look.Dashed, look.Fill = true, 0.03
	case record.Stopping:
		look.Tone, look.Fill, look.Border = toneOf(c.Health, Muted), 0.03, 1
	case record.Halted:
		look.Tone = toneOf(c.Health, Muted)
	default:
	}
	if c.Leads || c.Health == record.Critical {
		look.Border = 4
	}
	return Box{
		ID: e.id, Parent: parent, Rect: r, Look: look, Health: c.Health, Phase: c.Phase, Leads: c.Leads,
		Description: describe(e.Name, c.Words()), Target: targetOf(e.Ref),
	}
}

// drawCell adds an entity as a cell of a grid.
func drawCell(m *moment, g grid, e resident, parent string, r, host Rect) {
	c := e.At(m.now).Condition
	b, tone := entityBox(e, c, parent, r), Ink
	if c.Phase == record.Stopping {
		tone = Muted
	}
	if g.form == bare && c.Phase != record.Stopping && !b.Dashed {
		b.Fill = 0.6
	}
	b.Border = min(b.Border, 3)
	g.label(&b, e.Name, tone, toneOf(c.Health, tone), c.Words(), c.Short, firstClause(c.Words()))
	m.add(b)
	m.cards[e.Ref] = card{r, e.id, host, e, c, false}
}

// drawCard adds an entity as a card: its name and role, its state, and a bar.
func drawCard(m *moment, shape cardShape, e resident, parent string, r, host Rect) {
	c := e.At(m.now).Condition
	b := entityBox(e, c, parent, r)
	x, y, width := r.X+padding, r.Y+cardTitle/2+1, r.W-2*padding
	b.Title = bold(titleSize, Ink).line(x, y, width, e.Name)
	used := b.Title.Width() + padding
	style := plain(smallSize, toneOf(c.Health, Ink))
	if shape.lines > 0 {
		b.Lines = style.paragraph(x, r.Y+cardTitle+8, width, shape.lines, c.State, c.Short, firstClause(c.State))
	} else if c.Role == "" {
		style.size = bodySize
		b.Lines = appendText(nil, flushRight(style.optional(x+used, y, width-used, c.State, c.Short, firstClause(c.State)), width-used))
	}
	if shape.gauge {
		addBar(m, &b, e, c)
	}
	m.add(b)
	m.cards[e.Ref] = card{r, e.id, host, e, c, true}

	role := bold(bodySize, b.Tone).optional(0, y, width-used-2*cellInset, c.Role)
	if role.Text == "" {
		return
	}
	badge := Box{ID: e.id + "/role", Parent: e.id, Rect: Rect{W: math.Ceil(role.Width()) + 2*cellInset, Y: y - 13, H: 26}, Title: role, Target: b.Target}
	badge.X = r.right() - cellInset - badge.W
	badge.Title.X = badge.X + cellInset
	if c.Leads {
		badge.Look, badge.Title.Tone = Look{Tone: b.Tone, Fill: 1, Radius: 6}, Paper
	}
	m.add(badge)
}

// gaugeOf returns the value of an entity's gauge and of its ceiling, and whether the gauge applies.
func gaugeOf(m *moment, e resident, c record.Condition, index int) (value, ceiling float64, applies bool) {
	if index < 0 {
		return 0, 0, false
	}
	g := e.kind.Gauges[index]
	if i := e.kind.GaugeIndex(g.Ceiling); i >= 0 {
		ceiling = e.Gauges[i].AsOf(m.now).Value
	}
	return e.Gauges[index].AsOf(m.now).Value, ceiling, (g.Role == "" || g.Role == c.Role) && (g.Ceiling == "" || ceiling > 0)
}

func addBar(m *moment, b *Box, e resident, c record.Condition) {
	const high, full = 0.8, 0.95
	index := barGauge(e.kind)
	value, ceiling, applies := gaugeOf(m, e, c, index)
	if !applies {
		return
	}
	g, fraction := e.kind.Gauges[index], math.Round(100*min(max(value/ceiling, 0), 1))/100
	tone := Calm
	if fraction >= full {
		tone = Alarm
	} else if fraction >= high {
		tone = Notice
	}
	x, y, width := b.X+padding, b.bottom()-lineHeight/2-4, b.W-2*padding
	style, text := plain(smallSize, Ink), g.Name+" "+percentage(fraction)
	room := math.Ceil(style.width(g.Name + " 100%"))
	whole := text + " of " + format(ceiling, g.Unit)
	if longer := room + style.width(" of 88.8Gi"); longer < width*0.7 {
		room, text = math.Ceil(longer), whole
	}
	room = min(room, math.Floor(width*0.7))
	b.Lines = appendText(b.Lines, style.line(x, y, room, text))
	b.Gauges = []Gauge{{Rect: Rect{x + room + cellInset, y - 6, width - room - cellInset, 12}, Fraction: fraction, Tone: tone}}
	b.Description += "; " + whole
}
