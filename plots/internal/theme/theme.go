// Package theme holds the colours of figures, and the look that a lane keeps
// in all of them.
//
// This package is not a stable API.
package theme

import (
	"fmt"
	"image/color"

	"github.com/loopsim/loopsim/plots/internal/picture"
	"github.com/loopsim/loopsim/plots/internal/typeface"
	"github.com/loopsim/loopsim/sim/record"
)

// Color is an opaque colour. The zero Color is none.
type Color = color.NRGBA

// Theme is a set of colours.
type Theme struct {
	Name                string
	Paper, Ink, Muted   Color
	Alarm, Calm, Notice Color
	// Good is for a lane that went well.
	Good  Color
	lanes []Color
	// Dashed gives each lane a dash pattern, for a theme whose colours are hard to tell apart.
	Dashed bool
	// Font and Logo are a user's own, or nil.
	Font *typeface.Font
	Logo *picture.Picture
}

func rgb(hex uint32) Color {
	return Color{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func rgbs(hexes ...uint32) []Color {
	colors := make([]Color, len(hexes))
	for i, hex := range hexes {
		colors[i] = rgb(hex)
	}
	return colors
}

// All are the themes, the default first. The lanes' colours follow Okabe and
// Ito's palette for colour-blind readers, with the pale ones darkened until
// they can be read as text.
var All = []*Theme{
	{
		Name: "light", Paper: rgb(0xffffff), Ink: rgb(0x1a1d21), Muted: rgb(0x5b636e),
		Alarm: rgb(0xc4122f), Calm: rgb(0x0072b2), Notice: rgb(0xb36b00), Good: rgb(0x1a7f37),
		lanes: rgbs(0xd55e00, 0x0072b2, 0x008561, 0xb0508a, 0x332288, 0xa37500, 0x2b8fc2, 0x444444),
	},
	{
		Name: "dark", Paper: rgb(0x14171c), Ink: rgb(0xf2f4f7), Muted: rgb(0xa3acb9),
		Alarm: rgb(0xff6b7d), Calm: rgb(0x56b4e9), Notice: rgb(0xf0b840), Good: rgb(0x56d364),
		lanes: rgbs(0xff8a3d, 0x56b4e9, 0x2fcf9f, 0xe89ac4, 0xa99bff, 0xf0e442, 0xa8e6ff, 0xcccccc),
	},
	{
		Name: "print", Paper: rgb(0xffffff), Ink: rgb(0x000000), Muted: rgb(0x4d4d4d),
		Alarm: rgb(0x000000), Calm: rgb(0x555555), Notice: rgb(0x333333), Good: rgb(0x767676),
		lanes: rgbs(0x000000, 0x555555, 0x222222, 0x666666), Dashed: true,
	},
}

// Marker is a shape that tells lanes apart without colour.
type Marker int

// The markers.
const (
	Circle Marker = iota
	Square
	Triangle
	Diamond
	Wedge // a triangle, point down
	Plus
	Star
	Hexagon
	markers
)

// Lane is how a lane is drawn.
type Lane struct {
	Color  Color
	Marker Marker
	// Dash is the lengths of ink and gap in turn, in line widths; nil is solid.
	Dash []float64
}

var dashes = [][]float64{nil, {4, 1.5}, {1.5, 1.5}, {5, 1.5, 1.5, 1.5}, {8, 2}}

// Lane returns the look of the lane at a position in its scenario file, so
// leaving other lanes out does not change it.
func (t *Theme) Lane(position int) Lane {
	dash := position / len(t.lanes)
	if t.Dashed {
		dash = position
	}
	return Lane{t.lanes[position%len(t.lanes)], Marker(position) % markers, dashes[dash%len(dashes)]}
}

// Tint mixes a colour with the background. Strength 0 gives the background, and 1 gives the colour.
func (t *Theme) Tint(c Color, strength float64) Color {
	mix := func(paper, ink uint8) uint8 {
		return uint8(float64(paper) + (float64(ink)-float64(paper))*strength + 0.5)
	}
	return Color{R: mix(t.Paper.R, c.R), G: mix(t.Paper.G, c.G), B: mix(t.Paper.B, c.B), A: 0xff}
}

// Inks returns every colour of the theme but the paper.
func (t *Theme) Inks() []Color {
	return append([]Color{t.Ink, t.Muted, t.Alarm, t.Calm, t.Notice, t.Good}, t.lanes...)
}

// Hex writes a colour for CSS.
func Hex(c Color) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Mark returns the colour of a verdict's mark.
func (t *Theme) Mark(v record.Verdict) Color {
	switch v {
	case record.Failed:
		return t.Alarm
	case record.Degraded:
		return t.Notice
	default:
		return t.Good
	}
}
