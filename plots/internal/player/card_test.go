package player

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// at returns the value at an instant, as the page's script finds it.
func (t track[T]) at(index int) (value T) {
	for _, c := range t {
		if c.From <= index {
			value = c.Value
		}
	}
	return value
}

// words returns what a card shows above its charts at the last instant up to a time. A * marks what is red.
func (s *pageData) words(lane int, t record.Time) string {
	c, i := &s.Lanes[lane], s.Seconds.index(t)
	if s.Seconds[i] > t {
		i--
	}
	var parts []string
	add := func(tone tone, words ...string) {
		text := strings.Join(strings.Fields(strings.Join(words, " ")), " ")
		if tone == bad {
			text += "*"
		}
		parts = append(parts, text)
	}
	for _, g := range c.Gauges {
		now := g.Reading.at(i)
		add(now.Tone, g.Name, now.Value, now.Aside)
	}
	for _, row := range c.Standings {
		add(row.Phrase.at(i).Tone, row.Topic, row.Phrase.at(i).Text)
	}
	for _, place := range c.Rows {
		if row := place.at(i); row != nil {
			words := []string{row.Name, row.Role, row.State}
			for _, m := range row.Meters {
				words = append(words, m.Text)
			}
			add(row.Tone, words...)
		}
	}
	for _, group := range c.Chips.at(i) {
		add(group.Tone, group.Text)
	}
	for _, f := range c.Flags.at(i) {
		add(f.Tone, f.Text)
	}
	return strings.Join(parts, "; ")
}

// checkCards holds every gauge, at every instant, to the signal that it is named for, and each verdict to the lane's.
func checkCards(t *testing.T, r *record.Recording, s pageData) {
	t.Helper()
	for n, c := range s.Lanes {
		l := &r.Lanes[n]
		if c.Summary.Mark != l.Summary.Verdict.Mark() || !strings.Contains(c.Summary.Text, l.Summary.String()) {
			t.Errorf("%s ends with %+v, want %+v", c.Name, c.Summary, l.Summary)
		}
		for _, g := range c.Gauges {
			place := slices.IndexFunc(r.Signals, func(s record.Signal) bool { return s.Title() == g.Name })
			if place < 0 || r.Signals[place].Unit.IsSize() || r.Signals[place].Unit.IsTime() {
				continue
			}
			for i, at := range s.Seconds {
				want, slack, text := l.Series[place].At(min(at, l.End)), 0.001, g.Reading.at(i).Value
				if r.Signals[place].Unit.IsShare() {
					want *= 100
				}
				if strings.HasSuffix(text, "%") {
					slack = 0.5
				}
				got, err := strconv.ParseFloat(strings.TrimRight(text, "%/s"), 64)
				if text != "off scale" && (err != nil || math.Abs(got-want) > max(slack, 0.05*math.Abs(want))) {
					t.Fatalf("%s at %s: %s reads %s, want %v", c.Name, at, g.Name, text, want)
				}
			}
		}
	}
}

// checkSteps wants a step on each violation, and on the first firing of each note.
func checkSteps(t *testing.T, r *record.Recording, s pageData) {
	t.Helper()
	want := func(at record.Time, what string) {
		if i := s.Seconds.index(at); s.Seconds[i] != at || !slices.Contains(s.Steps, i) {
			t.Errorf("there is no step on %s at %s", what, at)
		}
	}
	for _, l := range r.Lanes {
		for _, v := range l.Violations {
			want(v.At, v.Invariant)
		}
		for i, f := range l.Firings {
			if f.Count > 0 && r.Timeline[i].Note != "" {
				want(f.First, r.Timeline[i].Note)
			}
		}
	}
}

func TestWhatACardShows(t *testing.T) {
	for _, c := range []struct {
		lesson, lane string
		at           record.Time
		want         string
	}{
		{"missed-event", "edge", 90 * second, "desired 3; replicas 1 2 short; believes 1; 1 Ready; believes desired is 1*"},
		{"missed-event", "level", 90 * second, "desired 3; replicas 3; believes 3; 3 Ready"},
		{"open-loop", "open-loop", 60 * second, "desired 3; replicas 2 1 short; believes 3 1 too many*; 2 Ready"},
		{"self-healing", "dead-node", 40 * second, "desired 3; serving 2 1 short; believes 3 counts replicas; 2 Ready; 1 dead, and still listed as Ready*; node-3: dead*"},
		{"controller-crash", "edge-ignore", 30 * second, "desired 4; replicas 2 2 short; believes –; 2 Ready; edge-ignore: down*"},
		{"split-brain", "unfenced", 60 * second, "primaries 2 split brain*; healthy 2 of 3; cluster 2 of 3 healthy; " +
			"clients still write to db-0, not where the Service leads, connections 20*; Service → db-1; " +
			"db-0 primary has been replaced, and runs on 20% of 10Gi*; db-1 primary 20% of 10Gi*; db-2 standby streams from db-1 20% of 10Gi; " +
			"db-0 is cut off from db-1, db-2, the controller and the API server; ✕ one-primary*; ✕ no-lost-writes*"},
		{"hpa-flapping", "tolerance", 610 * second, "traffic 900/s; needed 18; replicas 8 10 short; CPU 100% overloaded*; 8 Ready"},
	} {
		r := lesson(t, c.lesson, c.lane)
		s := newPageData(r, whole(r))
		if got := s.words(0, c.at); got != c.want {
			t.Errorf("%s, %s at %s:\n got %s\nwant %s", c.lesson, c.lane, c.at, got, c.want)
		}
	}
}

func TestACorrectLaneEndsWithNothingRed(t *testing.T) {
	for _, name := range slices.Concat(lessontest.Names(), []string{"circuit-breaker", "garbage-collection"}) {
		r := lesson(t, name)
		s := newPageData(r, whole(r))
		for i, l := range r.Lanes {
			for part := range strings.SplitSeq(s.words(i, r.Duration), "; ") {
				if l.Summary.Verdict == record.OK && strings.HasPrefix(part, "believes") && strings.HasSuffix(part, "*") {
					t.Errorf("%s, %s ends with %s", name, l.Name, part)
				}
			}
		}
	}
}

func TestAStepIsOnTheStaleRead(t *testing.T) {
	r := lesson(t, "double-create")
	s, cached := newPageData(r, whole(r)), &r.Lanes[0]
	read := cached.Events[slices.IndexFunc(cached.Events, func(e record.Event) bool { return e.Type == record.Read && e.IsAnomaly() })]
	i := s.Seconds.index(read.At)
	if caption := s.Lanes[0].Caption.at(i).Text; !slices.Contains(s.Steps, i) || !strings.Contains(caption, "counted 1 Pod") {
		t.Errorf("the steps are %v, and instant %d has the caption %q", s.Steps, i, caption)
	}
	if got, want := s.words(0, read.At), "desired 3; replicas 3; believes 1 2 too few*; 1 Ready; 2 Starting"; got != want {
		t.Errorf("the card shows %s, want %s", got, want)
	}
	live := s.Lanes[1]
	for _, at := range s.Seconds {
		if got := s.words(1, at); strings.Contains(got, "*") {
			t.Fatalf("at %s the lane that reads live shows %s", at, got)
		}
	}
	if live.Charts[0].Belief != live.Charts[0].Truth {
		t.Errorf("its belief is drawn as %s, and the truth as %s", live.Charts[0].Belief, live.Charts[0].Truth)
	}
}

func TestAFleetsNumbersAreThoseOfTheClock(t *testing.T) {
	r := run(t, `{duration: 1m, cluster: {count: 200}, controllers: [level], timeline: [{at: 10s, set: {replicas: 3}}]}`)
	s := newPageData(r, whole(r))
	checkCards(t, r, s)
	if changes := len(s.Lanes[0].Gauges[0].Reading); changes < 20 {
		t.Errorf("the count of clusters changes only %d times", changes)
	}
}

func TestAGaugePassesThroughEachStageOfAnOutage(t *testing.T) {
	r := lesson(t, "failover", "patient")
	var stages []string
	for _, g := range newPageData(r, whole(r)).Lanes[0].Gauges {
		for _, c := range g.Reading {
			if g.Name == "clients" && c.Value.Tone == bad {
				stages = append(stages, c.Value.Aside)
			}
		}
	}
	if got := strings.Join(stages, " "); got != "detecting deciding promoting rerouting" {
		t.Errorf("the stages are %q", got)
	}
}

func TestALinearPlantStepsByItsLandmarks(t *testing.T) {
	r := lesson(t, "windup", "none")
	s := newPageData(r, whole(r))
	c := s.Lanes[0]
	// Flat out, the output is 1.2(1 − e^(−t/30s)), which passes 1 after 30s × ln 6.
	passes := slices.IndexFunc(s.Steps, func(i int) bool { return math.Abs(s.Seconds[i].Seconds()-10-30*math.Log(6)) < 1 })
	if passes < 0 {
		t.Fatalf("no step among %v is where the output passes the target", s.Steps)
	}
	i := s.Steps[passes]
	if got := s.words(0, s.Seconds[i]); got != "target 1; output 1; control 1.2 at its limit" || c.Caption.at(i).Text == "" || c.Decision.at(i) == "" {
		t.Errorf("the card shows %q, %q and %q", got, c.Caption.at(i).Text, c.Decision.at(i))
	}
	if len(s.Steps) > 12 || len(s.Seconds) < 200 || len(c.Events) > 20 {
		t.Errorf("%d steps, %d instants and %d events: want few to click through, and many to glide over", len(s.Steps), len(s.Seconds), len(c.Events))
	}
}

func TestIdleReconcilesAreLeftOutOfALongList(t *testing.T) {
	r := lesson(t, "resize-cooldown", "step-50")
	c := newPageData(r, whole(r)).Lanes[0]
	grown := slices.ContainsFunc(c.Events, func(e event) bool { return strings.Contains(e.Text, "has grown to 150Gi") })
	if len(c.Events) > 200 || c.Omitted == "" || !grown {
		t.Errorf("%d events and the notice %q; the resize is listed: %t", len(c.Events), c.Omitted, grown)
	}
}

func TestATrialIsShown(t *testing.T) {
	r := lessontest.Trial(t)
	s := embedded(t, write(t, r, whole(r)))
	checkCards(t, r, s)
	checkSteps(t, r, s)
	if got := s.words(0, r.Duration); !strings.Contains(got, "Pods") {
		t.Errorf("the card shows %s, and no objects", got)
	}
}

// toyRun has a part that no viewer knows: two pumps fill a tank, and one of them is in trouble from 20s to 40s.
func toyRun(t *testing.T, trouble string) *record.Recording {
	t.Helper()
	r := run(t, quiet)
	l := &r.Lanes[0]
	r.Output = "level"
	r.Signals = []record.Signal{{Name: "level", Unit: decl.Percent, Setpoint: "wanted"}, {Name: "wanted", Unit: decl.Percent}}
	l.Series = []record.Series{{{Value: 80}, {At: 20 * second, Value: 80, Slope: -2}, {At: 40 * second, Value: 80}}, {{Value: 80}}}
	l.Loop, l.EntityKinds, l.Entities, l.Links = record.Loop{}, nil, nil, nil
	l.Findings = []record.Finding{{Code: "dry", Name: "dry spell", Detail: "ran dry", Harm: record.Unavailable, Severity: record.Degrading, Signal: "level", From: 20 * second, To: 40 * second}}
	l.Summary = record.Summary{Verdict: record.Degraded, Outcome: "ran dry"}
	l.Spans = []record.Span{{Name: "frost", Text: trouble, Health: record.Warning, Obstacle: true, From: 20 * second, To: 40 * second}}

	pump := record.EntityKind{Name: "pump", Noun: "pump", Display: record.AsRows, Gauges: []record.EntityGauge{{Name: "flow", Unit: decl.PerSecond}}}
	bucket := record.EntityKind{Name: "bucket", Noun: "bucket", Display: record.AsMarks}
	b := record.NewBuilder(l)
	b.Show(record.Instant{}, &pump, "east", record.Condition{Role: "main", Leads: true}, record.Ramp{Value: 4})
	b.Show(record.Instant{}, &pump, "west", record.Condition{Role: "spare"})
	b.Connect(record.Instant{}, record.Ref{Kind: "pump", Name: "west"}, "backs up", record.LinkEnd{To: record.Ref{Kind: "pump", Name: "east"}})
	b.Show(record.Instant{At: 20 * second}, &pump, "east", record.Condition{Role: "main", State: trouble, Phase: record.Halted, Health: record.Critical})
	for i := range 3 {
		b.Show(record.Instant{}, &bucket, fmt.Sprint(i), record.Condition{State: "full"})
	}
	return r
}

func TestAnUnknownPartIsShown(t *testing.T) {
	r := toyRun(t, "frozen")
	s := newPageData(r, whole(r))
	checkCards(t, r, s)
	for at, want := range map[record.Time]string{
		0:           "wanted 80%; level 80%; east main flow 4/s; west spare backs up east; 3 full",
		30 * second: "wanted 80%; level 60% dry spell*; east main frozen*; west spare backs up east; 3 full; frozen",
	} {
		if got := s.words(0, at); got != want {
			t.Errorf("at %s:\n got %s\nwant %s", at, got, want)
		}
	}
	if c := s.Lanes[0]; len(s.Steps) != 4 || c.Summary.Mark != "!" || !slices.Contains(s.Legend, legendEntry{"obstacle", "frost"}) {
		t.Errorf("the steps are %v, the summary %+v and the legend %v", s.Steps, c.Summary, s.Legend)
	}
}

func TestTooManyForRowsAreCounted(t *testing.T) {
	r := toyRun(t, "frozen")
	b, pump := record.NewBuilder(&r.Lanes[0]), r.Lanes[0].EntityKinds[0]
	for i := range maxRows {
		b.Show(record.Instant{}, &pump, fmt.Sprint("pump-", i), record.Condition{Role: "spare"})
	}
	s := newPageData(r, whole(r))
	if got, want := s.words(0, 30*second), "6 pumps: spare; 1 pump: main: frozen*"; !strings.Contains(got, want) || s.Lanes[0].Rows != nil {
		t.Errorf("the card shows %s, want %s and no rows", got, want)
	}
}
