package lab_test

import (
	"math"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// The disk holds 10 GB at the start, gains 0.6 GB by 14:10, and 3 GB more by 14:20.
const underLoad = `
start: 14:00
duration: 30m
cluster: {storage: 100GB}
plant: {initial: {diskUsed: 10GB}}
controllers: [operator]
load:
  writeRate: {data: "13:00,1 MB/s\n14:10,5 MB/s\n14:20,0"}
  connections: {data: "14:05,40\n14:10,30.4"}
observed:
  diskUsage: {data: "14:00,10%\n14:10,11.6%\n14:15,12.1%\n14:30,10.6%"}
  connections: {data: "14:05,40\n14:10,30"}
`

func signalAt(r *record.Recording, name string, at time.Duration) float64 {
	return r.Lanes[0].Series[r.SignalIndex(name)].At(record.Time(at))
}

func TestALoadHoldsEachSampleUntilTheNext(t *testing.T) {
	r := run(t, underLoad)
	for at, want := range map[time.Duration]float64{10 * time.Minute: 10.6e9, 15 * time.Minute: 12.1e9, 30 * time.Minute: 13.6e9} {
		if got := signalAt(r, "diskUsed", at); math.Abs(got-want) > 1 {
			t.Errorf("at %v the disk holds %v, want %v", at, got, want)
		}
	}
	for at, want := range map[time.Duration]float64{0: 20, 5 * time.Minute: 40, 20 * time.Minute: 30} {
		equal(t, "connections at "+at.String(), signalAt(r, "connections", at), want)
	}
	equal(t, "measured from", r.Lanes[0].MeasuredFrom, 0)
	equal(t, "actions", len(events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Action })), 0)
}

func TestChangeLoadOverridesALoad(t *testing.T) {
	for options, want := range map[string]float64{"{writeRate: 0, for: 5m}": 12.1e9, "{writeRate: 0}": 10.6e9} {
		r := run(t, underLoad+"timeline: [{at: 14:10, changeLoad: "+options+"}]")
		equal(t, options, math.Round(metric(r, "diskUsed.final")), want)
	}
}

func TestGapsNeedNoRecording(t *testing.T) {
	for _, detail := range []record.Detail{record.Off, record.Full} {
		gaps := lab.Run(parse(t, underLoad), detail).Lanes[0].Gaps
		equal(t, "of a step, at its own instant", gaps[0], record.Gap{At: record.Time(5 * time.Minute)})
		// The differences are 0, -1, 0 and 3.
		equal(t, "of a ramp", gaps[1], record.Gap{Mean: 1, Bias: 0.5, Worst: 3, At: record.Time(30 * time.Minute)})
	}
}

func TestARevisionKeepsTheClockAndTheSamples(t *testing.T) {
	before := run(t, underLoad)
	text, err := spec.Revise(before, spec.Revision{Set: "measureFrom=14:20"})
	if err != nil {
		t.Fatal(err)
	}
	after := run(t, text)
	equal(t, "measured from", after.Short(after.Lanes[0].MeasuredFrom), "14:20")
	equal(t, "gap", after.Lanes[0].Gaps[1], before.Lanes[0].Gaps[1])
}
