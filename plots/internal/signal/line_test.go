package signal

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/sim/record"
)

const second = record.Time(1e9)

func TestALineKeepsRampsStepsAndPeaks(t *testing.T) {
	s := record.Series{{Slope: 1}, {At: 10 * second, Value: 10}, {At: 20 * second, Value: 4}}
	for i, v := range []float64{5, 99, 6, -7, 5, 4} { // all within a grain
		s = append(s, record.Point{At: 30*second + record.Time(i), Value: v})
	}
	want := []Corner{
		{5 * second, 5}, {10 * second, 10}, {20 * second, 10}, {20 * second, 4},
		{30 * second, 4}, {30*second + 1, 99}, {30*second + 3, -7}, {30*second + 5, 4}, {40 * second, 4},
	}
	if diff := cmp.Diff(want, Line(s, 5*second, 40*second, second)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestClipBreaksALineWhereItIsOffTheScale(t *testing.T) {
	line := []Corner{{0, 0}, {40, 4}, {50, 9}, {60, 3}, {120, -3}, {130, -record.Diverged}}
	want := [][]Corner{{{0, 0}, {10, 1}}, {{80, 1}, {100, -1}}}
	if diff := cmp.Diff(want, Clip(line, -1, 1)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTicksMayBeFractionsAndNegative(t *testing.T) {
	if diff := cmp.Diff([]float64{-0.2, -0.1, 0, 0.1, 0.2, 0.3}, Ticks("", -0.25, 0.3, 6)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
