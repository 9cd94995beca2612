package plots_test

import (
	"bytes"
	"image"
	"image/color/palette"
	"image/gif"
	"image/jpeg"
	"image/png"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/plots/internal/typeface"
)

// FuzzFont overwrites a few bytes of a real font, since a whole one is too large to mutate well.
func FuzzFont(f *testing.F) {
	f.Add(uint32(0), []byte{})
	f.Add(uint32(20), []byte{0xff, 0xff})
	f.Fuzz(func(t *testing.T, at uint32, damage []byte) {
		data := bytes.Clone(goregular.TTF)
		copy(data[int(at)%len(data):], damage)
		file, err := typeface.Parse(data)
		if err != nil {
			return
		}
		for _, face := range []typeface.Face{typeface.Regular, typeface.Bold} {
			if line := typeface.New(file, nil).Shape(face, "Zürich 5 → Pods"); len(line.Glyphs) == 0 && len(damage) == 0 {
				t.Error("the undamaged font draws nothing")
			}
		}
	})
}

func FuzzPicture(f *testing.F) {
	var asPNG, asJPEG, asGIF bytes.Buffer
	small := image.NewPaletted(image.Rect(0, 0, 9, 5), palette.WebSafe)
	if png.Encode(&asPNG, small) != nil || jpeg.Encode(&asJPEG, small, nil) != nil || gif.Encode(&asGIF, small, nil) != nil {
		f.Fatal("cannot encode the seeds")
	}
	f.Add(asPNG.Bytes())
	f.Add(asJPEG.Bytes())
	f.Add(asGIF.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if logo, err := plots.ReadLogo(data); err == nil && logo.Pixels.Bounds().Empty() {
			t.Error("an empty picture was accepted")
		}
	})
}
