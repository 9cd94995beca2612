package scene

import (
	"image"
	"math"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/theme"
)

func waveScene(dash []float64) *Scene {
	var wave []Point
	for x := 0.0; x < 600; x += 3 {
		wave = append(wave, Pt(x, 100+80*math.Sin(x/9)))
	}
	s := &Scene{Width: 600, Height: 200, Theme: theme.All[0]}
	s.Pen().Line(Stroke(s.Theme.Ink, 5, dash...), wave...)
	return s
}

func TestALineInPiecesLooksWhole(t *testing.T) {
	page := Page{Width: 600, Height: 200}
	for _, dash := range [][]float64{nil, {4, 1.5}} {
		s := waveScene(dash)
		canvas := page.canvas()
		painter{canvas, 1, 200}.paint(&s.Marks[0])
		whole, pieces := canvas.Image().(*image.RGBA), s.Whole().Image(page)
		for i := range whole.Pix {
			if a, b := whole.Pix[i], pieces.Pix[i]; max(a, b)-min(a, b) > 128 {
				t.Fatalf("with the dashes %v, the pixel at %d, %d is %d, want %d", dash, i/4%600, i/4/600, b, a)
			}
		}
	}
}
