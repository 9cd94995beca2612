package scene

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"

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
	inks, logo := t.Inks(), logoColors(t)
	tints := (256 - len(q.palette) - len(logo)) / len(inks)
	for _, ink := range inks {
		for i := range tints {
			q.palette = append(q.palette, t.Tint(ink, float64(i+1)/float64(tints)))
		}
	}
	q.palette = append(q.palette, logo...)
	return q
}

// logoColors returns the commonest colours of a theme's logo, with one of each group of similar colours.
func logoColors(t *theme.Theme) (colors color.Palette) {
	const most, similar = 32, 0xf0
	if t.Logo == nil {
		return nil
	}
	counts, bounds := map[theme.Color]int{}, t.Logo.Pixels.Bounds()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if c := color.NRGBAModel.Convert(t.Logo.Pixels.At(x, y)).(color.NRGBA); c.A == 0xff {
				counts[c]++
			}
		}
	}
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b theme.Color) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	taken := map[[3]uint8]bool{}
	for _, c := range commonest {
		if group := [3]uint8{c.R & similar, c.G & similar, c.B & similar}; !taken[group] && len(colors) < most {
			taken[group], colors = true, append(colors, c)
		}
	}
	return colors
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
