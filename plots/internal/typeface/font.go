package typeface

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/bidi"
)

// File is a font file that a user supplied.
type File struct {
	Data []byte
	font *font.Font
}

// Parse reads a TrueType, OpenType or WOFF file. Of a collection, it takes the first font.
func Parse(data []byte) (file *File, err error) {
	defer func() {
		if recover() != nil { // the library trusts that each table is as long as the font's directory says
			file, err = nil, errors.New("the font is damaged")
		}
	}()
	faces, err := font.ParseTTC(bytes.NewReader(data))
	if err != nil || len(faces) == 0 {
		return nil, errors.New("it is not a TrueType, OpenType or WOFF 1 font")
	}
	if _, ok := faces[0].GlyphDataOutline(0); !ok {
		return nil, errors.New("the font has only bitmaps, and no outlines")
	}
	return &File{data, faces[0].Font}, nil
}

// Font is a user's font in two weights. A character that it lacks comes from the built-in font. It is safe for
// concurrent use.
//
// Its text is drawn as outlines in every format. That works for any font file, and for writing systems whose letters
// join or run from right to left, which the PDF and raster libraries cannot set.
type Font struct {
	// Bold is nil if the bold weight is made from Regular.
	Regular, Bold *File

	mutex     sync.Mutex
	choices   map[Face]fontList
	thickened *font.Face
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
	lines     map[lineKey]*Line
	glyphs    map[glyphKey]*Glyph
}

type lineKey struct {
	text string
	face Face
}

type glyphKey struct {
	face *font.Face
	id   font.GID
}

// fontList holds fonts in order of preference.
type fontList []*font.Face

func (l fontList) find(r rune) int {
	return slices.IndexFunc(l, func(f *font.Face) bool {
		_, has := f.NominalGlyph(r)
		return has
	})
}

// ResolveFace returns the first font that has a character.
func (l fontList) ResolveFace(r rune) *font.Face { return l[max(l.find(r), 0)] }

// New returns a font. If bold is nil, it uses the bold weight of a variable font, or else thickens the regular one.
func New(regular, bold *File) *Font {
	f := &Font{Regular: regular, Bold: bold, lines: map[lineKey]*Line{}, glyphs: map[glyphKey]*Glyph{}}
	plain, heavy := regular.at(400), regular.at(700)
	if bold != nil {
		heavy = bold.at(700)
	} else if slices.Equal(plain.Coords(), heavy.Coords()) {
		f.thickened = heavy
	}
	f.choices = map[Face]fontList{Regular: {plain, builtIn(Regular)}, Bold: {heavy, builtIn(Bold), plain}, Mono: {builtIn(Mono), plain}}
	return f
}

// at returns the font at a weight. A font that is not variable has only its own.
func (f *File) at(weight float32) *font.Face {
	face := font.NewFace(f.font)
	face.SetVariations([]font.Variation{{Tag: opentype.MustNewTag("wght"), Value: weight}})
	return face
}

func builtIn(f Face) *font.Face {
	face, err := font.ParseTTF(bytes.NewReader(f.TTF()))
	if err != nil {
		panic(err) // it is compiled in
	}
	return face
}

// Has reports whether the font, or the built-in one behind it, can draw a character.
func (f *Font) Has(face Face, r rune) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.choices[face].find(r) >= 0
}

// Em is the size of the font in the units of a [Line].
const Em = 1000

// Line is a text that is ready to draw. Its origin is the left end of its baseline, and y runs upward.
type Line struct {
	Width  float64
	Glyphs []Placed
}

// Placed is a glyph at a position.
type Placed struct {
	*Glyph
	X, Y float64
}

// Glyph is the shape of a character.
type Glyph struct {
	Outline []Segment
	// Thicken is the width of a stroke along the outline, which makes a regular glyph look bold.
	Thicken float64
}

// Segment is a step of an outline: a move or a line to one point, or a cubic curve with three.
type Segment struct {
	Move   bool
	Points []Point
}

// Point is a position in a glyph.
type Point struct{ X, Y float64 }

// Shape returns the glyphs of a text, in place of a built-in font.
func (f *Font) Shape(face Face, text string) *Line {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	key := lineKey{text, face}
	if line := f.lines[key]; line != nil {
		return line
	}
	runes, line := []rune(text), &Line{}
	if text == "" { // the segmenter would choose no font for it
		return line
	}
	whole := shaping.Input{Text: runes, RunEnd: len(runes), Direction: directionOf(runes), Size: fixed.I(Em)}
	for _, run := range leftToRight(f.segmenter.Split(whole, f.choices[face]), whole.Direction) {
		for _, g := range f.shaper.ShapeNoExtents(run).Glyphs {
			if glyph := f.glyph(run.Face, g.GlyphID); len(glyph.Outline) > 0 {
				line.Glyphs = append(line.Glyphs, Placed{glyph, line.Width + float64(g.XOffset)/64, float64(g.YOffset) / 64})
			}
			line.Width += float64(g.Advance) / 64
		}
	}
	f.lines[key] = line
	return line
}

// directionOf returns the direction of a text's first letter.
func directionOf(text []rune) di.Direction {
	for _, r := range text {
		properties, _ := bidi.LookupRune(r)
		if class := properties.Class(); class == bidi.R || class == bidi.AL {
			return di.DirectionRTL
		} else if class == bidi.L {
			break
		}
	}
	return di.DirectionLTR
}

// leftToRight puts runs that are in reading order into the order in which they stand on the page.
func leftToRight(runs []shaping.Input, overall di.Direction) []shaping.Input {
	for start := 0; start < len(runs); start++ {
		end := start
		for end < len(runs) && runs[end].Direction != overall {
			end++
		}
		slices.Reverse(runs[start:end])
		start = end
	}
	if overall == di.DirectionRTL {
		slices.Reverse(runs)
	}
	return runs
}

func (f *Font) glyph(face *font.Face, id font.GID) *Glyph {
	key := glyphKey{face, id}
	if g := f.glyphs[key]; g != nil {
		return g
	}
	g, scale := &Glyph{}, Em/float64(face.Upem())
	if face == f.thickened {
		g.Thicken = Em / 30
	}
	outline, _ := face.GlyphDataOutline(id) // a glyph that has none is left blank
	var pen Point
	for _, s := range outline.Segments {
		var points []Point
		for _, p := range s.ArgsSlice() {
			points = append(points, Point{float64(p.X) * scale, float64(p.Y) * scale})
		}
		if s.Op == opentype.SegmentOpQuadTo { // PDF has only cubic curves
			points = []Point{twoThirds(pen, points[0]), twoThirds(points[1], points[0]), points[1]}
		}
		g.Outline, pen = append(g.Outline, Segment{s.Op == opentype.SegmentOpMoveTo, points}), points[len(points)-1]
	}
	f.glyphs[key] = g
	return g
}

func twoThirds(from, to Point) Point { return Point{(from.X + 2*to.X) / 3, (from.Y + 2*to.Y) / 3} }
