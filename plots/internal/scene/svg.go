package scene

import (
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/go-pdf/fpdf"

	"github.com/loopsim/loopsim/plots/internal/picture"
	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/plots/internal/typeface"
)

// SVG writes a view as an SVG, with its text as text. It carries the glyphs that it uses, and no others.
func (v View) SVG(w io.Writer, page Page) error {
	sheet := NewSVGSheet()
	body := strings.Join(sheet.Elements(v, page.Transparent), "\n")
	_, err := fmt.Fprintf(w, `<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img" stroke-linejoin="round">
<title>%[3]s</title>
<defs xmlns:xlink="http://www.w3.org/1999/xlink"><style>%[4]s</style>%[5]s</defs>
<g xmlns:xlink="http://www.w3.org/1999/xlink" transform="scale(%.6[6]g)" font-family="%[7]s">
%[8]s
</g>
</svg>
`, page.Width, page.Height, html.EscapeString(printable(v.Title)), sheet.FontFaces(), sheet.Definitions(), float64(page.Width)/v.Width, SansFamilies, body)
	return err
}

// The built-in fonts for CSS, each followed by fonts that have the same widths.
const (
	SansFamilies = "'Liberation Sans',Arial,Helvetica,sans-serif"
	monoFamilies = "'Liberation Mono','Courier New',monospace"
)

// SVGSheet turns marks into SVG elements, in the scene's coordinates. It collects the glyphs and pictures that they
// need, so that all the slides of a page can share one copy.
type SVGSheet struct {
	characters  [len(typeface.Faces)]map[rune]bool
	glyphs      map[*typeface.Glyph]int
	pictures    map[*picture.Picture]int
	definitions strings.Builder
}

// NewSVGSheet returns an empty sheet.
func NewSVGSheet() *SVGSheet {
	s := &SVGSheet{glyphs: map[*typeface.Glyph]int{}, pictures: map[*picture.Picture]int{}}
	for i := range s.characters {
		s.characters[i] = map[rune]bool{}
	}
	return s
}

// Elements returns an element for each mark of a view, in the order of painting.
func (s *SVGSheet) Elements(v View, transparent bool) (elements []string) {
	if !transparent {
		elements = append(elements, pathElement(v.paper()))
	}
	for _, m := range v.Visible() {
		switch {
		case m.Picture != nil:
			elements = append(elements, s.picture(&m))
		case m.Role == Label:
			elements = append(elements, s.text(&m))
		default:
			elements = append(elements, pathElement(&m))
		}
	}
	return elements
}

// Definitions returns the elements that the others refer to.
func (s *SVGSheet) Definitions() string { return s.definitions.String() }

// FontFaces returns the CSS that embeds the built-in fonts, cut down to the characters that were used.
func (s *SVGSheet) FontFaces() string {
	var css strings.Builder
	for _, face := range typeface.Faces {
		if len(s.characters[face]) == 0 {
			continue
		}
		weight := "normal"
		if face == typeface.Bold {
			weight = "bold"
		}
		subset := fpdf.UTF8CutFont(slices.Clone(face.TTF()), string(slices.Sorted(maps.Keys(s.characters[face])))) // fpdf modifies the bytes that it is given
		fmt.Fprintf(&css, "@font-face{font-family:'%s';font-weight:%s;src:url(data:font/ttf;base64,%s)}", face.Family(), weight, base64.StdEncoding.EncodeToString(subset))
	}
	return css.String()
}

func number(x float64) string { return strconv.FormatFloat(math.Round(x*100)/100+0, 'f', -1, 64) }

func pathElement(m *Mark) string {
	var b strings.Builder
	b.WriteString(`<path d="M`)
	for i, p := range m.Path {
		if i > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(number(p.X) + "," + number(p.Y))
	}
	if m.Closed {
		b.WriteByte('Z')
	}
	fill := "none"
	if m.Fill.A != 0 {
		fill = theme.Hex(m.Fill)
	}
	b.WriteString(`" fill="` + fill + `"`)
	if m.Stroke.A != 0 {
		b.WriteString(` stroke="` + theme.Hex(m.Stroke) + `" stroke-width="` + number(m.Width) + `"`)
	}
	if m.Stroke.A != 0 && len(m.Dash) > 0 {
		dashes := make([]string, len(m.Dash))
		for i, d := range m.Dash {
			dashes[i] = number(d * m.Width)
		}
		b.WriteString(` stroke-dasharray="` + strings.Join(dashes, " ") + `"`)
	}
	return b.String() + "/>"
}

func (s *SVGSheet) text(m *Mark) string {
	at, color := m.baseline(), theme.Hex(m.Color)
	place := "translate(" + number(at.X) + " " + number(at.Y) + ")"
	attributes := `x="` + number(at.X) + `" y="` + number(at.Y) + `"`
	if m.Upright {
		place += " rotate(-90)"
		attributes = `transform="` + place + `"`
	}
	attributes += ` font-size="` + number(m.Size) + `"`
	if m.Font != nil { // the invisible text is for searching, copying and screen readers
		return fmt.Sprintf(`<g><g transform="%s scale(%.5[2]g -%.5[2]g)" fill="%[3]s" stroke="%[3]s" stroke-width="0">%s</g><text %s textLength="%s" fill-opacity="0">%s</text></g>`,
			place, m.Size/typeface.Em, color, s.outlines(m), attributes, number(m.Measure(m.Text)), html.EscapeString(m.Text))
	}
	for _, r := range m.Text {
		s.characters[m.face()][r] = true
	}
	if m.Mono {
		attributes += ` font-family="` + monoFamilies + `" xml:space="preserve"`
	} else if m.Bold {
		attributes += ` font-weight="bold"`
	}
	return "<text " + attributes + ` fill="` + color + `">` + html.EscapeString(m.Text) + "</text>"
}

// outlines returns the glyphs of a text in a user's font.
func (s *SVGSheet) outlines(m *Mark) string {
	var b strings.Builder
	for _, g := range m.Font.Shape(m.face(), m.Text).Glyphs {
		id, known := s.glyphs[g.Glyph]
		if !known {
			id = len(s.glyphs)
			s.glyphs[g.Glyph] = id
			fmt.Fprintf(&s.definitions, `<path id="glyph%d" stroke-width="%.0f" d="%s"/>`, id, g.Thicken, outlineData(g.Glyph))
		}
		fmt.Fprintf(&b, `<use xlink:href="#glyph%d" x="%.0f" y="%.0f"/>`, id, g.X, g.Y)
	}
	return b.String()
}

func outlineData(g *typeface.Glyph) string {
	var b strings.Builder
	for _, s := range g.Outline {
		switch {
		case s.Move:
			b.WriteByte('M')
		case len(s.Points) == 1:
			b.WriteByte('L')
		default:
			b.WriteByte('C')
		}
		for _, p := range s.Points {
			fmt.Fprintf(&b, "%.0f %.0f ", p.X, p.Y)
		}
	}
	return b.String()
}

func (s *SVGSheet) picture(m *Mark) string {
	size := m.Picture.Pixels.Bounds().Size()
	id, known := s.pictures[m.Picture]
	if !known {
		id = len(s.pictures)
		s.pictures[m.Picture] = id
		fmt.Fprintf(&s.definitions, `<image id="picture%d" width="%d" height="%d" xlink:href="%s"/>`, id, size.X, size.Y, m.Picture.URL())
	}
	return fmt.Sprintf(`<use xlink:href="#picture%d" transform="translate(%s %s) scale(%.5g)"/>`, id, number(m.Box.Left), number(m.Box.Top), m.Box.Width()/float64(size.X))
}
