package player

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/diagnosis"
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
	for _, f := range c.Flags.at(i) {
		add(f.Tone, f.Text)
	}
	return strings.Join(parts, "; ")
}

func poseAt(keyframes []keyframe, index int) (p pose) {
	for _, k := range keyframes {
		if k[0] <= index {
			p = pose{k[1], k[2], k[3], k[4]}
		}
	}
	return p
}

// descriptions returns what the things in a lane's picture say of themselves at an instant.
func (s *pageData) descriptions(lane, index int) (all []string) {
	for _, thing := range s.Lanes[lane].Picture.Things {
		if p := poseAt(thing, index); p.description != 0 {
			all = append(all, s.Atlas.Descriptions[p.description])
		}
	}
	slices.Sort(all)
	return all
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
		{"missed-event", "edge", 90 * second, "desired 3; replicas 1 2 short; believes 1; believes desired is 1*"},
		{"missed-event", "level", 90 * second, "desired 3; replicas 3; believes 3"},
		{"open-loop", "open-loop", 60 * second, "desired 3; replicas 2 1 short; believes 3 1 too many*"},
		{"self-healing", "dead-node", 40 * second, "serving 2 of 3; believes 3 counts replicas; replicas 3 of 3"},
		{"controller-crash", "edge-ignore", 30 * second, "desired 4; replicas 2 2 short; believes –"},
		{"split-brain", "unfenced", 60 * second, "primaries 2 split brain*; healthy 2 of 3; " +
			"db-0 is cut off from db-1, db-2, the controller and the API server; ✕ one-primary*; ✕ no-lost-writes*"},
		{"hpa-flapping", "tolerance", 610 * second, "traffic 900/s; needed 18; replicas 8 10 short; CPU 100% overloaded*"},
	} {
		r := lesson(t, c.lesson, c.lane)
		s := newPageData(r, whole(r))
		if got := s.words(0, c.at); got != c.want {
			t.Errorf("%s, %s at %s:\n got %s\nwant %s", c.lesson, c.lane, c.at, got, c.want)
		}
	}
}

func TestACorrectLaneEndsWithNothingRed(t *testing.T) {
	lessontest.Slow(t)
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
	if got, want := s.words(0, read.At), "desired 3; replicas 3; believes 1 2 too few*"; got != want {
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
	if len(s.Steps) > 12 || len(s.Seconds) < 150 || len(c.Events) > 20 {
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
	if got := strings.Join(s.descriptions(0, len(s.Seconds)-1), "; "); !strings.Contains(got, "Pod") {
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
		0:           "wanted 80%; level 80%",
		30 * second: "wanted 80%; level 60% dry spell*; frozen",
	} {
		if got := s.words(0, at); got != want {
			t.Errorf("at %s:\n got %s\nwant %s", at, got, want)
		}
	}
	if c := s.Lanes[0]; len(s.Steps) != 4 || c.Summary.Mark != "!" || !slices.Contains(s.Legend, legendEntry{"obstacle", "frost", 1.0 / 3}) {
		t.Errorf("the steps are %v, the summary %+v and the legend %v", s.Steps, c.Summary, s.Legend)
	}
	if got := strings.Join(s.descriptions(0, s.Seconds.index(30*second)), "; "); !strings.Contains(got, "east") || !strings.Contains(got, "frozen") {
		t.Errorf("the picture shows %s, and no frozen pump", got)
	}
}

func TestACardShowsWhatTheLessonIsAbout(t *testing.T) {
	for name, want := range map[string]string{
		"saga":           "resources outOfSync unrecorded; resources.final leaks",
		"rolling-update": "Pods updated; surge unavailable",
		"hpa-vs-pid":     "traffic needed replicas CPU; timeOverloaded replicaHours",
		"double-create":  "desired replicas believes; apiReads apiWrites reconciles",
		"dependencies":   "lockedOut clusters Pods; timeLockedOut falseStarts",
	} {
		r := lesson(t, name)
		r.Name = "renamed"
		s := newPageData(r, whole(r))
		var gauges, metrics []string
		for _, g := range s.Lanes[0].Gauges {
			gauges = append(gauges, g.Name)
		}
		for i, m := range s.Metrics {
			if m.OnCard {
				metrics = append(metrics, m.Name)
			}
			value, _ := r.Value(&r.Lanes[1], m.Name)
			if got := s.Lanes[1].Values[i]; got != value.Format(r.Metrics[r.MetricIndex(m.Name)].Unit) {
				t.Errorf("%s: %s reads %s, want %v", name, m.Name, got, value)
			}
		}
		if got := strings.Join(gauges, " ") + "; " + strings.Join(metrics, " "); got != want {
			t.Errorf("%s shows %s, want %s", name, got, want)
		}
	}
}

func TestALaneThatIsStuckDoesNotLookWell(t *testing.T) {
	for _, c := range []struct {
		lesson, lane string
		at           record.Time
	}{{"saga", "no-undo", 200 * second}, {"saga", "forgetful", 200 * second}, {"rolling-update", "careful", 600 * second}} {
		r := lesson(t, c.lesson, c.lane)
		s := newPageData(r, whole(r))
		if !slices.ContainsFunc(s.Lanes[0].Gauges, func(g gauge) bool { return g.Reading.at(s.Seconds.index(c.at)).Tone != "" }) {
			t.Errorf("%s, %s at %s shows %s, with nothing marked", c.lesson, c.lane, c.at, s.words(0, c.at))
		}
	}
}

func TestOnlyMetricsCountAsNamed(t *testing.T) {
	r := run(t, "{duration: 1m, controllers: [{name: creates, type: edge}]}")
	r.Lesson = "It deletes Pods, and `creates` is a lane. Compare apiReads, `errors` and `replicas.peak`, but not `noSuchMetric`."
	if got := strings.Join(namedIn(r), " "); got != "apiReads errors replicas.peak" {
		t.Errorf("the text names %s", got)
	}
}

func TestRepeatsShareAFewSteps(t *testing.T) {
	r := lesson(t, "conflict")
	s := newPageData(r, whole(r))
	if len(s.Steps) > 10 {
		t.Errorf("%d steps, with the captions %v", len(s.Steps), s.Lanes[0].Caption)
	}

	var moments []diagnosis.Moment
	for i := range record.Time(5) {
		moments = append(moments, diagnosis.Moment{At: (11 + i) * second, Text: fmt.Sprintf("Try %d failed.", i), Weight: diagnosis.Incident})
	}
	var texts []string
	for _, m := range withoutRepeats(newLaneData(r, &r.Lanes[0]), moments) {
		texts = append(texts, m.Text)
	}
	if got := strings.Join(texts, " "); got != "Try 0 failed. Try 1 failed. Try 4 failed. It is the last of 5 like it since 11s." {
		t.Errorf("the steps say %s", got)
	}
}

// The page reads a lane only where something was recorded, and must still be right at every instant.
func TestThePictureIsRightAtEveryInstant(t *testing.T) {
	for _, name := range []string{"double-create", "missed-event", "split-brain", "disk-fill", "saga", "windup"} {
		r := lesson(t, name)
		s := newPageData(r, whole(r))
		view := cluster.New(r, &r.Lanes[0])
		for i, at := range s.Seconds {
			p := view.At(record.EndOf(at))
			var want, got []pose
			for _, thing := range s.Atlas.poses(&p) {
				want = append(want, thing.pose)
			}
			for _, thing := range s.Lanes[0].Picture.Things {
				if now := poseAt(thing, i); now.group != 0 {
					got = append(got, now)
				}
			}
			if len(got) != len(want) || slices.ContainsFunc(want, func(p pose) bool { return !slices.Contains(got, p) }) {
				t.Fatalf("%s at %s shows %v, want %v", name, at.Exact(), got, want)
			}
		}
	}
}

func TestOneMomentIsAsInTheWhole(t *testing.T) {
	for _, name := range []string{"double-create", "split-brain", "windup"} {
		r := lesson(t, name)
		all := newPageData(r, whole(r))
		for _, i := range []int{0, all.Steps[len(all.Steps)/2], len(all.Seconds) - 1} {
			at, o := all.Seconds[i], whole(r)
			o.Moment = &Moment{At: at, Lanes: []string{r.Lanes[1].Name}}
			one := newPageData(r, o)
			if got, want := one.words(1, at), all.words(1, at); got != want {
				t.Errorf("%s at %s shows %s, want %s", name, at, got, want)
			}
			if got, want := one.descriptions(1, 0), all.descriptions(1, i); !slices.Equal(got, want) || one.Lanes[0].Picture != nil {
				t.Errorf("%s at %s draws %q, want %q and no other lane", name, at, got, want)
			}
			if got, want := one.Lanes[1].Summary.From == 0, all.Lanes[1].Summary.From <= i; got != want {
				t.Errorf("%s at %s has ended: %t", name, at, got)
			}
		}
	}
}
