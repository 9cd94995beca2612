package scene

import (
	"image"
	"image/color"

	"github.com/loopsim/loopsim/plots/internal/theme"
)

// unpainted is the palette index of the transparent pixel.
const unpainted = 0

// quantizer maps pictures to a palette of a theme's colours, each in tints.
type quantizer struct {
	palette color.Palette
	known   map[color.RGBA]uint8
}

func newQuantizer(t *theme.Theme) *quantizer {
	q := &quantizer{palette: color.Palette{color.Transparent, t.Paper}, known: map[color.RGBA]uint8{}}
	inks := t.Inks()
	tints := (256 - len(q.palette)) / len(inks)
	for _, ink := range inks {
		for i := range tints {
			q.palette = append(q.palette, t.Tint(ink, float64(i+1)/float64(tints)))
		}
	}
	return q
}

// reduce converts an area of a picture.
func (q *quantizer) reduce(out *image.Paletted, img *image.RGBA, area image.Rectangle) {
	last, index := color.RGBA{}, uint8(unpainted)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		from, to := img.Pix[img.PixOffset(area.Min.X, y):], out.Pix[out.PixOffset(area.Min.X, y):][:area.Dx()]
		for i := range to {
			p := from[4*i : 4*i+4 : 4*i+4]
			if c := (color.RGBA{p[0], p[1], p[2], p[3]}); c != last {
				last, index = c, q.index(c)
			}
			to[i] = index
		}
	}
}

func (q *quantizer) index(c color.RGBA) uint8 {
	index, ok := q.known[c]
	if !ok && c.A >= 0x80 { // a GIF's pixel is either clear or not
		solid := color.NRGBAModel.Convert(c).(color.NRGBA)
		solid.A = 0xff
		index = uint8(1 + q.palette[1:].Index(solid))
		q.known[c] = index
	}
	return index
}
