package player

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/sim/record"
)

// surge overloads four Pods at 1m, under an autoscaler whose news is 30s late.
const surge = `
duration: 12m
cluster: {replicas: 4}
plant: {podStart: 20s}
traffic: {rate: 200/s, capacity: 100/s}
controllers:
  - {name: late, type: hpa, target: 50%, override: {sensors: {cpu: {delay: 30s}}}}
  - {name: fixed, type: level}
timeline: [{at: 1m, changeTraffic: 600/s}]
`

// checkDials holds a card's dials to the signals that they are named for.
func checkDials(t *testing.T, r *record.Recording, l *record.Lane, at record.Time, f frame) {
	t.Helper()
	signals, slack := []string{"target", "output", "control"}, 0.001
	if !r.IsLinear() {
		signals, slack = []string{"needed", "replicas", "utilization"}, 0.5
		checkChips(t, f, r.Series(l, "replicas").At(at))
	}
	for i, name := range signals {
		want := r.Series(l, name).At(at)
		got, err := strconv.ParseFloat(strings.TrimSuffix(f.Dials[i].Value, "%"), 64)
		if err != nil || math.Abs(got-want) > max(slack, 0.005*math.Abs(want)) {
			t.Fatalf("%s at %s: the dial for %s reads %s, want %v", l.Name, at, name, f.Dials[i].Value, want)
		}
	}
}

func texts(rows []row) []string {
	var all []string
	for _, w := range rows {
		all = append(all, strings.TrimSpace(w.Actor+" "+w.Text))
	}
	return all
}

func TestALinearPlantStepsByItsLandmarks(t *testing.T) {
	r := lesson(t, "windup", "none")
	s := embedded(t, write(t, r, whole(r)))
	l := s.Lanes[0]
	// Flat out, the output is 1.2(1 − e^(−t/30s)), which passes 1 after 30s × ln 6.
	passes := slices.IndexFunc(l.Rows, func(w row) bool { return w.Text == "the output passes the target" })
	if passes < 0 || math.Abs(l.Rows[passes].At.Seconds()-10-30*math.Log(6)) > 1 || !slices.Contains(s.Steps, l.Rows[passes].At) {
		t.Fatalf("rows %q, and steps %v", texts(l.Rows), s.Steps)
	}
	if f := frameAt(l.Frames, l.Rows[passes].At); f.Dials[2] != (dial{"1.2", "at its limit", amiss}) || !strings.HasPrefix(f.Decision, "finds an error of") || f.Pods != nil {
		t.Errorf("the card is %+v", f)
	}
	if len(s.Steps) > 12 || len(s.Samples) < 200 {
		t.Errorf("%d steps and %d samples: want few to click through, and many to glide over", len(s.Steps), len(s.Samples))
	}
	for _, at := range s.Samples {
		checkDials(t, r, &r.Lanes[0], at, frameAt(l.Frames, at))
	}
}

func TestAnAutoscalerListsItsDecisions(t *testing.T) {
	r := run(t, surge)
	s := embedded(t, write(t, r, whole(r)))
	checkCards(t, r, s)
	want := []string{
		"traffic steps to 600/s", "the Pods are overloaded",
		"measures CPU 50%, 30s old; the truth is 100%", "finds 50% in 4 Pods, which is within its tolerance: stays at 4",
		"measures CPU 100%, 30s old", "finds 100% in 4 Pods, and wants 8", "sets replicas 4 → 8", "replicaset creates 4 Pods",
	}
	if diff := cmp.Diff(want, texts(s.Lanes[0].Rows)[2:10]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if fixed := s.Lanes[1]; len(fixed.Overloads) != 1 || fixed.Overloads[0] != (band{60.0 / 720, 1}) {
		t.Errorf("the fixed lane's overloads are %v, want one from 1m on", fixed.Overloads)
	}
}

func TestADivergedPlantStaysOnItsChart(t *testing.T) {
	r := run(t, `{duration: 2m, plant: {linear: {num: [1], den: [1, -1]}}, controllers: [{type: pid, kp: 0.5}], timeline: [{at: 1s, set: {target: -1}}]}`)
	o := whole(r)
	o.Signals = []string{"output", "control"}
	l := embedded(t, write(t, r, o)).Lanes[0]
	for _, c := range l.Charts {
		for number := range strings.FieldsSeq(strings.ReplaceAll(c.Truth+c.Belief+c.Setpoint, "M", " ")) {
			if n, err := strconv.Atoi(number); err != nil || n < 0 || n > chartSize {
				t.Fatalf("a path has %s", number)
			}
		}
	}
	if got := frameAt(l.Frames, r.Duration).Dials[1]; got.Aside != "diverged" || l.Charts[0].Truth == "" {
		t.Errorf("the output's dial is %+v, and its path %q", got, l.Charts[0].Truth)
	}
}
