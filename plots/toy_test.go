package plots

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/record"
)

// tank returns a run of a part that the figures know nothing of, written out by hand. Its pump
// seizes at 20s, the tap runs dry from 30s to 70s, and 40 litres spill at 80s.
func tank() *record.Recording {
	l := record.Lane{
		Name: "float", Type: "float", End: 100 * second, Firings: []record.Firing{{Count: 1, First: 20 * second}}, Values: []record.Value{2},
		Loop: record.Loop{
			Wakes: "on a float", Decides: "runs the pump", Actuator: "a pump", Plant: "a tank", Sensor: "a float",
			Output: "depth", Setpoint: "brim",
		},
		Series:  []record.Series{{{Value: 4}}, {{Value: 4}, {At: 30 * second}, {At: 70 * second, Value: 4}, {At: 80 * second, Value: 6}, {At: 90 * second, Value: 4}}},
		Summary: record.Summary{Outcome: "spilled 40 litres", Verdict: record.Degraded},
		Events: []record.Event{
			{ID: 1, At: 20 * second, Type: record.Action, Actor: record.World, Entry: 1, Text: "the pump seizes"},
			{ID: 2, At: 60 * second, Type: record.Reconcile, Actor: "float", Reconcile: 2},
			{ID: 3, At: 60 * second, Type: record.Call, Actor: "float", Reconcile: 2, Cause: 2, Verb: "kick", Kind: "Pump", Name: "east", Peer: "east"},
			{ID: 4, At: 61 * second, Type: record.Done, Actor: "float", Reconcile: 2, Cause: 3},
			{ID: 5, At: 70 * second, Type: record.Plant, Actor: "waterworks", Cause: 3, Name: "east", Text: "turns again", Notable: true},
		},
		Findings: []record.Finding{
			{
				Code: "dry", Name: "drought", Severity: record.Degrading, Harm: record.Unavailable, From: 30 * second, To: 70 * second, Opened: 1, Closed: 5,
				Size: 40, Total: 40, Count: 1, Unit: "seconds", Detail: "ran dry for 40s",
				Waits: []record.Wait{{From: 30 * second, To: 70 * second, Code: "seized", Holder: "east", What: "the pump had seized", Trouble: true}},
			},
			{
				Code: "spill", Name: "spill", Severity: record.Info, Harm: record.Excess, Signal: "depth", From: 80 * second, To: 90 * second, Count: 1, Size: 2, Unit: "objects",
				Detail: "spilled", Landmarks: []record.Landmark{{Kind: record.Peak, At: 80 * second, Value: 6, Text: "the tank runs over"}},
			},
		},
	}
	pumps := record.EntityKind{Name: "Pump", Noun: "pump", Display: record.AsRows, Gauges: []record.EntityGauge{{Name: "heat", Notable: 50}}}
	b := record.NewBuilder(&l)
	b.Show(record.Instant{}, &pumps, "east", record.Condition{Role: "duty", Leads: true}, record.Ramp{Value: 20})
	b.Show(record.Instant{At: 20 * second, After: 1}, &pumps, "east", record.Condition{Role: "idle", State: "seized", Phase: record.Halted, Health: record.Critical}, record.Ramp{Value: 90})
	b.Show(record.Instant{At: 70 * second, After: 5}, &pumps, "east", record.Condition{Role: "duty", Leads: true}, record.Ramp{Value: 20})
	return &record.Recording{
		Name: "tank", Duration: l.End, Output: "depth", Lanes: []record.Lane{l},
		Signals:  []record.Signal{{Name: "brim", Unit: "objects"}, {Name: "depth", Unit: "objects", Setpoint: "brim"}},
		Metrics:  []record.Metric{{Name: "kicks", Whole: true, Headline: true, Caption: "kick"}},
		Timeline: []record.Entry{{Action: "seize", What: "the pump seizes", Part: record.AtActuator}},
	}
}

func TestAnUnknownPartShowsInEveryKind(t *testing.T) {
	for kind, wanted := range map[Kind][]string{
		Response: {"drought 40s", "peak 6, with 4 brim", "2 kicks", "20s: the pump seizes"},
		Timeline: {"the pump had seized", "drought 40s", "idle: seized", "heat", "up to 90", "east: kick"},
		Sequence: {"the pump seizes", "the drought begins", "tells east: kick", "east: turns again", "the drought ends, after 40s", "duty"},
		Loop:     {"a tank", "brim 4", "depth", "the pump seizes"},
		Compare:  {"kicks"},
	} {
		v := views(t, tank(), ofKind(kind))[0]
		for _, want := range wanted {
			if text := words(v.Visible()); !strings.Contains(text, want) {
				t.Errorf("the %s lacks %q: %s", kind, want, text)
			}
		}
		if bad := append(collisions(v), strays(v)...); len(bad) > 0 {
			t.Errorf("in the %s: %v", kind, bad)
		}
	}
}

func TestEachVerdictHasItsMarkInEveryTheme(t *testing.T) {
	for _, name := range Themes() {
		for _, kind := range []Kind{Response, Sequence, Timeline, Compare} {
			seen := map[string]bool{}
			for _, verdict := range []record.Verdict{record.OK, record.Degraded, record.Failed} {
				r := tank()
				r.Lanes[0].Summary.Verdict = verdict
				v := views(t, r, with(func(o *Options) { o.Kind, o.Theme = kind, name }))[0]
				marks := named(v, "verdict float "+string(verdict))
				if len(marks) < 2 {
					t.Fatalf("%s, %s: %s has no mark", name, kind, verdict)
				}
				// WCAG 2 asks for 3:1 of a graphic.
				a, b := luminance(marks[0].Fill)+0.05, luminance(v.Theme.Paper)+0.05
				if contrast := max(a/b, b/a); contrast < 3 {
					t.Errorf("%s: the mark of %s has a contrast of %.1f", name, verdict, contrast)
				}
				seen[fmt.Sprint(marks[1].Path)] = true
			}
			if len(seen) != 3 {
				t.Errorf("%s, %s: the three marks have %d shapes", name, kind, len(seen))
			}
		}
	}
}

func luminance(c theme.Color) float64 {
	linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}
