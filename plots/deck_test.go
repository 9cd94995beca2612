package plots

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/scene"
	course "github.com/loopsim/loopsim/scenarios/tracks"
)

func TestEveryCardOfEveryTrackIsLegible(t *testing.T) {
	for _, name := range course.Names {
		for _, s := range course.Load(name).Stops {
			for _, text := range []string{s.Text, s.Point} {
				v := layOutCard(Card{Kicker: s.Chapter, Title: s.Title, Text: text, Commands: s.Commands}, Defaults()).Whole()
				small := slices.ContainsFunc(v.Marks, func(m scene.Mark) bool { return m.Role == scene.Label && m.Size < bodySize })
				if found := collisions(v); found != nil || small || strings.ContainsAny(words(v.Marks), "`…") {
					t.Errorf("%s: collisions %q; too small: %v; the words are %s", s.Title, found, small, words(v.Marks))
				}
			}
		}
	}
}

func TestACardSetsCodeAndEmphasisInBold(t *testing.T) {
	var got []string
	for _, m := range layOutCard(Card{Text: "Run `go test`, *now*.\n\n- one\n  item"}, Defaults()).Marks {
		if m.Bold {
			m.Text = strings.ToUpper(m.Text)
		}
		got = append(got, m.Text)
	}
	equal(t, "the words", strings.Join(got, " "), "Run GO TEST , NOW . • one item")
}

func TestACardFollowsCommonMark(t *testing.T) {
	var got []string
	for _, m := range layOutCard(Card{Text: "2 * 3, `*.yaml`, \\*a\\* <b> [link](x)\n\n3. one\n4. two\n   * three"}, Defaults()).Marks {
		got = append(got, m.Text)
	}
	equal(t, "the words", strings.Join(got, " "), "2 * 3, *.yaml , *a* <b> link 3. one 4. two • three")
}

func TestTextInASitesIndexStaysText(t *testing.T) {
	const text = `<script>alert("{{items}}")</script>`
	pages, err := DrawSite(text, text, []Entry{{Heading: text, Card: Card{text, text, text, []string{text}}}}, Defaults())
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
