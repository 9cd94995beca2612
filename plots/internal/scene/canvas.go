package scene

import (
	"image"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/draw"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/plots/internal/typeface"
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
		if m.Font == nil {
			p.FillString(p.face(m.Style), at, m.Text)
		} else {
			p.outlines(m, at)
		}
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

// outlines paints a text in a user's font.
func (p painter) outlines(m *Mark, origin vg.Point) {
	scale := m.Size * p.scale / typeface.Em
	p.SetLineDash(nil, 0)
	for _, g := range m.Font.Shape(m.face(), m.Text).Glyphs {
		place := func(at typeface.Point) vg.Point {
			return origin.Add(vg.Point{X: vg.Length((g.X + at.X) * scale), Y: vg.Length((g.Y + at.Y) * scale)})
		}
		var path vg.Path
		for _, s := range g.Outline {
			switch {
			case s.Move:
				path.Move(place(s.Points[0]))
			case len(s.Points) == 1:
				path.Line(place(s.Points[0]))
			default:
				path.CubeTo(place(s.Points[0]), place(s.Points[1]), place(s.Points[2]))
			}
		}
		p.Fill(path)
		if g.Thicken > 0 {
			p.SetLineWidth(vg.Length(g.Thicken * scale))
			p.Stroke(path)
		}
	}
}

func (p painter) face(st Style) font.Face {
	return font.Face{Font: font.Font{Size: vg.Length(st.Size * p.scale)}, Face: st.face().Parsed()}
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
	if m.Picture != nil {
		pixel := func(at float64) int { return int(math.Round(at * r.scale)) }
		area := image.Rect(pixel(m.Box.Left), pixel(m.Box.Top), pixel(m.Box.Right), pixel(m.Box.Bottom))
		draw.CatmullRom.Scale(r.pixels, area, m.Picture.Pixels, m.Picture.Pixels.Bounds(), draw.Over, nil)
		return
	}
	if m.Role != Label || m.Upright || m.Font != nil {
		r.paint(m)
		return
	}
	// The canvas would resample each glyph, which blurs it and is slow.
	face, at := r.face(m.Style), m.baseline()
	dot := fixed.Point26_6{X: fixed.Int26_6(at.X * r.scale * 64), Y: fixed.I(int(math.Round(at.Y * r.scale)))}
	(&xfont.Drawer{Dst: r.pixels, Src: image.NewUniform(m.Color), Face: scaledKerning{face.FontFace(dpi), face}, Dot: dot}).DrawString(m.Text)
}

// scaledKerning corrects a font whose kerning is the same number of pixels at every size, which makes small letters overlap.
type scaledKerning struct {
	xfont.Face
	sized font.Face
}

func (f scaledKerning) Kern(a, b rune) fixed.Int26_6 {
	return fixed.Int26_6(float64(f.Face.Kern(a, b)) * 64 * float64(f.sized.Font.Size) / float64(f.sized.Face.UnitsPerEm()))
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
