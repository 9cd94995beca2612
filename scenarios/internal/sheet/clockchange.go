package sheet

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// daylightZones has a zone for each rule of daylight saving that shifts the clock by an hour.
var daylightZones = sync.OnceValue(func() []*time.Location {
	var zones []*time.Location
	for name := range strings.FieldsSeq(`Europe/Berlin Europe/London Europe/Athens America/New_York Australia/Sydney Pacific/Auckland
		Asia/Jerusalem Asia/Beirut Africa/Cairo Africa/Casablanca America/Santiago America/Havana America/Nuuk Atlantic/Azores`) {
		zone, _ := ParseZone(name)
		if zone != nil {
			zones = append(zones, zone)
		}
	}
	return zones
})

// checkClockChange rejects local times with no zone if, within the run, their
// spacing is off by an hour exactly where some zone changes to or from daylight
// saving. The later rows would be shifted by that hour.
func (r *reader) checkClockChange(rows []int, elapsed []time.Duration) *Problem {
	if r.wall == nil || len(rows) < 3 {
		return nil
	}
	gaps := make([]time.Duration, len(rows)-1)
	for i := range gaps {
		gaps[i] = r.wall[rows[i+1]].Sub(r.wall[rows[i]])
	}
	usual := slices.Sorted(slices.Values(gaps))[len(gaps)/2] // negative if the newest row is first
	near := func(a, b time.Duration) bool { return (a - b).Abs() <= min(usual.Abs()/2, time.Minute) }
	for i, gap := range gaps {
		a, b := rows[i], rows[i+1]
		inRun := max(elapsed[a], elapsed[b]) > 0 && min(elapsed[a], elapsed[b]) <= r.Duration
		if !inRun || !near((gap-usual).Abs(), time.Hour) {
			continue
		}
		for _, zone := range daylightZones() {
			for _, from := range record.Instants(r.wall[a], zone) {
				if slices.ContainsFunc(record.Instants(r.wall[b], zone), func(to time.Time) bool { return near(to.Sub(from), usual) }) {
					return &Problem{r.body[b].line,
						fmt.Sprintf("the times go from %s to %s, as when the clocks change for daylight saving, and name no zone", quote(r.timeText(r.body[a])), quote(r.timeText(r.body[b]))),
						fmt.Sprintf("name the zone, in start or as in zone: %s; if the clocks did not change, give their offset, as in zone: UTC", zone)}
				}
			}
		}
	}
	return nil
}
