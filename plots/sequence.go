package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// textGap is the distance between the last lifeline and the text column.
	textGap = 44
	// stepSize is the font size of the steps, unless all of them are short.
	stepSize = 28
)

// sequenceDiagram is a sequence diagram being drawn. Time runs down, with one row for each step. The steps are described in a
// column on the right, so no text covers an arrow.
type sequenceDiagram struct {
	*figure
	*eventIndex
	// opening is the preferred start time of the diagram.
	opening  record.Time
	selected []*step
	x        map[string]float64
	top      float64
	row      float64
	// departed holds the y at which each object version left the API server.
	departed map[int64]float64
}

func (f *figure) sequence() {
	const header, leastRow, mostRow = 72, 42, 130
	l := f.lanes[0]
	f.verdict(l)
	c := &sequenceDiagram{figure: f, eventIndex: indexEvents(l), top: f.room.Top + header, departed: map[int64]float64{}}
	rest := c.selectSteps(int((f.room.Bottom - c.top) / leastRow))
	c.row = min((f.room.Bottom-c.top)/float64(max(len(c.selected), 1)+1), mostRow)
	bottom := f.room.Bottom - c.row
	st, left := f.plain(min(c.row*0.74, 34), f.ink.Ink), c.lifelines(c.participants(), bottom)+textGap
	// Long sentences should not each shrink to a size of their own.
	if slices.ContainsFunc(c.selected, func(s *step) bool {
		return s.continuation || f.bold(st.Size, st.Color).Measure(s.text) > f.room.Right-left
	}) {
		st.Size = min(st.Size, stepSize)
	}
	c.drawLeaders(bottom + c.row/2)
	f.steps = []record.Time{f.From}
	for i, s := range c.selected {
		c.drawRowText(i, st, left)
		c.drawArrows(s, c.y(i))
		f.steps = append(f.steps, s.first().At)
	}
	c.stillInFlight()
	st.Color = f.ink.Muted
	switch {
	case rest != "":
		f.Pen().From(record.Never).Named("rest").Text(st, scene.Pt(left, c.y(len(c.selected))), scene.Left, st.Fit(rest, f.room.Right-left))
	case len(c.selected) == 0:
		f.Pen().Text(st, scene.Pt(left, c.y(0)), scene.Left, "nothing happens")
	}
}

func (c *sequenceDiagram) y(row int) float64 { return c.top + c.row*(float64(row)+0.5) }

// drawRowText writes a row's time and text.
func (c *sequenceDiagram) drawRowText(i int, st scene.Style, left float64) {
	s, y := c.selected[i], c.y(i)
	e := s.first()
	pen := c.Pen().From(e.At)
	band := scene.Box{Left: c.room.Left - 12, Top: y - c.row/2 + 1, Right: c.room.Right + 12, Bottom: y + c.row/2 - 1}
	if s.continuation {
		band.Top -= 2
	}
	switch {
	case s.abnormal:
		st.Color, st.Bold = c.ink.Alarm, true
		pen.As(scene.Backdrop).Named("amiss").Rect(scene.Fill(c.ink.Tint(c.ink.Alarm, 0.08)), band)
	case e.Actor == record.World:
		st.Bold = true
		pen.As(scene.Backdrop).Rect(scene.Fill(c.faint(0.07)), band)
	}
	if stamp := c.run.Stamp(e.At); i == 0 || stamp != c.run.Stamp(c.selected[i-1].first().At) {
		clock, lines := c.plain(min(st.Size, smallSize), c.ink.Muted).Shrink(stamp, 150, 1, 14)
		pen.Named("time").Text(clock, scene.Pt(c.room.Left+140, y), scene.Right, lines[0])
	}
	st, lines := st.Shrink(s.text, c.room.Right-left, 1, leastSize)
	for _, line := range lines {
		pen.Named("step").Text(st, scene.Pt(left, y), scene.Left, line)
	}
}
