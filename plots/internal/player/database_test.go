package player

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

// checkDatabase holds a card to the recording's own instances and signals.
func checkDatabase(t *testing.T, r *record.Recording, l *record.Lane, at record.Time, d *database) {
	t.Helper()
	truth := l.Database.At(at, record.ID(len(l.Events)))
	reaches := func(in instance, ramp record.Ramp, want record.Ramp) bool {
		return math.Abs(ramp.Value+ramp.Slope*(at-in.At).Seconds()-want.Value) < 0.01
	}
	if !slices.EqualFunc(d.Instances, truth, func(in instance, want record.Instance) bool {
		return in.standing == standing{want.Name, want.Role, want.State, want.Amiss, want.Routed, want.Size} &&
			reaches(in, in.Lag, want.Lag) && reaches(in, in.Used, want.Used) && reaches(in, in.WAL, want.WAL)
	}) {
		t.Fatalf("%s at %s: the card has %+v, want %+v", l.Name, at, d.Instances, truth)
	}
	if d.Writable != r.Series(l, "writable").At(at) || len(d.Partitions) != len(l.PartitionsAt(at)) {
		t.Fatalf("%s at %s: %+v is not what the recording says", l.Name, at, d)
	}
}

func TestTheStepsPassThroughSplitBrain(t *testing.T) {
	r := lesson(t, "split-brain", "unfenced")
	s := embedded(t, write(t, r, whole(r)))
	var course []string
	for _, at := range s.Steps {
		d := frameAt(s.Lanes[0].Frames, at).Database
		course = append(course, fmt.Sprintf("%d primaries, %d partitions", d.Primaries, len(d.Partitions)))
	}
	want := []string{"1 primaries, 0 partitions", "1 primaries, 1 partitions", "2 primaries, 1 partitions", "1 primaries, 0 partitions"}
	if got := slices.Compact(course); !slices.Equal(got, want) {
		t.Errorf("the steps show %q, want %q", got, want)
	}
	if c := s.Lanes[0].Charts[0]; c.Belief != "" || c.Setpoint != "" || len(s.Lanes[0].Partitions) != 1 {
		t.Errorf("the chart is %+v, with the partitions %v", c, s.Lanes[0].Partitions)
	}
}

func TestTheStepsPassThroughEachPhase(t *testing.T) {
	r := lesson(t, "failover", "patient")
	s := embedded(t, write(t, r, whole(r)))
	var phases []string
	for _, at := range s.Steps {
		phases = append(phases, frameAt(s.Lanes[0].Frames, at).Database.Phase)
	}
	if got := strings.Join(slices.Compact(phases), " "); got != " detecting deciding promoting rerouting " {
		t.Errorf("the phases are %q", got)
	}
}

func TestIdlePassesAreLeftOutOfTheList(t *testing.T) {
	r := lesson(t, "resize-cooldown", "step-50")
	l := embedded(t, write(t, r, whole(r))).Lanes[0]
	grown := slices.ContainsFunc(l.Rows, func(r row) bool { return strings.Contains(r.Text, "has grown to 150Gi") })
	if len(l.Rows) > 200 || l.Omitted < 1000 || !grown {
		t.Errorf("%d rows and %d left out; the resize is listed: %t", len(l.Rows), l.Omitted, grown)
	}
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
