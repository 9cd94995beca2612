package scene

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"

	"github.com/loopsim/loopsim/plots/internal/picture"
	"github.com/loopsim/loopsim/plots/internal/typeface"
)

// PDF writes views as the pages of a PDF. It uses the library beneath
// gonum/plot's PDF canvas, since that canvas has only the cp1252 characters.
func PDF(w io.Writer, views []View, page Page) error {
	const pointsPerPixel = 0.5 // 1920 pixels make a slide of 13⅓ inches
	size := fpdf.SizeType{Wd: float64(page.Width) * pointsPerPixel, Ht: float64(page.Height) * pointsPerPixel}
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: size})
	doc.SetCatalogSort(true) // otherwise the fonts are written in map order
	doc.SetTitle(only16Bit(printable(views[0].Title)), true)
	doc.SetProducer("loopsim", false)
	// Fixed dates make the same input give the same bytes.
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetAutoPageBreak(false, 0)
	p := &pdfPainter{Fpdf: doc, glyphs: map[*typeface.Glyph]string{}, pictures: map[*picture.Picture]string{}, widths: map[int]bool{}}
	for _, v := range views {
		doc.AddPage()
		doc.SetLineJoinStyle("round")
		p.scale = size.Wd / v.Width
		if !page.Transparent {
			p.path(v.paper())
		}
		for _, m := range v.Visible() {
			switch {
			case m.Picture != nil:
				p.picture(&m)
			case m.Role == Label:
				p.text(&m)
			default:
				p.path(&m)
			}
		}
	}
	return doc.Output(w)
}

// only16Bit removes the characters that fpdf cannot encode.
func only16Bit(text string) string {
	return string(slices.DeleteFunc([]rune(text), func(r rune) bool { return r > 0xffff }))
}

type pdfPainter struct {
	*fpdf.Fpdf
	scale float64
	// These are what has been added to the file so far.
	fonts    [len(typeface.Faces)]bool
	glyphs   map[*typeface.Glyph]string
	pictures map[*picture.Picture]string
	widths   map[int]bool
}

func (p *pdfPainter) setFont(face typeface.Face, size float64) {
	family, weight := strings.ReplaceAll(face.Family(), " ", ""), ""
	if face == typeface.Bold {
		weight = "B"
	}
	if !p.fonts[face] {
		p.fonts[face] = true
		p.AddUTF8FontFromBytes(family, weight, slices.Clone(face.TTF())) // fpdf modifies the bytes that it is given
	}
	p.SetFont(family, weight, size)
}

func (p *pdfPainter) text(m *Mark) {
	at := m.baseline()
	x, y := at.X*p.scale, at.Y*p.scale
	p.setFont(m.face(), m.Size*p.scale)
	p.SetTextColor(int(m.Color.R), int(m.Color.G), int(m.Color.B))
	if m.Upright {
		p.TransformBegin()
		defer p.TransformEnd()
		p.TransformRotate(90, x, y)
	}
	if m.Font == nil {
		p.Text(x, y, m.Text)
		return
	}
	p.outlines(m, x, y)
	// An invisible copy in the built-in font, stretched to the same width, makes the text searchable.
	text := only16Bit(m.Text)
	if width := p.GetStringWidth(text); width > 0 {
		p.RawWriteStr(fmt.Sprintf("q 3 Tr %.2f Tz", 100*m.Measure(m.Text)*p.scale/width))
		p.Text(x, y, text)
		p.RawWriteStr("Q")
	}
}

// outlines paints a text in a user's font. A glyph has the same operators wherever it is, so they compress well.
func (p *pdfPainter) outlines(m *Mark, x, y float64) {
	_, height := p.GetPageSize()
	color := fmt.Sprintf("%.3f %.3f %.3f", float64(m.Color.R)/255, float64(m.Color.G)/255, float64(m.Color.B)/255)
	p.RawWriteStr(fmt.Sprintf("q %[1]s rg %[1]s RG [] 0 d %.5[2]f 0 0 %.5[2]f %.2f %.2f cm", color, m.Size*p.scale/typeface.Em, x, height-y))
	for _, g := range m.Font.Shape(m.face(), m.Text).Glyphs {
		if p.glyphs[g.Glyph] == "" {
			p.glyphs[g.Glyph] = glyphOperators(g.Glyph)
		}
		p.RawWriteStr(fmt.Sprintf("q 1 0 0 1 %.0f %.0f cm %s Q", g.X, g.Y, p.glyphs[g.Glyph]))
	}
	p.RawWriteStr("Q")
}

func glyphOperators(g *typeface.Glyph) string {
	var b strings.Builder
	if g.Thicken > 0 {
		fmt.Fprintf(&b, "%.0f w ", g.Thicken)
	}
	for _, s := range g.Outline {
		for _, at := range s.Points {
			fmt.Fprintf(&b, "%.0f %.0f ", at.X, at.Y)
		}
		switch {
		case s.Move:
			b.WriteString("m ")
		case len(s.Points) == 1:
			b.WriteString("l ")
		default:
			b.WriteString("c ")
		}
	}
	if g.Thicken > 0 {
		return b.String() + "B"
	}
	return b.String() + "f"
}

func (p *pdfPainter) picture(m *Mark) {
	options := fpdf.ImageOptions{ImageType: m.Picture.Format}
	if p.pictures[m.Picture] == "" {
		p.pictures[m.Picture] = strconv.Itoa(len(p.pictures))
		// fpdf writes pictures of equal width in map order, so each must have a width of its own.
		width := m.Picture.Pixels.Bounds().Dx()
		for p.widths[width] {
			width++
		}
		p.widths[width] = true
		p.RegisterImageOptionsReader(p.pictures[m.Picture], options, bytes.NewReader(m.Picture.Stretched(width).Data))
	}
	p.ImageOptions(p.pictures[m.Picture], m.Box.Left*p.scale, m.Box.Top*p.scale, m.Box.Width()*p.scale, m.Box.Height()*p.scale, false, options, 0, "")
}

func (p *pdfPainter) path(m *Mark) {
	style := ""
	if c := m.Fill; c.A != 0 {
		style += "F"
		p.SetFillColor(int(c.R), int(c.G), int(c.B))
	}
	if c := m.Stroke; c.A != 0 {
		style += "D"
		var dashes []float64
		for _, d := range m.Dash {
			dashes = append(dashes, d*m.Width*p.scale)
		}
		p.SetDrawColor(int(c.R), int(c.G), int(c.B))
		p.SetLineWidth(m.Width * p.scale)
		p.SetDashPattern(dashes, 0)
	}
	p.MoveTo(m.Path[0].X*p.scale, m.Path[0].Y*p.scale)
	for _, at := range m.Path[1:] {
		p.LineTo(at.X*p.scale, at.Y*p.scale)
	}
	if m.Closed {
		p.ClosePath()
	}
	p.DrawPath(style)
}
