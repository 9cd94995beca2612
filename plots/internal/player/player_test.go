package player

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	second  = record.Time(time.Second)
	hostile = `a </script><b> & b {{data}} <!--`

	quiet = "duration: 1m\ncontrollers: [edge]\n"
	month = `
duration: 30d
controllers: [edge, level]
timeline:
  - {at: 10m, every: 20m, set: {replicas: 4}}
  - {at: 20m, every: 20m, set: {replicas: 2}}
`
)

func run(t *testing.T, file string, only ...string) *record.Recording {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte(file), spec.Options{Only: only})
	if err != nil {
		t.Fatal(err)
	}
	return lab.Run(s, record.Brief)
}

func lesson(t *testing.T, name string, only ...string) *record.Recording {
	t.Helper()
	_, file, ok := scenarios.Lesson(name)
	if !ok {
		t.Fatalf("no lesson %s", name)
	}
	r := run(t, string(file), only...)
	r.Name = name
	return r
}

// hostileRun has markup wherever a scenario's author can put text.
func hostileRun(t *testing.T) *record.Recording {
	t.Helper()
	r := lesson(t, "double-create")
	r.Title, r.Name, r.Timeline[0].Note, r.Lanes[1].Name = hostile, hostile, hostile, hostile
	r.Lesson = hostile + "\n\n<script>alert(1)</script>\n\n<img src=x.png>\n\n![alt](x.png) [link](javascript:alert(1)) <javascript:alert(1)>"
	return r
}

func whole(r *record.Recording) Options {
	return Options{Title: r.Title, Theme: theme.All[0], Signals: []string{r.Output}, To: r.Duration}
}

func write(t *testing.T, r *record.Recording, o Options) string {
	t.Helper()
	var b strings.Builder
	if err := Write(&b, r, o); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func embedded(t *testing.T, html string) show {
	t.Helper()
	_, data, _ := strings.Cut(html, `type="application/json">`)
	data, _, _ = strings.Cut(data, "</script>")
	var s show
	if err := json.Unmarshal([]byte(data), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

func checkLoadsNothing(t *testing.T, html string) {
	t.Helper()
	loads := regexp.MustCompile(`<(img|iframe|object|embed|video|audio)\b|<[^>]*\bsrc=|<link[^>]*href="[^d]|url\(|@import|href="javascript`)
	if found := loads.FindString(html); found != "" {
		t.Errorf("the page has %q", found)
	}
	if !strings.Contains(html, "default-src 'none'") {
		t.Error("the page has no policy")
	}
}

// checkCards holds the card at every step to the recording's own signals.
func checkCards(t *testing.T, r *record.Recording, s show) {
	t.Helper()
	for i, l := range s.Lanes {
		for _, at := range s.Steps {
			value := func(signal string) float64 { return r.Series(&r.Lanes[i], signal).At(at) }
			f := frameAt(l.Frames, at)
			if r.Lanes[i].IsFleet() {
				if len(f.Pods) > 0 || !strings.Contains(fmt.Sprint(f.Standings), " ready") {
					t.Fatalf("%s at %s: want a count of the ready Pods, and no chips, in %+v", l.Name, at, f)
				}
				continue
			}
			if s.Dials != nil {
				checkDials(t, r, &r.Lanes[i], at, f)
				continue
			}
			if r.Lanes[i].Database != nil {
				checkDatabase(t, r, &r.Lanes[i], at, f.Database)
				continue
			}
			if f.Desired != value("desired") || f.Truth != value(s.Truth) || f.Belief != value("seen") {
				t.Fatalf("%s at %s: %+v is not what the signals say", l.Name, at, f)
			}
			checkChips(t, f, value("replicas"))
		}
	}
}

func checkChips(t *testing.T, f frame, replicas float64) {
	t.Helper()
	active := 0
	for _, p := range f.Pods {
		if p.State != "Terminating" {
			active += p.Count
		}
	}
	if !f.Unrecorded && float64(active) != replicas {
		t.Fatalf("at %s: chips %v, want %v replicas", f.At, f.Pods, replicas)
	}
}

func TestEveryLesson(t *testing.T) {
	for _, name := range lessontest.Names() {
		t.Run(name, func(t *testing.T) {
			r := lesson(t, name)
			html := write(t, r, whole(r))
			if html != write(t, lesson(t, name), whole(r)) {
				t.Error("the same run gave other bytes")
			}
			if len(html) >= 1_000_000 {
				t.Errorf("the page is %d bytes, want under 1 MB", len(html))
			}
			checkLoadsNothing(t, html)
			s := embedded(t, html)
			checkCards(t, r, s)
			for i, l := range s.Lanes {
				if s.Thinned != "" || l.Omitted > 0 && r.Lanes[i].Database == nil && !slices.Contains(r.Lanes[i].Broken(), record.GoesQuiet) || slices.ContainsFunc(l.Frames, func(f frame) bool { return f.Unrecorded }) {
					t.Errorf("%s is not shown whole", l.Name)
				}
			}
			t.Logf("%d bytes, %d steps", len(html), len(s.Steps))
		})
	}
}

func TestBeliefBesideTruth(t *testing.T) {
	for _, c := range []struct {
		lesson, lane string
		at           record.Time
		want         frame
	}{
		{"double-create", "cached", 4 * second, frame{Desired: 3, Truth: 5, Belief: 1, Pods: []pods{{"Ready", 1}, {"Starting", 4}}}},
		{"missed-event", "edge", 90 * second, frame{Desired: 3, Truth: 1, Belief: 1, Spec: "1 replica", Pods: []pods{{"Ready", 1}}}},
		{"missed-event", "level", 90 * second, frame{Desired: 3, Truth: 3, Belief: 3, Pods: []pods{{"Ready", 3}}}},
		{"open-loop", "open-loop", 60 * second, frame{Desired: 3, Truth: 2, Belief: 3, Pods: []pods{{"Ready", 2}}}},
		{"self-healing", "dead-node", 40 * second, frame{Desired: 3, Truth: 2, Belief: 3, Pods: []pods{{"Dead, listed as Ready", 1}, {"Ready", 2}}}},
		{"controller-crash", "edge-ignore", 30 * second, frame{Desired: 4, Truth: 2, Belief: 2, Spec: "2 replicas", Down: true, Pods: []pods{{"Ready", 2}}}},
		{"controller-crash", "edge-ignore", 60 * second, frame{Desired: 4, Truth: 2, Belief: 2, Spec: "2 replicas", Pods: []pods{{"Ready", 2}}}},
	} {
		r := lesson(t, c.lesson, c.lane)
		got := frameAt(embedded(t, write(t, r, whole(r))).Lanes[0].Frames, c.at)
		got.At = 0
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s, %s at %s (-want +got):\n%s", c.lesson, c.lane, c.at, diff)
		}
	}
}

func TestAStaleSpecShowsWithNoPods(t *testing.T) {
	r := run(t, `{duration: 1m, cluster: {replicas: 0}, controllers: [edge], timeline: [{at: 5s, dropEvents: {}}, {at: 5s, set: {replicas: 2}}]}`)
	if got := frameAt(frames(r, &r.Lanes[0], whole(r)), 30*second); got.Spec != "0 replicas" {
		t.Errorf("the card is %+v", got)
	}
}

func TestMarkupStaysText(t *testing.T) {
	r := hostileRun(t)
	html := write(t, r, whole(r))
	checkLoadsNothing(t, html)
	if strings.Contains(html, "<b> &") || strings.Contains(html, "<!--") || strings.Count(html, "</script>") != 2 {
		t.Error("markup got through")
	}
	if !strings.Contains(html, "&lt;script&gt;alert(1)&lt;/script&gt;") || !strings.Contains(html, "[image: alt (x.png)]") {
		t.Error("the lesson's HTML or image is not shown as text")
	}
	if s := embedded(t, html); s.Cues[0].Note != hostile || s.Lanes[1].Name != hostile {
		t.Errorf("note %q and name %q, want %q", s.Cues[0].Note, s.Lanes[1].Name, hostile)
	}
}

func TestOptions(t *testing.T) {
	r := lesson(t, "double-create", "names")
	dark := theme.All[1]
	html := write(t, r, Options{Title: "Part", Theme: dark, Signals: []string{"replicas", "cacheLag"}, From: 4 * second, To: 9 * second})
	s := embedded(t, html)
	checkCards(t, r, s)
	l := s.Lanes[0]
	if !strings.Contains(html, "<h1>Part</h1>") || !strings.Contains(html, "--paper: "+theme.Hex(dark.Paper)) {
		t.Error("the title or the theme is missing")
	}
	if look := dark.Lane(3); l.Color != theme.Hex(look.Color) || l.Marker != look.Marker {
		t.Errorf("the lane is %s with marker %d, want its look in the whole scenario", l.Color, l.Marker)
	}
	if s.Steps[0] != 4*second || s.Steps[len(s.Steps)-1] != 9*second || l.Rows[0].At < 4*second || l.Rows[len(l.Rows)-1].At > 9*second {
		t.Errorf("steps %v, or the rows, stray outside 4s to 9s", s.Steps)
	}
	if len(s.Cues) != 1 || len(l.Disturbances) != 0 {
		t.Error("the note from before the start should hold, with no mark")
	}
	if l.Charts[0].Belief == "" || l.Charts[1].Belief != "" || l.Charts[1].Setpoint != "" {
		t.Error("only a count of Pods has a belief and a setpoint")
	}
	if got := fmt.Sprint(s.Axes[0].Ticks[1].Label, " ", s.Axes[1].Ticks[1].Label); got != "1 1s" {
		t.Errorf("the first ticks are %s, want 1 1s", got)
	}
}

func TestALateStartSaysWhatLastHappened(t *testing.T) {
	r := run(t, month)
	o := whole(r)
	o.From, o.To = 3660*second, 3700*second
	if got, _ := cues(r, o); len(got) != 1 || got[0].At != 3600*second || got[0].What == "" {
		t.Errorf("the cues are %+v, want the edit at 1h", got)
	}
}

func TestBadOptions(t *testing.T) {
	r := run(t, quiet)
	unknown, empty := whole(r), whole(r)
	unknown.Signals, empty.From = []string{"nope"}, r.Duration
	for _, o := range []Options{unknown, empty} {
		if Write(&strings.Builder{}, r, o) == nil {
			t.Errorf("no error for %+v", o)
		}
	}
}

func TestNothingHappens(t *testing.T) {
	r := run(t, quiet)
	if s := embedded(t, write(t, r, whole(r))); !slices.Equal(s.Steps, []record.Time{0, r.Duration}) {
		t.Errorf("steps %v, want the start and the end", s.Steps)
	}
}

func TestMonthIsThinnedAndStillTrue(t *testing.T) {
	r := run(t, month)
	html := write(t, r, whole(r))
	s := embedded(t, html)
	checkCards(t, r, s)
	if !s.Coarse || s.Thinned == "" || s.Lanes[1].Omitted == 0 || len(html) >= 1_000_000 {
		t.Errorf("%d bytes, coarse %t, %d events omitted, notice %q", len(html), s.Coarse, s.Lanes[1].Omitted, s.Thinned)
	}
	if slices.ContainsFunc(s.Cues, func(c cue) bool { return c.Only != "" }) {
		t.Error("a lane whose recording is full is said to be spared")
	}
	t.Logf("%d bytes, %d steps", len(html), len(s.Steps))
}
