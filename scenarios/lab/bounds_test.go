package lab_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

const (
	// desired is 5 from 10s to 20s, and again from 30s.
	pulses = `duration: 1m, controllers: [level], timeline: [{at: 10s, set: {replicas: 5}}, {at: 20s, set: {replicas: 1}}, {at: 30s, set: {replicas: 5}}]`
	// The edit at 10s is missing from the cache until the stall ends, at 25s.
	stalled = `duration: 1m, api: {latency: 0s}, controllers: [cached], timeline: [{at: 5s, stallWatch: {kind: PostgresCluster, for: 20s}}, {at: 10s, set: {replicas: 2}}]`
	// A standby replays nothing newer than 10s until it is 30s behind.
	slowed = `duration: 2m, cluster: {replicas: 2}, clients: {writes: 100/s}, controllers: [operator], timeline: [{at: 10s, slowReplica: {target: db-1, lag: 30s, for: 1m}}]`
	// From 1s the output is 1 − exp(−t/10).
	lagged = `duration: 10m, plant: {linear: {num: [1], den: [10, 1]}}, controllers: [open-loop], timeline: [{at: 1s, set: {target: 1}}]`
	// From 1s it is 1 − cos t, which is above 1.5 from 2π/3 to 4π/3.
	ringing = `duration: 30s, plant: {linear: {num: [1], den: [1, 0, 1]}}, controllers: [open-loop], timeline: [{at: 1s, set: {target: 1}}]`
	// The clients add 10kB/s throughout, and the import 10MB/s from 10s.
	filling = `duration: 10m, cluster: {replicas: 1, storage: 10GB}, plant: {initial: {diskUsed: 6GB}}, controllers: [edge], timeline: [{at: 10s, bulkImport: {size: 5GB, rate: 10MB/s}}]`
)

func TestBoundsBreakAtTheirClosedForms(t *testing.T) {
	never, filled := math.Inf(1), (500e6+10*10e6)/(10e6+10e3)
	for _, c := range []struct {
		name, scenario, bound string
		at, tolerance         float64
		detail                string
	}{
		{"a step", pulses, "desired: {atMost: 4}", 10, 0, "desired was 5, above its bound of 4"},
		{"the end of the range", pulses, "desired: {atLeast: 1, atMost: 5}", never, 0, ""},
		{"the start", pulses, "desired: {atLeast: 2}", 0, 0, "desired was 1, below its bound of 2"},
		{"from", pulses, "desired: {atMost: 4, from: 15s}", 15, 0, "desired was 5, above its bound of 4"},
		{"from, as it comes back", pulses, "desired: {atMost: 4, from: 20s}", 30, 0, "desired was 5, above its bound of 4"},
		{"from the last instant", pulses, "desired: {atMost: 4, from: 1m}", 60, 0, "desired was 5, above its bound of 4"},
		{"as long as for", pulses, "desired: {atMost: 4, for: 10s}", 20, 0, "desired was above 4 for 10s"},
		{"shorter than for", pulses, "desired: {atMost: 4, for: 11s}", 41, 0, "desired was above 4 for 11s"},
		{"for counts from from", pulses, "desired: {atMost: 4, for: 6s, from: 15s}", 36, 0, "desired was above 4 for 6s"},
		{"cut short by the end", pulses, "desired: {atMost: 4, for: 31s}", never, 0, ""},
		{"one side, then the other", pulses, "desired: {atLeast: 2, atMost: 4, for: 15s}", 15, 0, "desired was out of its bounds for 15s"},
		{"a key that is taken at once", pulses, "queueDepth: {atMost: 0, from: 10s, for: 1s}", never, 0, ""},
		{"cacheLag", stalled, "cacheLag: {atMost: 2.5s}", 12.5, 0, "cacheLag rose above 2.5s"},
		{"cacheLag, for", stalled, "cacheLag: {atMost: 2.5s, for: 4s}", 16.5, 0, "cacheLag was above 2.5s for 4s"},
		{"cacheLag, from", stalled, "cacheLag: {atMost: 2.5s, from: 14s}", 14, 0, "cacheLag was 4s, above its bound of 2.5s"},
		{"cacheLag only touches", stalled, "cacheLag: {atMost: 15s}", never, 0, ""},
		{"replicationLag", slowed, "replicationLag: {atMost: 12s}", 22, 0.011, "replicationLag rose above 12s"},
		{"diskUsage", filling, "diskUsage: {atMost: 65%}", filled, 1e-6, "diskUsage rose above 65%"},
		{"diskUsed", filling, "diskUsed: {atMost: 6.5GB}", filled, 1e-6, "diskUsed rose above 6.5GB"},
		{"a full disk is no fuller", filling, "diskUsage: {atMost: 100%}", never, 0, ""},
		{"a lag", lagged, "output: {atMost: 0.5}", 1 + 10*math.Ln2, 0.002, "output rose above 0.5"},
		{"a lag, at rest by then", lagged, "output: {atMost: 0.5, for: 8m}", 481 + 10*math.Ln2, 0.002, "output was above 0.5 for 8m"},
		{"an asymptote", lagged, "output: {atMost: 1}", never, 0, ""},
		{"a swing", ringing, "output: {atMost: 1.5, for: 2.09s}", 1 + 2*math.Pi/3 + 2.09, 1e-4, "output was above 1.5 for 2.09s"},
		{"a swing that is too short", ringing, "output: {atMost: 1.5, for: 2.095s}", never, 0, ""},
		{"a fall", ringing, "output: {atLeast: 0.5, from: 4s}", 1 + 5*math.Pi/3, 1e-4, "output fell below 0.5"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := parse(t, fmt.Sprintf("{%s, invariants: {%s}}", c.scenario, c.bound))
			for _, detail := range []record.Detail{record.Off, record.Full} {
				l, got := &lab.Run(s, detail).Lanes[0], record.Violation{}
				at := never
				if i := slices.Index(l.Broken(), s.Bounds[0].Name); i >= 0 {
					got = l.Violations[i]
					at = got.At.Seconds()
				}
				if at != c.at && !(math.Abs(at-c.at) <= c.tolerance) || got.Detail != c.detail {
					t.Errorf("broken at %v, %q; want %v, %q", at, got.Detail, c.at, c.detail)
				}
				if e := l.Event(got.Event); detail == record.Full && at != never && (e == nil || (e.At-got.At).Seconds() > 0.3) {
					t.Errorf("the breach at %v has the event %+v", at, e)
				}
			}
		})
	}
}

func TestABrokenBoundLeavesTheLanesOwnStoryAsItWas(t *testing.T) {
	_, data, _ := scenarios.Lesson("disk-fill")
	plain, bounded := run(t, string(data)), run(t, string(data), "invariants.diskUsage.atMost=75%")
	for i := range plain.Lanes {
		var want []string
		for _, x := range diagnosis.Of(plain, &plain.Lanes[i]).Explain() {
			want = append(want, x.Question)
		}
		want = append(want, "What led to the violation of diskUsage-bounds at 3m40.84s?")
		var got []string
		for _, x := range diagnosis.Of(bounded, &bounded.Lanes[i]).Explain() {
			got = append(got, x.Question)
		}
		if diff := cmp.Diff(want, got[:min(len(got), len(want))]); diff != "" {
			t.Errorf("%s (-want +got):\n%s", plain.Lanes[i].Name, diff)
		}
	}
}

// Each signal of some lessons is bounded halfway up its range, and just outside that.
func TestBoundsAgreeWithTheSeriesAndChangeNothing(t *testing.T) {
	for _, name := range []string{"double-create", "disk-fill", "split-brain", "windup", "hpa-delay", "leader-election", "leaked-resource"} {
		_, data, _ := scenarios.Lesson(name)
		plain := parse(t, string(data))
		plain.Lanes = plain.Lanes[:1]
		before := lab.Run(plain, record.Full)
		bounded, l := *plain, &before.Lanes[0]
		for i, signal := range before.Signals {
			least, most := l.Series[i].Range(0, l.End)
			bounded.Bounds = append(bounded.Bounds,
				record.Bound{Name: signal.Name + "-half", Signal: signal.Name, AtMost: new((least + most) / 2)},
				record.Bound{Name: signal.Name + "-whole", Signal: signal.Name, AtLeast: &least, AtMost: &most})
		}
		r := lab.Run(&bounded, record.Full)
		after := &r.Lanes[0]
		if diff := cmp.Diff(l.Values, after.Values); diff != "" {
			t.Errorf("%s: bounds change its metrics:\n%s", name, diff)
		}
		if _, err := upgrade.Decode(encode(t, r)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for _, v := range after.Violations {
			b := r.Bound(v.Invariant)
			if b == nil {
				continue
			}
			series, slack := r.Series(after, b.Signal), 1e-6*max(1, math.Abs(*b.AtMost))
			if strings.HasSuffix(b.Name, "-whole") || series.At(v.At) < *b.AtMost-slack {
				t.Errorf("%s: %+v, where the signal is %v", name, v, series.At(v.At))
			}
			for _, p := range series {
				if p.At < v.At && series.At(p.At) > *b.AtMost+slack {
					t.Errorf("%s: %+v, but it was out at %s", name, v, p.At)
				}
			}
			if told := diagnosis.Of(r, after).ExplainEvent(after.Event(v.Event)); !strings.Contains(told[0].Question, b.Name) {
				t.Errorf("%s: the question about %s is %q", name, b.Name, told[0].Question)
			}
		}
	}
}
