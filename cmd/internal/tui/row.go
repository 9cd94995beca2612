package tui

import (
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
)

// row builds one line of the screen. All text reaches the terminal through a row, which removes control characters.
type row struct {
	b           strings.Builder
	used, width int
}

func newRow(width int) *row { return &row{width: width} }

// add writes as much of a text as there is room for.
func (r *row) add(style term.Style, text string) *row {
	text = term.Clean(text)
	room, width := r.width-r.used, term.Width(text)
	if room <= 0 {
		return r
	}
	if width > room {
		text, _ = term.Cut(text, room-1)
		if term.Width(text) >= room {
			text = ""
		}
		text += "…"
		width = term.Width(text)
	}
	r.b.WriteString(style.Paint(text))
	r.used += width
	return r
}

// to writes spaces up to a column.
func (r *row) to(column int) *row {
	r.b.WriteString(term.Spaces(min(column, r.width) - r.used))
	r.used = max(r.used, min(column, r.width))
	return r
}

// within runs write with only the room up to a column, and then moves there.
func (r *row) within(column int, write func()) {
	width := r.width
	r.width = min(column, width)
	write()
	r.to(column).width = width
}

// rule draws a line to the end of the row.
func (r *row) rule() *row { return r.add(term.Dim, strings.Repeat("─", max(r.width-r.used, 0))) }

func (r *row) String() string { return r.b.String() }
