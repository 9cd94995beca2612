package plots

import (
	"github.com/loopsim/loopsim/plots/internal/picture"
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/plots/internal/typeface"
)

type (
	// Palette is a user's own colours. Its String is a value for [Options.Theme].
	Palette = theme.Palette
	// Color is an opaque colour.
	Color = theme.Color
	// FontFile is one weight of a user's font.
	FontFile = typeface.File
	// Font is a user's font.
	Font = typeface.Font
	// Picture is a user's logo or illustration.
	Picture = picture.Picture
)

// The least contrast with the background that text and graphics should have.
const (
	TextContrast    = theme.TextContrast
	GraphicContrast = theme.GraphicContrast
)

// Contrast returns the contrast ratio of two colours, from 1 to 21.
func Contrast(a, b Color) float64 { return theme.Contrast(a, b) }

// ParseFont reads a font file.
func ParseFont(file []byte) (*FontFile, error) { return typeface.Parse(file) }

// NewFont returns a font. Its bold weight may be nil.
func NewFont(regular, bold *FontFile) *Font { return typeface.New(regular, bold) }

// ReadLogo reads a picture for the corner of a slide.
func ReadLogo(file []byte) (*Picture, error) { return picture.Read(file, 2*logoWidth) }

// ReadPicture reads a picture that may fill a slide.
func ReadPicture(file []byte) (*Picture, error) { return picture.Read(file, 2560) }

// Themes returns the names of the built-in themes.
func Themes() []string {
	names := make([]string, len(theme.All))
	for i, t := range theme.All {
		names[i] = t.Name
	}
	return names
}

// theme returns the theme, with the user's font and logo, or nil if there is no such theme.
func (o *Options) theme() *theme.Theme {
	t := theme.Find(o.Theme)
	if t == nil || o.Font == nil && o.Logo == nil {
		return t
	}
	own := *t
	own.Font, own.Logo = o.Font, o.Logo
	return &own
}

// lacking returns the characters of a text that the font cannot draw.
func (o *Options) lacking(text string) []rune { return scene.Style{Font: o.Font}.Lacking(text) }

// The room for a logo.
const logoWidth, logoHeight = 280, 72

// drawLogo puts the theme's logo in the top right corner of the room, and returns the box that it covers.
func (f *figure) drawLogo() scene.Box {
	corner := scene.Box{Left: f.room.Right, Top: f.room.Top, Right: f.room.Right, Bottom: f.room.Top}
	if f.Logo == nil {
		return corner
	}
	corner.Left, corner.Bottom = corner.Right-logoWidth, corner.Top+logoHeight
	covered := f.Pen().Named("logo").Picture(f.Logo, corner, scene.Right)
	covered.Left -= margin / 2
	return covered
}
