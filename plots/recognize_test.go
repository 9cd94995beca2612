package plots

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/theme"
)

func TestOwnFiguresAreRecognized(t *testing.T) {
	r := recording(t, "missed-event")
	for _, format := range Formats {
		for i, name := range Themes() {
			o := small(format)
			o.Theme, o.Transparent = name, i == 1 && format != HTML
			if !Recognize(bytes.NewReader(render(t, o, r))) {
				t.Errorf("a %s in the theme %s is not recognized", format, name)
			}
		}
	}
}

func TestAFigureThatAnotherProgramSavedIsNotRecognized(t *testing.T) {
	r := recording(t, "missed-event")
	picture, _, err := image.Decode(bytes.NewReader(render(t, small(PNG), r)))
	if err != nil {
		t.Fatal(err)
	}
	var asPNG, asGIF bytes.Buffer
	if err := png.Encode(&asPNG, picture); err != nil {
		t.Fatal(err)
	}
	if err := gif.Encode(&asGIF, picture, nil); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{
		"PNG":           asPNG.Bytes(),
		"GIF":           asGIF.Bytes(),
		"annotated PDF": append(render(t, small(PDF), r), "21 0 obj\n<</Type /Annot>>\nendobj\n%%EOF\n"...),
		"SVG":           bytes.Replace(render(t, small(SVG), r), []byte("<svg "), []byte("<svg\n   version=\"1.1\" "), 1),
		"HTML":          []byte("<!doctype html><title>loopsim</title>"),
		"truncated PNG": asPNG.Bytes()[:30],
	} {
		if Recognize(bytes.NewReader(data)) {
			t.Errorf("the %s is recognized", name)
		}
	}
}

func TestAGIFFromAThemeWithFewerColoursIsRecognized(t *testing.T) {
	const tints = 19 // as with 13 colours
	light := theme.All[0]
	palette := color.Palette{color.Transparent, light.Paper}
	for i := range tints {
		palette = append(palette, light.Tint(light.Ink, float64(i+1)/tints))
	}
	var file bytes.Buffer
	if err := gif.Encode(&file, image.NewPaletted(image.Rect(0, 0, 4, 4), palette), nil); err != nil {
		t.Fatal(err)
	}
	if !Recognize(bytes.NewReader(file.Bytes())) {
		t.Error("it is not recognized")
	}
}
