package scene

import (
	"io"
	"slices"
	"time"

	"codeberg.org/go-pdf/fpdf"
)

// PDF writes views as the pages of a PDF. It uses the library beneath
// gonum/plot's PDF canvas, since that canvas has only the cp1252 characters.
func PDF(w io.Writer, views []View, page Page) error {
	const pointsPerPixel = 0.5 // 1920 pixels make a slide of 13⅓ inches
	size := fpdf.SizeType{Wd: float64(page.Width) * pointsPerPixel, Ht: float64(page.Height) * pointsPerPixel}
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: size})
	doc.SetCatalogSort(true) // otherwise the fonts are written in map order
	doc.SetTitle(Clean(views[0].Title), true)
	doc.SetProducer("loopsim", false)
	// Fixed dates make the same input give the same bytes.
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetAutoPageBreak(false, 0)
	for _, bold := range []bool{false, true} {
		doc.AddUTF8FontFromBytes("LiberationSans", weight(bold), slices.Clone(typeface(bold))) // fpdf modifies the bytes that it is given
	}
	for _, v := range views {
		doc.AddPage()
		doc.SetLineJoinStyle("round")
		p := pdfPainter{doc, size.Wd / v.Width}
		if !page.Transparent {
			p.path(v.paper())
		}
		for _, m := range v.Visible() {
			if m.Role == Label {
				p.text(&m)
			} else {
				p.path(&m)
			}
		}
	}
	return doc.Output(w)
}

func weight(bold bool) string {
	if bold {
		return "B"
	}
	return ""
}

type pdfPainter struct {
	*fpdf.Fpdf
	scale float64
}

func (p pdfPainter) text(m *Mark) {
	at := m.baseline()
	x, y := at.X*p.scale, at.Y*p.scale
	p.SetFont("LiberationSans", weight(m.Bold), m.Size*p.scale)
	p.SetTextColor(int(m.Color.R), int(m.Color.G), int(m.Color.B))
	if m.Upright {
		p.TransformBegin()
		defer p.TransformEnd()
		p.TransformRotate(90, x, y)
	}
	p.Text(x, y, m.Text)
}

func (p pdfPainter) path(m *Mark) {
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
