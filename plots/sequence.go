package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// textGap is the room between the last lifeline and the words.
	textGap = 44
	// stepSize is that of the words, unless all are short.
	stepSize = 28
)

// chart is a sequence diagram being drawn. Time runs down, a row to a step. The
// steps are told in a column at the right, so no arrow is ever written over.
type chart struct {
	*figure
	*messages
	// opening is when the diagram would rather begin.
	opening record.Time
	script  []*step
	x       map[string]float64
	top     float64
	row     float64
	// departed is where each version left the API server.
	departed map[int64]float64
}

func (f *figure) sequence() {
	const header, leastRow, mostRow = 72, 42, 130
	l := f.lanes[0]
	f.verdict(l)
	c := &chart{figure: f, messages: indexMessages(l), top: f.room.Top + header, departed: map[int64]float64{}}
	rest := c.write(int((f.room.Bottom - c.top) / leastRow))
	c.row = min((f.room.Bottom-c.top)/float64(max(len(c.script), 1)+1), mostRow)
	bottom := f.room.Bottom - c.row
	st, left := f.plain(min(c.row*0.74, 34), f.ink.Ink), c.lifelines(c.parties(), bottom)+textGap
	// Long sentences should not each shrink to a size of their own.
	if slices.ContainsFunc(c.script, func(s *step) bool { return s.runsOn || f.bold(st.Size, st.Color).Measure(s.text) > f.room.Right-left }) {
		st.Size = min(st.Size, stepSize)
	}
	c.drawLeaders(bottom + c.row/2)
	f.steps = []record.Time{f.From}
	for i, s := range c.script {
		c.tell(i, st, left)
		c.act(s, c.y(i))
		f.steps = append(f.steps, s.first().At)
	}
	c.stillInFlight()
	st.Color = f.ink.Muted
	switch {
	case rest != "":
		f.Pen().From(record.Never).Named("rest").Text(st, scene.Pt(left, c.y(len(c.script))), scene.Left, st.Fit(rest, f.room.Right-left))
	case len(c.script) == 0:
		f.Pen().Text(st, scene.Pt(left, c.y(0)), scene.Left, "nothing happens")
	}
}

func (c *chart) y(row int) float64 { return c.top + c.row*(float64(row)+0.5) }

// tell writes a row's time and its words.
func (c *chart) tell(i int, st scene.Style, left float64) {
	s, y := c.script[i], c.y(i)
	e := s.first()
	pen := c.Pen().From(e.At)
	band := scene.Box{Left: c.room.Left - 12, Top: y - c.row/2 + 1, Right: c.room.Right + 12, Bottom: y + c.row/2 - 1}
	if s.runsOn {
		band.Top -= 2
	}
	switch {
	case s.amiss:
		st.Color, st.Bold = c.ink.Alarm, true
		pen.As(scene.Backdrop).Named("amiss").Rect(scene.Fill(c.ink.Tint(c.ink.Alarm, 0.08)), band)
	case e.Actor == record.World:
		st.Bold = true
		pen.As(scene.Backdrop).Rect(scene.Fill(c.faint(0.07)), band)
	}
	if stamp := c.run.Stamp(e.At); i == 0 || stamp != c.run.Stamp(c.script[i-1].first().At) {
		clock, lines := c.plain(min(st.Size, smallSize), c.ink.Muted).Shrink(stamp, 150, 1, 14)
		pen.Named("time").Text(clock, scene.Pt(c.room.Left+140, y), scene.Right, lines[0])
	}
	st, lines := st.Shrink(s.text, c.room.Right-left, 1, leastSize)
	for _, line := range lines {
		pen.Named("step").Text(st, scene.Pt(left, y), scene.Left, line)
	}
}
