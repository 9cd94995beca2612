package plots

import (
	"bytes"
	"encoding/xml"
	"flag"
	"image"
	"image/draw"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/record"
)

var update = flag.Bool("update", false, "redraw the gallery, whose pictures are the golden images")

func small(format Format) Options {
	return with(func(o *Options) { o.Format, o.Width, o.Height = format, 480, 270 })
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	for _, format := range Formats {
		first := render(t, small(format), recording(t, "double-create"))
		if !bytes.Equal(first, render(t, small(format), recording(t, "double-create"))) {
			t.Errorf("two %ss differ", format)
		}
		if stamp := regexp.MustCompile(`Date \(D:2|tIME`).Find(first); stamp != nil && format != SVG { // whose font is random letters
			t.Errorf("the %s has a %s", format, stamp)
		}
	}
}

func TestATitleStaysTextInSVG(t *testing.T) {
	const title = `a </script><b> & b "é" Ωμέγα Ёж →`
	o := small(SVG)
	o.Title = new(title + "\x00\x1b")
	var doc struct {
		Title string   `xml:"title"`
		Style string   `xml:"defs>style"`
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(render(t, o, recording(t, "missed-event")), &doc); err != nil {
		t.Fatal(err)
	}
	if doc.Title != title || !slices.Contains(doc.Texts, title) || strings.Count(doc.Style, "data:font/ttf") != 2 {
		t.Errorf("title %q, texts %q, and %d fonts", doc.Title, doc.Texts, strings.Count(doc.Style, "data:font/ttf"))
	}
}

func TestTheFaceHasWhatWePrint(t *testing.T) {
	equal(t, "lacking", string(scene.Style{}.Lacking("✓ ✗ → × − … µ Σ % çğłőșệ Ελληνικά Кириллица ї 日本")), "日本")
	for _, name := range lessontest.Names() {
		r := recording(t, name)
		for _, kind := range kindsOf(r) {
			if text := words(views(t, r, ofKind(kind))[0].Visible()); strings.Contains(text, "□") {
				t.Errorf("%s, %s: %s", name, kind, text)
			}
		}
	}
}

func TestAPDFHasAPageForEachScenario(t *testing.T) {
	pdf := render(t, small(PDF), recording(t, "missed-event"), recording(t, "backoff"), recording(t, "eight"))
	if pages, fonts := bytes.Count(pdf, []byte("/Type /Page\n")), bytes.Count(pdf, []byte("/FontFile2")); pages != 3 || fonts != 2 {
		t.Errorf("%d pages and %d embedded fonts, want 3 and 2", pages, fonts)
	}
}

func decodePNG(t *testing.T, data []byte) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// differing returns the share of pixels that are plainly not the same. Rounding
// differs a little between processors, so pictures are never compared exactly.
func differing(a, b image.Image) float64 {
	if a.Bounds() != b.Bounds() {
		return 1
	}
	x, y := image.NewRGBA(a.Bounds()), image.NewRGBA(a.Bounds())
	draw.Draw(x, x.Rect, a, image.Point{}, draw.Src)
	draw.Draw(y, y.Rect, b, image.Point{}, draw.Src)
	n := 0
	for i := range x.Pix {
		if max(x.Pix[i], y.Pix[i])-min(x.Pix[i], y.Pix[i]) > 64 {
			n++
		}
	}
	return float64(n) / float64(len(x.Pix))
}

func TestAGIFUnfoldsIntoTheStillAndPauses(t *testing.T) {
	r := recording(t, "double-create")
	g, err := gif.DecodeAll(bytes.NewReader(render(t, small(GIF), r)))
	if err != nil {
		t.Fatal(err)
	}
	still := decodePNG(t, render(t, small(PNG), r))
	shown := image.NewRGBA(still.Bounds())
	for i, frame := range g.Image {
		draw.Draw(shown, frame.Rect, frame, frame.Rect.Min, draw.Over)
		if i == 0 && differing(shown, still) < 0.01 {
			t.Error("the first frame is the whole figure already")
		}
	}
	if last := len(g.Delay) - 1; last < 30 || g.Delay[last] < 10*g.Delay[0] || differing(shown, still) > 0.0005 {
		t.Errorf("delays %v; the last frame differs from the still in %.3f%%", g.Delay, 100*differing(shown, still))
	}
}

func TestTransparent(t *testing.T) {
	for transparent, want := range map[bool]uint32{true: 0, false: 0xffff} {
		o := small(PNG)
		o.Transparent = transparent
		if _, _, _, alpha := decodePNG(t, render(t, o, recording(t, "calm"))).At(0, 0).RGBA(); alpha != want {
			t.Errorf("transparent is %v, and the corner's alpha %d", transparent, alpha)
		}
	}
}

// TestGallery holds the pictures in the docs to what is drawn today.
func TestGallery(t *testing.T) {
	for file, c := range map[string]struct {
		lesson string
		o      Options
	}{
		"response": {"double-create", Defaults()},
		"panels":   {"slow-sensor", with(func(o *Options) { o.Layout, o.Theme = Panels, "dark" })},
		"signals":  {"expectations-expire", with(func(o *Options) { o.Signals, o.Theme = []string{"replicas", "cacheLag"}, "print" })},
		"sequence": {"double-create", ofKind(Sequence)},
		"timeline": {"backoff", ofKind(Timeline)},
		"loop":     {"slow-sensor", ofKind(Loop)},
		"disk":     {"disk-fill", Defaults()},
		"roles":    {"split-brain", ofKind(Timeline)},
		"wal":      {"slot-fills-disk", ofKind(Timeline)},
		"windup":   {"windup", Defaults()},
		"unstable": {"dead-time", Defaults()},
		"overload": {"hpa-flapping", Defaults()},
		"cascade":  {"cascade", ofKind(Loop)},
		"compare":  {"double-create", ofKind(Compare)},
		"cluster":  {"split-brain", with(func(o *Options) { o.Kind, o.At = Cluster, record.FromSeconds(60) })},
	} {
		c.o.Width, c.o.Height = 1280, 720
		hang(t, file, render(t, c.o, withOwnFigure(t, c.lesson)))
	}
}

// hang compares a PNG with the gallery's of a name or, with -update, puts it there.
func hang(t *testing.T, name string, got []byte) {
	t.Helper()
	path := filepath.Join("..", "docs", "gallery", name+".png")
	if *update {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if d := differing(decodePNG(t, got), decodePNG(t, want)); d > 0.0001 {
		t.Errorf("%s differs in %.2f%% of its pixels; if that is meant, run `go test ./plots -update` and look at it", path, 100*d)
	}
}
