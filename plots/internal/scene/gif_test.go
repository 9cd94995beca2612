package scene

import (
	"bytes"
	"compress/lzw"
	"image"
	"io"
	"testing"

	"pgregory.net/rapid"
)

func TestCompressionIsLZW(t *testing.T) {
	c := newCompressor()
	rapid.Check(t, func(t *rapid.T) {
		var pixels []byte
		noise := rapid.Uint64().Draw(t, "seed")
		for range rapid.IntRange(1, 6).Draw(t, "stretches") {
			pixels = append(pixels, bytes.Repeat([]byte{rapid.Byte().Draw(t, "pixel")}, rapid.IntRange(1, 50_000).Draw(t, "run"))...)
			for range rapid.IntRange(0, 6000).Draw(t, "noise") {
				noise = mix(noise, 1)
				pixels = append(pixels, byte(noise%23))
			}
		}
		var want bytes.Buffer
		w := lzw.NewWriter(&want, lzw.LSB, 8)
		if _, err := io.Copy(w, bytes.NewReader(pixels)); err != nil {
			t.Fatal(err)
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		if got := c.compress(pixels); !bytes.Equal(got, want.Bytes()) {
			t.Fatalf("%d bytes, which differ from the %d of compress/lzw", len(got), want.Len())
		}
	})
}

func TestOnlyTheEndOfAGrowingLineIsRedrawn(t *testing.T) {
	s, page := waveScene(nil), Page{Width: 600, Height: 200}
	axis := &Axis{To: 600, Right: 600}
	s.Marks[0].Along = axis
	s.Pen().Along(axis).As(Backdrop).Rect(Fill(s.Theme.Calm), Box{0, 20, 600, 180})
	r := newRedrawer(page)
	r.draw(View{Scene: s, Until: 500})
	var changed image.Rectangle
	for _, area := range r.draw(View{Scene: s, Until: 520}) {
		changed = changed.Union(area)
	}
	if changed.Min.X < 400 || changed.Min.X > 500 || changed.Max.X < 520 {
		t.Errorf("redrew %v, want little more than x from 500 to 520", changed)
	}
}
