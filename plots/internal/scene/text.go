package scene

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/font"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/plots/internal/typeface"
)

// Style is how text looks.
type Style struct {
	Size float64
	// Mono is for code, and has no bold weight.
	Bold, Mono bool
	Color      theme.Color
	// Font is nil for the built-in font.
	Font *typeface.Font
}

func (st Style) face() typeface.Face {
	switch {
	case st.Mono:
		return typeface.Mono
	case st.Bold:
		return typeface.Bold
	default:
		return typeface.Regular
	}
}

// missing stands in for a character that the font lacks.
const missing = '□'

// Clean returns text as one line of characters that the font has. Ticks and crosses, which loopsim prints, become
// the most similar characters in the font.
func (st Style) Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~':
			return r
		case unicode.IsSpace(r):
			return ' '
		case st.Font != nil && unicode.Is(unicode.Join_Control, r): // these change the shapes of Arabic and Indic letters
			return r
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
			return -1
		case st.face().Has(r) || st.Font != nil && st.Font.Has(st.face(), r):
			return r
		case r == '✓' || r == '✔':
			return '√'
		case r == '✗' || r == '✘' || r == '✕':
			return '×'
		default:
			return missing
		}
	}, norm.NFC.String(text))
}

// Lacking returns the characters of a text that the font cannot draw.
func (st Style) Lacking(text string) []rune {
	var lacking []rune
	for _, r := range norm.NFC.String(text) {
		if r > '~' && r != missing && st.Clean(string(r)) == string(missing) && !slices.Contains(lacking, r) {
			lacking = append(lacking, r)
		}
	}
	return lacking
}

// printable returns a text without the characters that a file's title cannot hold.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsGraphic(r):
			return r
		default:
			return -1
		}
	}, text)
}

// Leading returns the distance from one line to the next.
func (st Style) Leading() float64 { return 1.22 * st.Size }

// Measure returns how wide a text is.
func (st Style) Measure(text string) float64 {
	if st.Font != nil {
		return st.Font.Shape(st.face(), st.Clean(text)).Width * st.Size / typeface.Em
	}
	face := font.Face{Font: font.Font{Size: font.Length(st.Size)}, Face: st.face().Parsed()}
	return float64(face.Width(st.Clean(text)))
}

// Fit returns a text cut to a width, with an ellipsis if it had to be.
func (st Style) Fit(text string, width float64) string {
	text = st.Clean(text)
	if st.Measure(text) <= width {
		return text
	}
	head, _ := st.Split(text, width-st.Measure("…"))
	return strings.TrimRight(head, " ,;") + "…"
}

// FitName is like Fit but cuts from the middle, since names that are alike
// tend to differ at the end.
func (st Style) FitName(name string, width float64) string {
	runes := []rune(st.Clean(name))
	if st.Measure(name) <= width || len(runes) < 8 {
		return st.Fit(name, width)
	}
	tail := string(runes[len(runes)-4:])
	head, _ := st.Split(string(runes), width-st.Measure("…"+tail))
	return head + "…" + tail
}

// Split returns as much of a text as fits a width, and the rest.
func (st Style) Split(text string, width float64) (head, rest string) {
	for i, r := range text {
		width -= st.Measure(string(r))
		if width < 0 && i > 0 {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// Wrap breaks a text into at most the given number of lines that fit a width, and reports whether all of it fitted.
func (st Style) Wrap(text string, width float64, most int) (lines []string, whole bool) {
	rest := strings.Join(strings.Fields(st.Clean(text)), " ")
	for rest != "" && len(lines) < most {
		line, after := st.Split(rest, width)
		if space := strings.LastIndexByte(line, ' '); after != "" && after[0] != ' ' && space > 0 {
			line, after = rest[:space], rest[space:]
		}
		if after != "" && len(lines) == most-1 {
			return append(lines, st.Fit(rest, width)), st.Measure(rest) <= width
		}
		lines, rest = append(lines, strings.TrimRight(line, " ")), strings.TrimLeft(after, " ")
	}
	return lines, rest == ""
}

// Shrink returns the style at the largest size, down to least, at which a text
// wraps whole, and its lines at that size.
func (st Style) Shrink(text string, width float64, most int, least float64) (Style, []string) {
	for {
		lines, whole := st.Wrap(text, width, most)
		if whole || st.Size <= least {
			return st, lines
		}
		st.Size = max(st.Size-2, least)
	}
}

// Squeeze is like Shrink, but if the text does not fit at the size least, it allows one more line and shrinks down
// to leastWithMore.
func (st Style) Squeeze(text string, width float64, most int, least, leastWithMore float64) (Style, []string) {
	st, lines := st.Shrink(text, width, most, least)
	if _, whole := st.Wrap(text, width, most); whole {
		return st, lines
	}
	return st.Shrink(text, width, most+1, leastWithMore)
}

// Align is how far along a text its anchor is.
type Align float64

// The alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)

// BoxAt returns the box of a text whose anchor, halfway up, is at a point.
func (st Style) BoxAt(text string, at Point, align Align) Box {
	width := st.Measure(text)
	left := at.X - width*float64(align)
	return Box{left, at.Y - st.Size/2, left + width, at.Y + st.Size/2}
}

// Text adds a line of text, and returns its box.
func (p Pen) Text(st Style, at Point, align Align, text string) Box {
	box := st.BoxAt(text, at, align)
	p.label(st, box, text)
	return box
}

// Lines adds lines of text, of which the first has its top at a point, and
// returns the y below them.
func (p Pen) Lines(st Style, top Point, align Align, lines []string) float64 {
	for _, line := range lines {
		p.Text(st, Point{top.X, top.Y + st.Leading()/2}, align, line)
		top.Y += st.Leading()
	}
	return top.Y
}

// Upright adds a text that reads from the bottom up, centred on a point.
func (p Pen) Upright(st Style, at Point, text string) {
	half := st.Measure(text) / 2
	p.mark.Upright = true
	p.label(st, Box{at.X - st.Size/2, at.Y - half, at.X + st.Size/2, at.Y + half}, text)
}

func (p Pen) label(st Style, box Box, text string) {
	p.mark.Text = st.Clean(text)
	if p.mark.Text != "" {
		p.mark.Role, p.mark.Style, p.mark.Box, p.mark.Along = Label, st, box, nil
		p.scene.Marks = append(p.scene.Marks, p.mark)
	}
}

// Spot is a place where a label could go.
type Spot struct {
	Point
	Align Align
}

// At returns the spot at which a text is anchored this way.
func (a Align) At(x, y float64) Spot { return Spot{Pt(x, y), a} }

// Place adds a text at the first spot where it lies within bounds and covers nothing, and reports whether there was
// such a spot. The text crosses a guide only if no other spot is free.
func (p Pen) Place(st Style, text string, bounds Box, spots []Spot) bool {
	const clearance, wordSpace = 5, 30
	size := st.BoxAt(text, Point{}, Left)
	for _, avoid := range []Role{Guide, Data} {
		for _, spot := range spots {
			left := spot.X - size.Right*float64(spot.Align)
			box := Box{left, spot.Y + size.Top, left + size.Right, spot.Y + size.Bottom}
			line := Box{box.Left - wordSpace, box.Top, box.Right + wordSpace, box.Bottom} // otherwise two adjacent labels would read as one
			if bounds.Holds(box) && p.scene.Free(box.Grow(clearance), avoid) && p.scene.Free(line, Label) {
				if a := p.mark.Along; a != nil { // it appears once its line has come that far
					p.mark.From = max(p.mark.From, a.From+a.Span(max(box.Left-a.Left, 0)))
				}
				p.label(st, box, text)
				return true
			}
		}
	}
	return false
}

// baseline returns where a label's first character stands.
func (m *Mark) baseline() Point {
	const drop = 0.34 // from the middle of a line to its baseline, in sizes
	if m.Upright {
		return Point{m.Box.Centre().X + drop*m.Size, m.Box.Bottom}
	}
	return Point{m.Box.Left, m.Box.Centre().Y + drop*m.Size}
}
