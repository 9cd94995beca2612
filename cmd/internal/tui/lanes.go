package tui

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// column is the state of one lane at the cursor, for drawing the lane's column.
type column struct {
	*laneIndex
	*replay.State
	run   *record.Recording
	width int
	// entities are the entities that exist, inForce the active spans, and stale the objects that are out of date in the
	// cache.
	entities []record.Snapshot
	inForce  []*record.Span
	stale    []replay.Discrepancy
}

func newColumn(r *record.Recording, k *laneIndex, s *replay.State, width int) column {
	c := column{laneIndex: k, State: s, run: r, width: width, entities: k.EntitiesIn(s)}
	for i := 0; i < len(k.spans) && k.spans[i].From <= s.Now; i++ {
		if k.spans[i].Holds(c.instant()) {
			c.inForce = append(c.inForce, &k.spans[i])
		}
	}
	if k.Loop.Cached {
		c.stale = s.Discrepancies(r, k.Lane)
	}
	return c
}

func (c column) instant() record.Instant {
	return record.Instant{At: min(c.Now, c.End), After: record.ID(c.Position)}
}

// cell is the content of one row of a column. The longest wording that fits is shown.
type cell struct {
	style    term.Style
	wordings []string
}

func newCell(style term.Style, wordings ...string) cell { return cell{style, wordings} }

func (c cell) within(width int) string {
	for _, w := range c.wordings {
		if term.Width(w) <= width {
			return w
		}
	}
	return strings.Join(c.wordings[max(len(c.wordings)-1, 0):], "")
}

// band is a group of rows that show the same fact for every lane.
type band struct {
	label string
	rows  int
	cells func(c column, rows int) []cell
}

func single(label string, render func(column) cell) band { return band{label, 1, singleCell(render)} }

// singleCell adapts a function that returns a single cell.
func singleCell(render func(column) cell) func(column, int) []cell {
	return func(c column, _ int) []cell { return []cell{render(c)} }
}

func heightOf(bands []band) (rows int) {
	for _, b := range bands {
		rows += b.rows
	}
	return rows
}

func (m *model) drawLanes(l layout, states []replay.State) []string {
	columns := make([]column, len(states))
	for i := range states {
		columns[i] = newColumn(m.Recording, m.lanes[m.scroll+i], &states[i], l.laneWidth-1)
	}
	lines := []string{m.laneNames(l, states).String()}
	for _, b := range l.bands(columns) {
		rows := make([]*row, b.rows)
		for y := range rows {
			rows[y] = newRow(m.width).add(term.Dim, pick(y == 0, term.Shorten(term.Clean(b.label), gutter-1), "")).to(gutter)
		}
		for i, c := range columns {
			cells := append(b.cells(c, b.rows), make([]cell, b.rows)...)
			for y, r := range rows {
				r.within(gutter+(i+1)*l.laneWidth-1, func() { r.add(cells[y].style, cells[y].within(c.width)) })
				r.add(term.Plain, " ")
			}
		}
		for _, r := range rows {
			lines = append(lines, r.String())
		}
	}
	return lines
}

func (m *model) laneNames(l layout, states []replay.State) *row {
	r := newRow(m.width)
	if l.lanes < len(m.lanes) {
		r.add(term.Accent, pick(m.scroll > 0, "‹", " ")).add(term.Dim, fmt.Sprintf("%d of %d", m.lane+1, len(m.lanes)))
		r.add(term.Accent, pick(m.scroll+l.lanes < len(m.lanes), "›", ""))
	}
	r.to(gutter - 1)
	for i := range states {
		k, chosen := m.lanes[m.scroll+i], m.scroll+i == m.lane
		r.within(gutter-1+(i+1)*l.laneWidth, func() {
			verdict := k.verdictAt(states[i].Now, states[i].Position)
			mark := pick(verdict == "", "", " "+verdict.Mark())
			r.add(term.Accent, pick(chosen, "▸", " "))
			own := pick(k.IsFleet(), "", k.copyOf(states[i].Actor)) // the process that the rows are about
			r.add(pick(chosen, term.Picked, term.Bold), term.Shorten(term.Clean(k.Name), l.laneWidth-1-term.Width(own+mark))).add(term.Dim, own).add(report.VerdictStyle(verdict), mark)
		})
	}
	return r
}

// faded returns the style of a reconcile's cells, which are dim after the reconcile has finished.
func (c column) faded() term.Style {
	return pick(c.Finish != nil && c.Finish.At < c.Now, term.Dim, term.Plain)
}
