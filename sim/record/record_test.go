package record_test

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

func TestATimeSurvivesJSONToTheNanosecond(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := record.Time(rapid.Int64Range(0, int64(sim.MaxDuration)).Draw(t, "time"))
		var got record.Time
		data, err := json.Marshal(want)
		if err != nil || json.Unmarshal(data, &got) != nil || got != want {
			t.Fatalf("%d became %s, and then %d", want, data, got)
		}
	})
}

func TestValuesReadWell(t *testing.T) {
	for _, c := range []struct {
		value float64
		unit  record.Unit
		want  string
	}{
		{3, decl.Pods, "3"}, {2.0 / 3, decl.Pods, "0.667"}, {123456.7, decl.NoUnit, "123457"}, {100, decl.Percent, "100%"},
		{0.0125, decl.Seconds, "12.5ms"}, {50.0175, decl.Seconds, "50s"}, {327.68, decl.Seconds, "5m28s"}, {59.999, decl.Seconds, "1m"},
		{90000, decl.Seconds, "1d1h"}, {math.Inf(1), decl.Seconds, "never"}, {math.Copysign(0, -1), decl.Pods, "0"},
	} {
		if got := record.Value(c.value).Format(c.unit); got != c.want {
			t.Errorf("%v %s: got %q, want %q", c.value, c.unit, got, c.want)
		}
	}
}

func TestThinningKeepsEachStretchsExtremes(t *testing.T) {
	const width = record.Time(time.Second)
	rapid.Check(t, func(t *rapid.T) {
		s, at := record.Series{{}}, record.Time(0)
		for range rapid.IntRange(0, 300).Draw(t, "points") {
			at += record.Time(rapid.Int64Range(0, 50).Draw(t, "gap")) * width / 1000
			s = append(s, record.Point{At: at, Value: float64(rapid.IntRange(0, 99).Draw(t, "value")), Slope: float64(rapid.IntRange(0, 1).Draw(t, "slope"))})
		}
		thin := s.Thin(width)
		if most := 7 * (int(at/width) + 1); len(thin) > most {
			t.Fatalf("%d points, want at most %d", len(thin), most)
		}
		for from := record.Time(0); from <= at; from += width {
			least, greatest := s.Range(from, from+width-1)
			if l, g := thin.Range(from, from+width-1); math.Abs(l-least) > 1e-6 || math.Abs(g-greatest) > 1e-6 {
				t.Fatalf("from %v: %v to %v, want %v to %v", from, l, g, least, greatest)
			}
		}
	})
}
