// Package typeface holds the built-in fonts, and shapes text in a font that a user supplies.
//
// This package is not a stable API.
package typeface

import (
	"sync"

	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
)

// Face is a built-in font. Liberation Sans has Arial's widths, and Liberation Mono has Courier New's. So a slide
// editor that ignores the fonts in an SVG still lays the text out correctly.
type Face int

// The built-in fonts.
const (
	Regular Face = iota
	Bold
	Mono
)

// Faces lists the built-in fonts.
var Faces = [...]Face{Regular, Bold, Mono}

// TTF returns the font's file, which must not be modified.
func (f Face) TTF() []byte {
	return [...][]byte{liberationsansregular.TTF, liberationsansbold.TTF, liberationmonoregular.TTF}[f]
}

// Family returns the name of the font's family.
func (f Face) Family() string {
	if f == Mono {
		return "Liberation Mono"
	}
	return "Liberation Sans"
}

var parsed = [...]func() *opentype.Font{parseOnce(Regular), parseOnce(Bold), parseOnce(Mono)}

func parseOnce(f Face) func() *opentype.Font {
	return sync.OnceValue(func() *opentype.Font {
		face, err := opentype.Parse(f.TTF())
		if err != nil {
			panic(err) // it is compiled in
		}
		return face
	})
}

// Parsed returns the font, for measuring and drawing.
func (f Face) Parsed() *opentype.Font { return parsed[f]() }

// Has reports whether the font can draw a character.
func (f Face) Has(r rune) bool {
	glyph, err := f.Parsed().GlyphIndex(nil, r)
	return err == nil && glyph != 0 && r <= 0xffff // the PDF library takes only 16-bit characters
}
