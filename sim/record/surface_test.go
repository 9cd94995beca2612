package record

import (
	"math"
	"testing"

	"github.com/loopsim/loopsim/sim/decl"
)

func TestOneOddSeedKeepsASurfaceFromBeingFlat(t *testing.T) {
	lane := SweptLane{Name: "a"}
	for greatest, want := range map[Value]bool{0: true, 3: false} {
		s := Sweep{Rows: []Row{nil, {{Lane: "a", Spreads: []Spread{{Max: greatest}}}}}}
		if _, flat := s.Surface(0, lane).Flat(); flat != want {
			t.Errorf("with p95 0 and max %v, flat is %v", greatest, flat)
		}
	}
}

func TestValueRangeIsLogarithmicOnlyWithOutliers(t *testing.T) {
	never := Value(math.Inf(1))
	if g := NewValueRange([]Value{10, never, 0, 4, 4}); g.Knee != 0 || !g.Never || g.Share(4) != 0.4 {
		t.Errorf("got %+v, with 4 at %v", g, g.Share(4))
	}
	g := NewValueRange([]Value{0, 20, 50, 1e7, 1e9, 1e10, 1e11, 1e12, 2e12, 3e12, 4e12, 5e12, 1e14})
	if decade := g.Share(1e10) - g.Share(1e9); math.Abs(g.Share(1e12)-g.Share(1e11)-decade) > 1e-9 || g.Share(50) < decade/2 {
		t.Errorf("got %+v, with 50 at %v and a decade of %v", g, g.Share(50), decade)
	}
}

func TestShort(t *testing.T) {
	for want, got := range map[string]string{
		"999999": Value(999999).Short(decl.NoUnit), "-2.5e6": Value(-2.54e6).Short(decl.NoUnit), "1e14%": Value(1e14).Short(decl.Percent),
		"1Gi": Value(1 << 30).Short(decl.Bytes), "never": Value(math.Inf(1)).Short(decl.Seconds),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
