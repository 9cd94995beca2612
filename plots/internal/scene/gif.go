package scene

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"io"
	"slices"
	"time"
)

// GIF writes views as the frames of a GIF that loops. Each is shown for its Hold. Only what differs from the previous
// view is drawn and stored.
func GIF(w io.Writer, views []View, page Page) error {
	r, q := newRedrawer(page), newQuantizer(views[0].Theme)
	picture := image.NewPaletted(r.pixels.Rect, q.palette)
	out := newGIFWriter(picture.Rect, q.palette)
	for _, v := range views {
		changed := r.draw(v)
		for _, area := range changed {
			q.reduce(picture, r.pixels, area)
		}
		out.add(picture, changed, v.Hold)
	}
	_, err := w.Write(out.finish())
	return err
}

// gifWriter encodes pictures as a GIF89a file. It stays one picture behind, because a pixel can only become
// transparent again if the frame before is erased there.
type gifWriter struct {
	file       []byte
	compressor *compressor
	// pending is the picture that is not yet written, and hold is how long it is shown.
	pending *image.Paletted
	hold    time.Duration
	// screen is what a viewer shows before that. It differs from pending only in the areas that are stale.
	screen *image.Paletted
	stale  []image.Rectangle
	frame  []byte
}

func newGIFWriter(bounds image.Rectangle, palette color.Palette) *gifWriter {
	const has256Colours, loopForEver = 0xf7, "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	file := append(appendWords([]byte("GIF89a"), bounds.Dx(), bounds.Dy()), has256Colours, unpainted, 0)
	for _, c := range palette {
		rgb := color.RGBAModel.Convert(c).(color.RGBA)
		file = append(file, rgb.R, rgb.G, rgb.B)
	}
	file = append(file, make([]byte, 3*(256-len(palette)))...)
	return &gifWriter{
		file: append(file, loopForEver...), compressor: newCompressor(),
		pending: image.NewPaletted(bounds, palette), screen: image.NewPaletted(bounds, palette), frame: make([]byte, bounds.Dx()*bounds.Dy()),
	}
}

// add takes the next picture, which differs from the last only in some areas.
func (g *gifWriter) add(picture *image.Paletted, areas []image.Rectangle, hold time.Duration) {
	var changed []image.Rectangle
	var erased image.Rectangle
	for _, area := range areas {
		differs, erases := compare(g.pending, picture, area)
		if differs {
			changed = append(changed, area)
		}
		if erases {
			erased = erased.Union(area)
		}
	}
	if changed != nil && g.hold > 0 {
		g.writePending(erased)
	}
	for _, area := range changed {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			copy(rowOf(g.pending, area, y), rowOf(picture, area, y))
		}
	}
	g.stale, g.hold = append(g.stale, changed...), g.hold+hold
}

// compare reports whether an area changes from one picture to the next, and whether a pixel in it becomes transparent.
func compare(before, after *image.Paletted, area image.Rectangle) (differs, erases bool) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		old, row := rowOf(before, area, y), rowOf(after, area, y)
		if bytes.Equal(old, row) {
			continue
		}
		differs = true
		for x := range row {
			if row[x] == unpainted && old[x] != unpainted {
				return true, true
			}
		}
	}
	return differs, false
}

// writePending writes the pixels in which the pending picture differs from the screen. If erased is not empty, the
// frame covers it, and is erased once it has been shown.
func (g *gifWriter) writePending(erased image.Rectangle) {
	bounds := erased
	for _, area := range g.stale {
		bounds = bounds.Union(area)
	}
	if bounds.Empty() { // a frame must have a pixel
		bounds = image.Rect(0, 0, 1, 1)
	}
	frame := &image.Paletted{Pix: g.frame[:bounds.Dx()*bounds.Dy()], Stride: bounds.Dx(), Rect: bounds}
	clear(frame.Pix)
	for _, area := range g.stale {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			shown, out := rowOf(g.screen, area, y), rowOf(frame, area, y)
			for x, pixel := range rowOf(g.pending, area, y) {
				if pixel != shown[x] {
					out[x], shown[x] = pixel, pixel
				}
			}
		}
	}
	g.writeFrame(frame, !erased.Empty())
	g.stale, g.hold = g.stale[:0], 0
	if !erased.Empty() {
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			clear(rowOf(g.screen, bounds, y))
		}
		g.stale = append(g.stale, bounds)
	}
}

func (g *gifWriter) writeFrame(frame *image.Paletted, erase bool) {
	const (
		control, descriptor         = "\x21\xf9\x04", 0x2c
		hasTransparent, kept, wiped = 1, 1 << 2, 2 << 2
		tick, pixelBits, blockSize  = 10 * time.Millisecond, 8, 255
	)
	flags := byte(hasTransparent | kept)
	if erase {
		flags = hasTransparent | wiped
	}
	file := append(append(g.file, control...), flags)
	file = append(appendWords(file, int(g.hold/tick)), unpainted, 0, descriptor)
	file = append(appendWords(file, frame.Rect.Min.X, frame.Rect.Min.Y, frame.Rect.Dx(), frame.Rect.Dy()), 0, pixelBits)
	for block := range slices.Chunk(g.compressor.compress(frame.Pix), blockSize) {
		file = append(append(file, byte(len(block))), block...)
	}
	file = append(file, 0)
	g.file = file
}

// finish returns the file. A viewer clears the screen before it starts again.
func (g *gifWriter) finish() []byte {
	const trailer = 0x3b
	g.writePending(image.Rectangle{})
	return append(g.file, trailer)
}

func rowOf(img *image.Paletted, area image.Rectangle, y int) []byte {
	return img.Pix[img.PixOffset(area.Min.X, y):][:area.Dx()]
}

func appendWords(b []byte, words ...int) []byte {
	for _, w := range words {
		b = binary.LittleEndian.AppendUint16(b, uint16(w))
	}
	return b
}
