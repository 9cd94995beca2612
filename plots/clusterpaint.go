package plots

import (
	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/theme"
)

// picturePainter paints a cluster picture on a scene, at a position and a scale.
type picturePainter struct {
	pen    scene.Pen
	ink    *theme.Theme
	origin scene.Point
	scale  float64
}

func (p *picturePainter) paint(picture *cluster.Picture) {
	for i := range picture.Boxes {
		p.box(&picture.Boxes[i])
	}
	for _, a := range picture.Arrows {
		pen, ink := p.pen.Named(a.ID), scene.Stroke(p.color(a.Tone), a.Width*p.scale)
		if a.Dashed {
			ink.Dash = []float64{2.5, 2}
		}
		pen.Arrow(ink, p.path(a.Path)...)
		p.text(pen, a.Label)
	}
	for _, c := range picture.Cuts {
		pen := p.pen.Named(c.ID)
		pen.Line(scene.Stroke(p.ink.Alarm, cluster.CutWidth*p.scale), p.path(c.Path)...)
		p.text(pen, c.Label)
	}
	for i := range picture.Tokens {
		p.token(&picture.Tokens[i])
	}
}

func (p *picturePainter) box(b *cluster.Box) {
	pen := p.pen.Named(b.ID)
	var ink scene.Ink
	if b.Fill > 0 {
		ink.Fill = p.ink.Tint(p.color(b.Tone), b.Fill)
	}
	if b.Border > 0 {
		ink.Stroke, ink.Width = p.color(b.Tone), b.Border*p.scale
	}
	if b.Dashed {
		ink.Dash = []float64{2.5, 2}
	}
	if b.Fill > 0 || b.Border > 0 {
		pen.As(scene.Backdrop).Shape(ink, scene.Rounded(p.rect(b.Rect), b.Radius*p.scale)...)
	}
	for _, g := range b.Gauges {
		pen.Rect(scene.Fill(p.ink.Tint(p.ink.Ink, 0.18)), p.rect(g.Rect))
		if g.Fraction > 0 {
			g.W *= g.Fraction
			pen.Rect(scene.Fill(p.color(g.Tone)), p.rect(g.Rect))
		}
	}
	p.text(pen, b.Title)
	for _, line := range b.Lines {
		p.text(pen, line)
	}
}

func (p *picturePainter) token(t *cluster.Token) {
	pen, at, radius := p.pen.Named(t.ID), p.point(t.At), cluster.TokenRadius*p.scale
	if t.Dropped {
		pen.Cross(scene.Stroke(p.ink.Paper, 0.9*radius), at, radius)
		pen.Cross(scene.Stroke(p.color(t.Tone), 0.5*radius), at, radius)
	} else {
		pen.Shape(scene.Ink{Fill: p.color(t.Tone), Stroke: p.ink.Paper, Width: 2 * p.scale}, scene.Circle(at, radius)...)
	}
	p.text(pen, t.Label)
}

func (p *picturePainter) text(pen scene.Pen, t cluster.Text) {
	if t.Text == "" {
		return
	}
	st := scene.Style{Size: t.Size * p.scale, Bold: t.Bold, Color: p.color(t.Tone), Font: p.ink.Font}
	if st.Font != nil { // the text was fitted in the built-in font, and a user's may be wider
		st.Size *= min(t.Width()*p.scale/st.Measure(t.Text), 1)
	}
	pen.Text(st, p.point(cluster.Point{X: t.X, Y: t.Y}), scene.Left, t.Text)
}

func (p *picturePainter) color(t cluster.Tone) theme.Color {
	switch t {
	case cluster.Muted:
		return p.ink.Muted
	case cluster.Calm:
		return p.ink.Calm
	case cluster.Good:
		return p.ink.Good
	case cluster.Notice:
		return p.ink.Notice
	case cluster.Alarm:
		return p.ink.Alarm
	case cluster.Paper:
		return p.ink.Paper
	default:
		return p.ink.Ink
	}
}

func (p *picturePainter) point(at cluster.Point) scene.Point {
	return scene.Pt(p.origin.X+at.X*p.scale, p.origin.Y+at.Y*p.scale)
}

func (p *picturePainter) path(points []cluster.Point) []scene.Point {
	path := make([]scene.Point, len(points))
	for i, at := range points {
		path[i] = p.point(at)
	}
	return path
}

func (p *picturePainter) rect(r cluster.Rect) scene.Box {
	corner := p.point(cluster.Point{X: r.X, Y: r.Y})
	return scene.Box{Left: corner.X, Top: corner.Y, Right: corner.X + r.W*p.scale, Bottom: corner.Y + r.H*p.scale}
}
