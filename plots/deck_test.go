package plots

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/draw"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/loopsim/loopsim/plots/internal/markdown"
	"github.com/loopsim/loopsim/plots/internal/scene"
)

func cardWords(t *testing.T, c Card) (got []string) {
	t.Helper()
	s, fits := layOutCard(c, Defaults())
	if found := collisions(s.Whole()); !fits || found != nil {
		t.Errorf("it fits: %v; collisions: %q", fits, found)
	}
	for _, m := range s.Marks {
		switch {
		case m.Role != scene.Label:
		case m.Mono:
			got = append(got, "`"+m.Text+"`")
		case m.Bold:
			got = append(got, strings.ToUpper(m.Text))
		default:
			got = append(got, m.Text)
		}
	}
	return got
}

func TestACardFollowsCommonMark(t *testing.T) {
	for text, want := range map[string]string{
		"# Top\nRun `go test`, *now*.\n\n- one\n  item":                        "TOP|Run|`go test`|,|NOW|.|•|one item",
		"2 * 3, `*.yaml`, \\*a\\* <b> [link](x)\n\n3. one\n4. two\n   * three": "2 * 3,|`*.yaml`|, *a* <b>|link|3.|one|4.|two|•|three",
		"```\nif a {\n\tb\n}\n```":                                             "`if a {`|`  b`|`}`",
	} {
		equal(t, text, strings.Join(cardWords(t, Card{Text: text}), "|"), want)
	}
}

func TestTextWithoutSpacesWraps(t *testing.T) {
	for _, letter := range []string{"字", "x"} {
		lines := cardWords(t, Card{Text: strings.Repeat(letter, 200)})
		if kept := len([]rune(strings.Join(lines, ""))); len(lines) < 3 || kept != 200 {
			t.Errorf("%d of 200 letters are on %d lines", kept, len(lines))
		}
	}
}

func TestMarkdownMeansTheSameWhenWrittenAgain(t *testing.T) {
	const text = "1\\. a \\&amp; <i> `` a`b `` **bold** `code` [to](https://example.org/a) \\[x\\]\n\n- one\n  1. two\n\n     ````\n     ```\n     ````\n- three\n"
	blocks := markdown.Blocks(text)
	if got := markdown.Blocks(markdown.Write(blocks)); !reflect.DeepEqual(got, blocks) {
		t.Errorf("got %+v, want %+v", got, blocks)
	}
}

func TestTextInASitesIndexStaysText(t *testing.T) {
	const text = `<script>alert("{{items}}")</script>`
	pages, err := DrawSite(text, text, []Entry{{Heading: text, Card: Card{Kicker: text, Title: text, Text: text, Commands: []string{text}}}}, Defaults())
	if err != nil {
		t.Fatal(err)
	}
	var b bytes.Buffer
	if err := pages[0].Write(&b); err != nil {
		t.Fatal(err)
	}
	if page := b.String(); strings.Contains(page, "<script") || strings.Count(page, "&lt;script&gt;") != 8 || !strings.Contains(page[:1024], SiteMark) {
		t.Errorf("the index is:\n%s", page)
	}
}

// branded has a font that is much wider than the built-in one, and a black logo.
func branded(t *testing.T) Options {
	t.Helper()
	font, err := ParseFont(gomono.TTF)
	if err != nil {
		t.Fatal(err)
	}
	logo := image.NewNRGBA(image.Rect(0, 0, 40, 10))
	draw.Draw(logo, logo.Rect, image.Black, image.Point{}, draw.Src)
	return with(func(o *Options) { o.Font, o.Logo = NewFont(font, nil), &Picture{Pixels: logo, Format: "png"} })
}

func TestAThemesFontAndLogoReachEveryKind(t *testing.T) {
	o := branded(t)
	for _, o.Kind = range Kinds {
		v := views(t, recording(t, "split-brain"), o)[0]
		if i := slices.IndexFunc(v.Marks, func(m scene.Mark) bool { return m.Role == scene.Label && m.Font == nil }); i >= 0 {
			t.Errorf("%s has %q in the built-in font", o.Kind, v.Marks[i].Text)
		}
		logo := named(v, "logo")[0]
		if slices.ContainsFunc(v.Marks, func(m scene.Mark) bool { return m.Role == scene.Label && m.Touches(logo.Box) }) {
			t.Errorf("%s has text over the logo", o.Kind)
		}
	}
}

// Go Mono's characters are all 0.6 em wide. It has no Hebrew, which the built-in font does.
func TestAUsersFontIsMeasuredAndOrdered(t *testing.T) {
	st := scene.Style{Size: 100, Font: branded(t).Font}
	if got := st.Measure("iiiWW"); got < 299 || got > 301 {
		t.Errorf("five characters are %g wide, want 300", got)
	}
	alef, pair := st.Font.Shape(0, "א").Glyphs[0], st.Font.Shape(0, "אב").Glyphs
	if len(pair) != 2 || pair[1].Glyph != alef.Glyph || pair[1].X <= pair[0].X {
		t.Errorf("the first letter of a Hebrew word is not on the right: %+v", pair)
	}
}

func TestAnSVGHoldsOnlyWhatItUses(t *testing.T) {
	for name, o := range map[string]Options{"the built-in font": Defaults(), "a user's font": branded(t)} {
		o.Format = SVG
		file := render(t, o, recording(t, "missed-event"))
		if err := xml.Unmarshal(file, new(struct{})); err != nil || len(file) > 120_000 {
			t.Errorf("with %s it has %d bytes, and the error %v", name, len(file), err)
		}
	}
}
