package scene

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"io"
	"time"

	"github.com/loopsim/loopsim/plots/internal/theme"
)

// GIF writes views as the frames of a GIF. Each frame is shown for each, and the last for pause. A frame with a
// subtitle stays long enough to be read. A frame stores only what differs from the previous frame.
func GIF(w io.Writer, views []View, page Page, each, pause time.Duration) error {
	const tick, reading = 10 * time.Millisecond, 2 * time.Second
	q := newQuantizer(views[0].Theme)
	out := &gif.GIF{Config: image.Config{ColorModel: q.palette, Width: page.Width, Height: page.Height}}
	var before *image.Paletted
	canvas := page.canvas()
	for _, v := range views {
		delay := int(each / tick)
		if v.Subtitle != nil {
			delay = int(max(each, reading) / tick)
		}
		now := q.reduce(v.drawOver(canvas, page))
		frame, disposal := now, byte(gif.DisposalBackground) // only a whole new frame can make a pixel clear again
		if !page.Transparent {
			frame, disposal = difference(before, now), gif.DisposalNone
		}
		if before != nil && bytes.Equal(before.Pix, now.Pix) {
			out.Delay[len(out.Delay)-1] += delay
			continue
		}
		out.Image, out.Delay, out.Disposal = append(out.Image, frame), append(out.Delay, delay), append(out.Disposal, disposal)
		before = now
	}
	out.Delay[len(out.Delay)-1] = int(pause / tick)
	return gif.EncodeAll(w, out)
}

// unpainted is the palette index of the transparent pixel.
const unpainted = 0

// quantizer maps pictures to a palette of a theme's colours, each in tints.
type quantizer struct {
	palette color.Palette
	known   map[color.RGBA]uint8
	// given and reduced are the input and output pixels of the previous picture. Most rows of the next picture are the
	// same.
	given, reduced []uint8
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

func (q *quantizer) reduce(img *image.RGBA) *image.Paletted {
	out := image.NewPaletted(img.Rect, q.palette)
	if q.given == nil {
		q.given = make([]uint8, len(img.Pix)) // all transparent, like out
	}
	copy(out.Pix, q.reduced)
	for y := range img.Rect.Dy() {
		if old, row := q.given[y*img.Stride:][:img.Stride], img.Pix[y*img.Stride:][:img.Stride]; !bytes.Equal(old, row) {
			q.reduceRow(out.Pix[y*out.Stride:][:out.Stride], row)
			copy(old, row)
		}
	}
	q.reduced = out.Pix
	return out
}

func (q *quantizer) reduceRow(out, row []uint8) {
	last, index := color.RGBA{}, uint8(unpainted)
	for i := range out {
		p := row[4*i : 4*i+4 : 4*i+4]
		if c := (color.RGBA{p[0], p[1], p[2], p[3]}); c != last {
			last, index = c, q.index(c)
		}
		out[i] = index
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

// difference returns the smallest frame that turns one picture into another.
func difference(before, now *image.Paletted) *image.Paletted {
	if before == nil {
		return now
	}
	frame, changed := image.NewPaletted(now.Rect, now.Palette), image.Rectangle{}
	for y := range now.Rect.Dy() {
		old, row := before.Pix[y*now.Stride:(y+1)*now.Stride], now.Pix[y*now.Stride:(y+1)*now.Stride]
		if bytes.Equal(old, row) {
			continue
		}
		for x := range row {
			if row[x] != old[x] {
				frame.Pix[y*now.Stride+x], changed = row[x], changed.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return frame.SubImage(changed).(*image.Paletted)
}
