package engine_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/loopsim/loopsim/cmd/internal/engine"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/record"
)

func settingsOf(tb testing.TB, lesson string) *engine.Settings {
	tb.Helper()
	s, err := scenarios.Parse(lesson)
	if err != nil {
		tb.Fatal(err)
	}
	settings, err := engine.NewSettings(lab.Describe(s), plots.Defaults().Theme, engine.Endpoints{})
	if err != nil {
		tb.Fatal(err)
	}
	return settings
}

func encode(tb testing.TB, q engine.Request) []byte {
	tb.Helper()
	request, err := json.Marshal(q)
	if err != nil {
		tb.Fatal(err)
	}
	return request
}

type response struct {
	engine.Response
	Data json.RawMessage `json:"data"`
}

func ask(ctx context.Context, t *testing.T, e *engine.Engine, q engine.Request) (r response) {
	t.Helper()
	if err := json.Unmarshal(e.Handle(ctx, encode(t, q)), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestASession(t *testing.T) {
	settings, e := settingsOf(t, "split-brain"), engine.New()
	q := engine.Request{Source: settings.Source, Lane: "fenced", Time: 10}
	do := func(op engine.Op, edits ...engine.Edit) response {
		t.Helper()
		q.Op, q.Edits = op, edits
		r := ask(t.Context(), t, e, q)
		if r.Problems != nil {
			t.Fatalf("%s: %v", op, r.Problems)
		}
		if r.Run != nil {
			q.Experiment = r.Run.Experiment
		}
		return r
	}
	original := do(engine.OpRun)
	q.Target = &experiment.Target{Kind: "Pod", Name: "db-1"}
	var offer engine.Offer
	for _, o := range do(engine.OpChoices).Choices.Offers {
		if o.Text == "db-1 is deleted" {
			offer = o
		}
	}
	if offer.Here != "@10.001s/fenced deletePod {target: db-1}" || offer.Everywhere != "@10.001s deletePod {target: db-1}" {
		t.Fatalf("the offer is %+v", offer)
	}
	slider := settings.Sliders[0]
	moved := (slider.Current + 1) % len(slider.Values)
	r := do(engine.OpRun, engine.Edit{Add: offer.Here}, engine.Edit{Slide: slider.Path, Value: slider.Values[moved]})
	if c := r.Run.Changes; len(c) != 2 || c[0] != (engine.Change{Text: "At 10.001s, in fenced, db-1 is deleted."}) || r.Run.Sliders[0].Current != moved {
		t.Errorf("the run is %+v", r.Run)
	}
	if !strings.Contains(string(r.Data), "db-1 is deleted") {
		t.Error("the data lacks the deletion")
	}
	if f := do(engine.OpDownload).File; f.Name != "split-brain-what-if.yaml" || !strings.Contains(f.Text, "deletePod") {
		t.Errorf("the file is %+v", f)
	}
	if r := do(engine.OpRun, engine.Edit{Undo: true}, engine.Edit{Remove: 1}); string(r.Data) != string(original.Data) {
		t.Error("with both changes taken back, the run is not the original")
	}
	q.Lane, q.Time = "unfenced", 1e18
	if why := do(engine.OpWhy).Why; !strings.HasPrefix(why.Title, "✗ unfenced") || why.Sections[len(why.Sections)-1].Heading != lab.WhatIfHeading {
		t.Errorf("why is %+v", why)
	}
	if r := do(engine.OpRun, engine.Edit{Add: "@1s deletePod {target: db-9}"}); !r.Run.Changes[0].Missed {
		t.Error("deleting a Pod that does not exist is not reported as a miss")
	}
}

func TestBadRequestsGetAProblem(t *testing.T) {
	source, e := settingsOf(t, "missed-event").Source, engine.New()
	stale, broken := source, source
	stale.Version.Script, broken.Scenario = "other", "["
	for want, q := range map[string]engine.Request{
		"different builds": {Source: stale, Op: engine.OpRun},
		"not valid YAML":   {Source: broken, Op: engine.OpRun},
		"no operation":     {Source: source},
		"copied whole":     {Source: source, Op: engine.OpRun, Experiment: "@"},
		"no lane":          {Source: source, Op: engine.OpWhy, Lane: "nobody"},
		"run is over":      {Source: source, Op: engine.OpChoices, Lane: "edge", Time: 1e9},
		"unknown key":      {Source: source, Op: engine.OpRun, Experiment: "nonsense=1"},
	} {
		if r := ask(t.Context(), t, e, q); len(r.Problems) == 0 || !strings.Contains(r.Problems[0].What, want) {
			t.Errorf("got %v, want %q", r.Problems, want)
		}
	}
}

// cancelledLater is a context that is cancelled once it has been checked checksBeforeCancel times.
type cancelledLater struct {
	context.Context
	checks atomic.Int64
}

const checksBeforeCancel = 10

func (c *cancelledLater) Err() error {
	checks := c.checks.Add(1)
	if checks > checksBeforeCancel {
		return context.Canceled
	}
	return nil
}

func TestACancelledRunStopsAndIsNotKept(t *testing.T) {
	e := engine.New()
	q := engine.Request{Source: settingsOf(t, "missed-event").Source, Op: engine.OpRun, Experiment: "duration=300d;controllers.level.resync=1s"}
	for range 2 {
		ctx := &cancelledLater{Context: t.Context()}
		r := ask(ctx, t, e, q)
		// Each lane and the engine check a last time. A run that went on would keep checking.
		checks := ctx.checks.Load()
		if len(r.Problems) != 1 || r.Problems[0].What != context.Canceled.Error() || checks > 2*checksBeforeCancel {
			t.Errorf("after %d checks, got %v", checks, r.Problems)
		}
	}
}

func TestVersionsMatch(t *testing.T) {
	v := engine.Version{Release: "v1.0.0", Script: "a"}
	for other, want := range map[engine.Version]bool{
		v: true, {Release: engine.Unstamped, Script: "a"}: true, {Release: "v1.0.1", Script: "a"}: false, {Release: engine.Unstamped, Script: "b"}: false,
	} {
		if v.Matches(other) != want {
			t.Errorf("%v: want %t", other, want)
		}
	}
}

// BenchmarkSliderMove sets all that a slider's move costs, from the request's JSON to the response's, beside a
// recorded run of the same scenario. It fails if the median ratio of 10 moves or more is above 3.
func BenchmarkSliderMove(b *testing.B) {
	for _, lesson := range scenarios.Names() {
		b.Run(lesson, func(b *testing.B) {
			settings, e := settingsOf(b, lesson), engine.New()
			base, err := experiment.Read(lesson, []byte(settings.Source.Scenario))
			if err != nil {
				b.Fatal(err)
			}
			e.Handle(b.Context(), encode(b, engine.Request{Source: settings.Source, Op: engine.OpDownload})) // the page is open
			slider, step := settings.Sliders[0], 0
			var total time.Duration
			var ratios []float64
			for b.Loop() {
				step++
				value := slider.Values[(slider.Current+step%2)%len(slider.Values)]
				request := encode(b, engine.Request{
					Source: settings.Source, Op: engine.OpRun, Edits: []engine.Edit{{Slide: slider.Path, Value: value}},
					Time: base.Original.Duration.Seconds() / 2, MomentOf: []string{base.Original.Lanes[0].Name, base.Original.Lanes[1].Name},
				})
				trial, err := base.Apply(experiment.Experiment{{Set: slider.Path + "=" + value}})
				if err != nil {
					b.Fatal(err)
				}
				began := time.Now()
				answer := e.Handle(b.Context(), request)
				move := time.Since(began)
				if !strings.HasPrefix(string(answer[:10]), `{"run"`) {
					b.Fatalf("%.200s", answer)
				}
				began = time.Now()
				lab.Run(trial.Scenario, record.Full)
				total, ratios = total+move, append(ratios, move.Seconds()/time.Since(began).Seconds())
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total.Seconds()*1000/float64(b.N), "ms/move")
			slices.Sort(ratios)
			median := ratios[len(ratios)/2]
			b.ReportMetric(median, "move/run")
			if median > 3 && len(ratios) >= 10 {
				b.Errorf("a move costs %.1f times a recorded run", median)
			}
		})
	}
}
