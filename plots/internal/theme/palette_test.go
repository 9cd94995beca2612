package theme

import (
	"math"
	"testing"
)

// The ratios are those that WCAG's own examples and WebAIM's checker give.
func TestContrast(t *testing.T) {
	for hex, want := range map[uint32]float64{0x000000: 21, 0xffffff: 1, 0x767676: 4.54, 0x0000ff: 8.59, 0xff0000: 4.00} {
		if got := Contrast(rgb(hex), white); math.Abs(got-want) > 0.01 {
			t.Errorf("%06x on white has a contrast of %.2f, want %.2f", hex, got, want)
		}
	}
}

func TestTheColoursThatAreLeftOutCanBeReadOnAnyBackground(t *testing.T) {
	for hex := uint32(0); hex <= 0xffffff; hex += 0x012345 {
		theme := Find((&Palette{Background: rgb(hex)}).String())
		for i, ink := range theme.Inks() {
			if got := Contrast(ink, theme.Paper); got < GraphicContrast || i < 2 && got < TextContrast {
				t.Fatalf("%s on %s has a contrast of %.2f", Hex(ink), Hex(theme.Paper), got)
			}
		}
	}
}

func TestAChosenColourIsKeptExactly(t *testing.T) {
	pale := rgb(0xeeeeee)
	if theme := (&Palette{Background: white, Text: pale, Lanes: []Color{pale}}).Theme(); theme.Ink != pale || theme.Lane(0).Color != pale || theme.Lane(1).Color == pale {
		t.Errorf("the theme is %+v", theme)
	}
}
