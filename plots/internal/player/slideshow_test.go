//go:build browser

package player

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/theme"
)

func openSlideshow(t *testing.T, flags ...string) browser {
	t.Helper()
	sheet := scene.NewSVGSheet()
	saying := func(text string) []string {
		s := &scene.Scene{Width: 1920, Height: 1080, Theme: theme.All[0]}
		for i, st := range []scene.Style{{}, {Bold: true}, {Mono: true}} {
			st.Size, st.Color = 60, s.Theme.Ink
			s.Pen().Text(st, scene.Pt(100, float64(100+100*i)), scene.Left, text)
		}
		return sheet.Elements(s.Whole(), false)
	}
	show := Slideshow{Title: "A talk", Theme: theme.All[0], Width: 1920, Height: 1080, Slides: []Slide{
		{Elements: saying("first é"), Notes: "Say <b>hello</b>"},
		{Elements: saying("at rest"), Motion: []Frame{{saying("begins"), time.Millisecond}, {saying("</script>moves"), time.Hour}}},
		{Elements: saying("last")},
	}}
	show.FontFaces, show.Families = sheet.FontFaces(), scene.SansFamilies
	var page bytes.Buffer
	path := filepath.Join(t.TempDir(), "deck.html")
	if err := show.Write(&page); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	b := newBrowser(t, flags...)
	b.Load((&url.URL{Scheme: "file", Path: path}).String())
	return b
}

const slideText = `[...document.querySelectorAll(".slide")].filter(s => s.checkVisibility()).map(s => s.querySelector("text").textContent)`

func TestBrowserClicksThroughADeck(t *testing.T) {
	b := openSlideshow(t)
	b.want(slideText, "first é")
	b.await(`[...document.fonts].map(f => f.status)`, "loaded,loaded,loaded")
	b.want(`document.querySelector(".notes").checkVisibility()`, "false")
	b.Press("n")
	b.want(`document.querySelector(".notes").innerText.trim()`, "Say <b>hello</b>")
	b.Press(kb.PageDown)
	b.await(slideText, "</script>moves")
	b.Press(kb.PageDown + kb.PageDown)
	b.want(slideText+`+ location.hash`, "last#3")
	b.Press(kb.PageUp)
	b.want(slideText, "at rest")
	b.Press("r")
	b.await(slideText, "</script>moves")
	b.Press(kb.Escape)
	b.want(slideText, "at rest")

	b.Eval(`(open => { window.open = (...args) => window.opened = open(...args) })(window.open.bind(window))`)
	b.Press(kb.Home + "s")
	b.await(`[...opened.document.querySelectorAll("svg text:first-of-type, .notes")].map(e => e.textContent.trim())`, "first é,at rest,Say <b>hello</b>")
	b.want(`opened.getComputedStyle(opened.document.body).display`, "grid")
}

func TestBrowserShowsADeckAtRestForReducedMotion(t *testing.T) {
	b := openSlideshow(t, "force-prefers-reduced-motion")
	b.Press(kb.ArrowRight)
	b.want(slideText, "at rest")
}
