package cluster

import (
	"math"
	"strings"
	"unicode"
)

// The font sizes. Nothing is written smaller than MinTextSize.
const (
	headingSize = 26
	titleSize   = 22
	bodySize    = 20
	smallSize   = 18
	MinTextSize = 16
)

// The widths of Arial's characters from the space to the tilde, in thousandths of the size.
var (
	regularWidths = [...]uint16{
		278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556, 556,
		556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
		667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556,
		556, 222, 222, 500, 222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
	}
	boldWidths = [...]uint16{
		278, 333, 474, 556, 556, 889, 722, 238, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556, 556,
		556, 556, 333, 333, 584, 584, 584, 611, 975, 722, 722, 722, 722, 667, 611, 778, 722, 278, 556, 722, 611, 833, 722, 778,
		667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 333, 278, 333, 584, 556, 333, 556, 611, 556, 611, 556, 333, 611,
		611, 278, 278, 556, 278, 889, 611, 611, 611, 611, 389, 556, 333, 611, 556, 778, 556, 556, 500, 389, 280, 389, 584,
	}
)

// Width returns how wide the text is. For a character outside ASCII it allows more than most need.
func (t Text) Width() float64 { return font{size: t.Size, bold: t.Bold}.width(t.Text) }

type font struct {
	size float64
	bold bool
	tone Tone
}

func plain(size float64, tone Tone) font { return font{size, false, tone} }
func bold(size float64, tone Tone) font  { return font{size, true, tone} }

func (f font) width(text string) float64 {
	widths, sum := &regularWidths, 0
	if f.bold {
		widths = &boldWidths
	}
	for _, r := range text {
		if r >= ' ' && r <= '~' {
			sum += int(widths[r-' '])
		} else {
			sum += 1030
		}
	}
	return float64(sum) * f.size / 1000
}

func (f font) leading() float64 { return f.size + 3 }

func (f font) at(x, y float64, text string) Text {
	return Text{Text: text, X: round(x), Y: round(y), Size: f.size, Bold: f.bold, Tone: f.tone}
}

// line returns the first of the wordings that fits a width, in a smaller size if it must. If none fits, it cuts the
// last one short.
func (f font) line(x, y, width float64, wordings ...string) Text {
	var text string
	for _, wording := range wordings {
		if wording == "" {
			continue
		}
		text = oneLine(wording)
		size := min(f.size, math.Floor(f.size*width/f.width(text)+1e-9))
		if size >= MinTextSize {
			f.size = size
			return f.at(x, y, text)
		}
	}
	if text == "" {
		return Text{}
	}
	f.size = MinTextSize
	return f.at(x, y, f.shorten(text, width))
}

// optional is like line, but returns no text if none of the wordings fits whole.
func (f font) optional(x, y, width float64, wordings ...string) Text {
	least := font{MinTextSize, f.bold, f.tone}
	for _, wording := range wordings {
		if wording != "" && least.width(wording) <= width {
			return f.line(x, y, width, wording)
		}
	}
	return Text{}
}

// shorten cuts a text in the middle, because similar names tend to differ at the end.
func (f font) shorten(text string, width float64) string {
	const longest, tail = 200, 4
	runes := []rune(text)
	end := string(runes[max(len(runes)-tail, 0):])
	for n := min(len(runes)-tail, longest); n > 0; n-- {
		if short := string(runes[:n]) + "…" + end; f.width(short) <= width {
			return short
		}
	}
	return "…"
}

// paragraph wraps the first of the wordings that fits a number of lines, and returns nil if none does. y is the middle
// of the first line.
func (f font) paragraph(x, y, width float64, most int, wordings ...string) []Text {
	for _, wording := range wordings {
		for smaller := f; wording != "" && smaller.size >= MinTextSize; smaller.size -= 2 {
			lines := smaller.wrap(x, y, width, most, oneLine(wording))
			if len(lines) == 2 && lines[1].Width() < width/4 { // do not leave one short word on a line
				if even := smaller.wrap(x, y, width*3/4, 2, oneLine(wording)); even != nil {
					return even
				}
			}
			if lines != nil {
				return lines
			}
		}
	}
	return nil
}

// wrap breaks a text at its spaces. It returns nil if the text does not fit.
func (f font) wrap(x, y, width float64, most int, text string) (lines []Text) {
	for text != "" {
		end := len(text)
		for end > 0 && f.width(text[:end]) > width {
			end = strings.LastIndexByte(text[:end], ' ')
		}
		if end <= 0 || len(lines) == most {
			return nil
		}
		lines = append(lines, f.at(x, y+float64(len(lines))*f.leading(), text[:end]))
		text = strings.TrimLeft(text[end:], " ")
	}
	return lines
}

// firstClause returns a text up to its first comma, colon or semicolon, as a shorter wording of it.
func firstClause(text string) string {
	for i := 1; i+1 < len(text); i++ {
		if (text[i] == ',' || text[i] == ';' || text[i] == ':') && text[i+1] == ' ' {
			return text[:i]
		}
	}
	return text
}

func oneLine(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

// centred moves a text from the left of a width to its middle, and flushRight to its right.
func centred(t Text, width float64) Text    { return shifted(t, (width-t.Width())/2) }
func flushRight(t Text, width float64) Text { return shifted(t, width-t.Width()) }

func shifted(t Text, by float64) Text {
	if t.Text != "" {
		t.X = round(t.X + by)
	}
	return t
}

func appendText(lines []Text, t Text) []Text {
	if t.Text == "" {
		return lines
	}
	return append(lines, t)
}
