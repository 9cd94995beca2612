package plant

import (
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

func TestACronScheduleFollowsTheScenariosClock(t *testing.T) {
	const day = 24 * time.Hour
	at := func(year int, hour, offset int) record.Clock {
		return record.Clock{Start: new(time.Date(year, time.January, 1, hour, 0, 0, 0, time.FixedZone("", offset*3600)))}
	}
	for _, c := range []struct {
		schedule    string
		clock       record.Clock
		after, want sim.Time
	}{
		{"0 * * * *", record.Clock{}, 0, time.Hour},
		{"*/15 9-17 * * *", record.Clock{}, 0, 9 * time.Hour},
		{"0 0 * * SUN", record.Clock{}, 0, 6 * day},
		{"30 2 * * *", at(0, 14, 0), 0, 12*time.Hour + 30*time.Minute},
		{"0 0 * * MON", at(2027, 23, 9), 0, 2*day + time.Hour}, // 2027 begins on a Friday
		{"0 0 29 2 *", at(2027, 0, 0), 0, (365 + 59) * day},
		{"", record.Clock{}, 0, sim.Never},
		{"TZ=", record.Clock{}, 0, sim.Never},
	} {
		if got := NextDue(c.clock, c.schedule, c.after); got != c.want {
			t.Errorf("%q is next due at %v, want %v", c.schedule, got, c.want)
		}
	}
}
