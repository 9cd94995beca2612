package scene

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/draw"
	"image/png"
	"io"
	"math"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/loopsim/loopsim/plots/internal/theme"
)

// Page is the size of a picture in pixels, and whether it has a background.
type Page struct {
	Width, Height int
	Transparent   bool
}

// painter draws marks on a canvas, whose y runs upward and whose unit is a pixel.
type painter struct {
	vg.Canvas
	scale, height float64
}

func (p painter) point(at Point) vg.Point {
	return vg.Point{X: vg.Length(at.X * p.scale), Y: vg.Length(p.height - at.Y*p.scale)}
}

func (p painter) paint(m *Mark) {
	if m.Role == Label {
		p.Push()
		defer p.Pop()
		p.SetColor(m.Color)
		at := p.point(m.baseline())
		if m.Upright {
			p.Translate(at)
			p.Rotate(math.Pi / 2)
			at = vg.Point{}
		}
		p.FillString(p.face(m.Style), at, m.Text)
		return
	}
	var path vg.Path
	path.Move(p.point(m.Path[0]))
	for _, at := range m.Path[1:] {
		path.Line(p.point(at))
	}
	if m.Closed {
		path.Close()
	}
	if m.Fill.A != 0 {
		p.SetColor(m.Fill)
		p.Fill(path)
	}
	if m.Stroke.A != 0 {
		width := vg.Length(m.Width * p.scale)
		var dashes []vg.Length
		for _, d := range m.Dash {
			dashes = append(dashes, vg.Length(d)*width)
		}
		p.SetColor(m.Stroke)
		p.SetLineWidth(width)
		p.SetLineDash(dashes, vg.Length(m.dashOffset*p.scale))
		p.Stroke(path)
	}
}

func (p painter) face(st Style) font.Face {
	f := font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Length(st.Size * p.scale)}
	if st.Bold {
		f.Weight = xfont.WeightBold
	}
	return font.Face{Font: f, Face: faces()[st.Bold]}
}

// paper returns a background mark, for a format that has no background of its own.
func (s *Scene) paper() *Mark {
	return &Mark{Path: Box{0, 0, s.Width, s.Height}.Corners(), Closed: true, Ink: Fill(s.Theme.Paper)}
}

// dpi is the resolution at which a point is one pixel.
const dpi = 72

func (page Page) canvas() *vgimg.Canvas {
	return vgimg.NewWith(vgimg.UseWH(vg.Length(page.Width), vg.Length(page.Height)), vgimg.UseDPI(dpi))
}

// raster paints marks as pixels.
type raster struct {
	painter
	page   Page
	pixels *image.RGBA
}

func newRaster(page Page) *raster {
	canvas := page.canvas()
	return &raster{painter{Canvas: canvas, height: float64(page.Height)}, page, canvas.Image().(*image.RGBA)}
}

func (r *raster) paper(t *theme.Theme) image.Image {
	if r.page.Transparent {
		return image.Transparent
	}
	return image.NewUniform(t.Paper)
}

func (r *raster) drawMark(m *Mark) {
	if m.Role != Label || m.Upright {
		r.paint(m)
		return
	}
	// The canvas would resample each glyph, which blurs it and is slow.
	face, at := r.face(m.Style), m.baseline()
	dot := fixed.Point26_6{X: fixed.Int26_6(at.X * r.scale * 64), Y: fixed.I(int(math.Round(at.Y * r.scale)))}
	(&xfont.Drawer{Dst: r.pixels, Src: image.NewUniform(m.Color), Face: face.FontFace(dpi), Dot: dot}).DrawString(m.Text)
}

// Image draws a view.
func (v View) Image(page Page) *image.RGBA {
	r := newRaster(page)
	r.scale = float64(page.Width) / v.Width
	draw.Draw(r.pixels, r.pixels.Rect, r.paper(v.Theme), image.Point{}, draw.Src)
	for _, m := range v.Visible() {
		for _, piece := range appendPieces(nil, m) {
			r.drawMark(&piece)
		}
	}
	return r.pixels
}

// PNG writes a view as a PNG. Better compression would take a third longer and save only a twentieth.
func (v View) PNG(w io.Writer, page Page) error {
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, v.Image(page))
}

// SVG writes a view as an SVG, with its text as text and its fonts inside.
func (v View) SVG(w io.Writer, page Page) error {
	canvas := vgsvg.NewWith(vgsvg.UseWH(vg.Length(page.Width), vg.Length(page.Height)), vgsvg.EmbedFonts(true))
	p := painter{canvas, float64(page.Width) / v.Width, float64(page.Height)}
	if !page.Transparent {
		p.paint(v.paper())
	}
	for _, m := range v.Visible() {
		p.paint(&m)
	}
	var b bytes.Buffer
	if _, err := canvas.WriteTo(&b); err != nil {
		return err
	}
	// The canvas's own opening tag is in points, and has no title or fallback face.
	_, body, _ := bytes.Cut(b.Bytes(), []byte("<defs>"))
	body = bytes.ReplaceAll(body, []byte("font-family:Liberation Sans;"), []byte("font-family:'Liberation Sans',Arial,Helvetica,sans-serif;"))
	_, err := fmt.Fprintf(w, `<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img" stroke-linejoin="round">
<title>%[3]s</title>
<defs>%[4]s`, page.Width, page.Height, html.EscapeString(Clean(v.Title)), body)
	return err
}
