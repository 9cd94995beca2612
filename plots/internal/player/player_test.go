package player

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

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

	// surge overloads four Pods at 1m, under an autoscaler whose measurements are 30s late.
	surge = `
duration: 12m
cluster: {replicas: 4}
plant: {podStart: 20s}
traffic: {rate: 200/s, capacity: 100/s}
controllers:
  - {name: late, type: hpa, target: 50%, override: {sensors: {cpu: {delay: 30s}}}}
  - {name: fixed, type: level}
timeline: [{at: 1m, changeTraffic: 600/s}]
`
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

func embedded(t *testing.T, html string) pageData {
	t.Helper()
	_, data, _ := strings.Cut(html, `type="application/json">`)
	data, _, _ = strings.Cut(data, "</script>")
	var s pageData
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

func TestEveryLesson(t *testing.T) {
	lessontest.Slow(t)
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
			checkSteps(t, r, s)
			t.Logf("%d bytes, %d steps", len(html), len(s.Steps))
		})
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
	if s := embedded(t, html); s.Cue[1].Value.Note != hostile || s.Lanes[1].Name != hostile {
		t.Errorf("cues %v and name %q, want %q", s.Cue, s.Lanes[1].Name, hostile)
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
	if s.Seconds[0] != 4*second || s.Seconds[len(s.Seconds)-1] != 9*second || !strings.HasPrefix(l.Events[0].Time, "4.") {
		t.Errorf("the instants, or the first event %+v, stray outside 4s to 9s", l.Events[0])
	}
	if s.Cue[0].Value.Note == "" || len(l.Marks) != 0 {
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
	lessontest.Slow(t)
	r := run(t, month)
	o := whole(r)
	o.From, o.To = 3660*second, 3700*second
	if got := newPageData(r, o).Cue; len(got) != 1 || !strings.HasPrefix(got[0].Value.What, "1h: ") {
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
	if s := embedded(t, write(t, r, whole(r))); !slices.Equal(s.Steps, []int{0, len(s.Seconds) - 1}) {
		t.Errorf("steps %v, want the start and the end", s.Steps)
	}
}

func TestMonthIsThinnedAndStillTrue(t *testing.T) {
	lessontest.Slow(t)
	r := run(t, month)
	html := write(t, r, whole(r))
	s := embedded(t, html)
	checkCards(t, r, s)
	if len(s.Steps) > maxSteps+2 || s.Lanes[1].Omitted == "" || len(html) >= 1_000_000 {
		t.Errorf("%d bytes and %d steps, with the notice %q", len(html), len(s.Steps), s.Lanes[1].Omitted)
	}
	if slices.ContainsFunc(s.Cue, func(c change[cue]) bool { return strings.Contains(c.Value.What, "(") }) {
		t.Error("a lane whose recording is abridged is said to be spared")
	}
	t.Logf("%d bytes, %d steps", len(html), len(s.Steps))
}

func TestAnAxisIsInItsSignalsUnit(t *testing.T) {
	r := lesson(t, "disk-fill", "operator")
	r.Observed = []record.Observed{{Signal: "diskUsage", Samples: []record.Measurement{{At: r.Duration / 4, Value: 70}}}}
	o := whole(r)
	o.Signals = []string{"diskUsage", "diskUsed"}
	s := embedded(t, write(t, r, o))
	var labels []string
	for _, tick := range slices.Concat(s.Axes[0].Ticks, s.Axes[1].Ticks) {
		labels = append(labels, tick.Label)
	}
	if got := strings.Join(labels, " "); got != "0% 50% 100% 0B 5Gi 10Gi 15Gi" {
		t.Errorf("the ticks are %s", got)
	}
	if got := s.Axes[0].Observed; got != "M250 300h0" || s.Lanes[0].Charts[1].Ceiling == "" {
		t.Errorf("the dots are %q, and the disk's size %q", got, s.Lanes[0].Charts[1].Ceiling)
	}
}

func TestADivergedPlantStaysOnItsChart(t *testing.T) {
	r := run(t, `{duration: 2m, plant: {linear: {num: [1], den: [1, -1]}}, controllers: [{type: pid, kp: 0.5}], timeline: [{at: 1s, set: {target: -1}}]}`)
	o := whole(r)
	o.Signals = []string{"output", "control"}
	s := newPageData(r, o)
	l := s.Lanes[0]
	for _, c := range l.Charts {
		for number := range strings.FieldsSeq(strings.ReplaceAll(c.Truth+c.Belief+c.Setpoint, "M", " ")) {
			if n, err := strconv.Atoi(number); err != nil || n < 0 || n > chartSize {
				t.Fatalf("a path has %s", number)
			}
		}
	}
	if got := l.Gauges[1].Reading.at(len(s.Seconds) - 1); got.Value != "off scale" || l.Charts[0].Truth == "" {
		t.Errorf("the output's gauge is %+v, and its path %q", got, l.Charts[0].Truth)
	}
}
