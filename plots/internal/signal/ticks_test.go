package signal

import (
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

func TestTicksAreRoundInTheirUnit(t *testing.T) {
	const gibi = 1 << 30
	for _, c := range []struct {
		unit     record.Unit
		greatest float64
		most     int
		want     string
	}{
		{"bytes", 10 * gibi, 5, "0B 2Gi 4Gi 6Gi 8Gi 10Gi"},
		{"bytes", 33.7 * gibi, 4, "0B 10Gi 20Gi 30Gi"},
		{"bytes", gibi, 5, "0B 256Mi 512Mi 768Mi 1Gi"},
		{"bytes", 1.6 * gibi, 3, "0B 512Mi 1Gi 1.5Gi"},
		{"bytes", 4096 * gibi, 2, "0B 2Ti 4Ti"},
		{"bytes", 1, 5, "0B 1B"},
		{"percent", 100, 9, "0% 20% 40% 60% 80% 100%"},
		{"percent", 100, 3, "0% 50% 100%"},
		{"percent", 250, 3, "0% 100% 200%"},
		{"share", 1, 9, "0 0.5 1"},
		{"share", 1, 1, "0 1"},
		{"seconds", 150, 3, "0s 1m 2m"},
		{"connections", 500, 3, "0 200 400"},
	} {
		var labels []string
		for _, v := range Ticks(c.unit, 0, c.greatest, c.most) {
			labels = append(labels, record.Value(v).Exact(c.unit))
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("0 to %v %s in %d steps: %s, want %s", c.greatest, c.unit, c.most, got, c.want)
		}
	}
}
