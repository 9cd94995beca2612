package theme

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
)

// Palette is the colours that a user chose. Each may be left out.
type Palette struct {
	// Base names the built-in theme that gives the other colours. By default it is the one that suits the background.
	Base                                                string
	Background, Text, Muted, Accent, Good, Warning, Bad Color
	Lanes                                               []Color
}

// String returns the palette as a text that [Find] takes.
func (p *Palette) String() string {
	text, _ := json.Marshal(p) // it holds only strings and numbers
	return string(text)
}

// Find returns the theme that has a name, or that the text of a [Palette] describes, or nil.
func Find(text string) *Theme {
	if t := builtIn(text); t != nil {
		return t
	}
	var p Palette
	if json.Unmarshal([]byte(text), &p) != nil {
		return nil
	}
	return p.Theme()
}

func builtIn(name string) *Theme {
	if i := slices.IndexFunc(All, func(t *Theme) bool { return t.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// The least contrast that WCAG 2 asks of ordinary text, and of large text and graphics.
const (
	TextContrast    = 4.5
	GraphicContrast = 3
)

var black, white = rgb(0x000000), rgb(0xffffff)

// Theme returns the palette's theme. A colour that the palette leaves out is the base theme's, made lighter or darker
// if it could not be read on the background.
func (p *Palette) Theme() *Theme {
	base := builtIn(p.Base)
	if base == nil {
		base = builtIn("light")
		if p.Background.A != 0 && isDark(p.Background) || p.Background.A == 0 && p.Text.A != 0 && !isDark(p.Text) {
			base = builtIn("dark")
		}
	}
	t := *base
	t.Name, t.Paper = p.String(), cmp.Or(p.Background, base.Paper)
	t.Ink = cmp.Or(p.Text, t.legible(base.Ink, TextContrast))
	if t.Ink != base.Ink || t.Paper != base.Paper {
		t.Muted = t.Tint(t.Ink, 0.7)
	}
	t.Muted = cmp.Or(p.Muted, t.legible(t.Muted, TextContrast))
	t.Calm, t.Good = cmp.Or(p.Accent, t.legible(base.Calm, GraphicContrast)), cmp.Or(p.Good, t.legible(base.Good, GraphicContrast))
	t.Notice, t.Alarm = cmp.Or(p.Warning, t.legible(base.Notice, GraphicContrast)), cmp.Or(p.Bad, t.legible(base.Alarm, GraphicContrast))
	t.lanes = slices.Clone(p.Lanes)
	for _, c := range base.lanes[min(len(p.Lanes), len(base.lanes)):] {
		t.lanes = append(t.lanes, t.legible(c, GraphicContrast))
	}
	return &t
}

// IsDark reports whether the theme's background is dark.
func (t *Theme) IsDark() bool { return isDark(t.Paper) }

func isDark(c Color) bool { return Contrast(c, white) > Contrast(c, black) }

// legible moves a colour towards black or white until it has enough contrast with the background.
func (t *Theme) legible(c Color, least float64) Color {
	const steps = 20
	from, to := Theme{Paper: c}, black
	if t.IsDark() {
		to = white
	}
	for step := range steps {
		if moved := from.Tint(to, float64(step)/steps); Contrast(moved, t.Paper) >= least {
			return moved
		}
	}
	return to
}

// Contrast returns the contrast ratio of two colours as WCAG 2 defines it, from 1 to 21.
func Contrast(a, b Color) float64 {
	x, y := luminance(a), luminance(b)
	return (max(x, y) + 0.05) / (min(x, y) + 0.05)
}

func luminance(c Color) float64 {
	linear := func(channel uint8) float64 {
		v := float64(channel) / 255
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}
