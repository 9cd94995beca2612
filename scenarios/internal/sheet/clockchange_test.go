package sheet

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func refuses(t *testing.T, text string, o Options, hint string) {
	t.Helper()
	_, problem := Read([]byte(text), Level, o)
	if problem == nil || !strings.Contains(problem.Hint, hint) {
		t.Errorf("%q: got %v, want an error with %q", text, problem, hint)
	}
}

// localExport writes twelve evenly spaced rows on a zone's clock, half of them before a change.
func localExport(zone *time.Location, change time.Time, step time.Duration) (rows []string) {
	for i := range 12 {
		rows = append(rows, change.Add(time.Duration(i-6)*step+step/2).In(zone).Format(time.DateTime)+","+strings.Repeat("1", i+1)+"\n")
	}
	return rows
}

func TestLocalTimesAcrossAClockChangeNeedAZone(t *testing.T) {
	for _, name := range []string{"Europe/Paris", "Europe/Dublin", "Europe/Helsinki", "America/Los_Angeles", "Australia/Adelaide", "America/Santiago"} {
		zone, _ := ParseZone(name)
		change := time.Date(2026, time.January, 1, 0, 0, 0, 0, zone)
		for range 2 {
			_, change = change.ZoneBounds()
			for _, step := range []time.Duration{7 * time.Minute, time.Hour, 3 * time.Hour} {
				rows := localExport(zone, change, step)
				o := Options{Duration: 48 * time.Hour}
				text := "Time,v\n" + strings.Join(rows, "")
				refuses(t, text, o, "zone")
				slices.Reverse(rows)
				refuses(t, "Time,v\n"+strings.Join(rows, ""), o, "zone")

				o.Zone = zone
				s, problem := Read([]byte(text), Level, o)
				if problem != nil || s.Samples[11].At != 11*step {
					t.Errorf("%s, every %s, with its zone: got %v, %v", change, step, s, problem)
				}
				_, problem = Read([]byte("Time,v\n"+strings.Join(localExport(time.UTC, change, step), "")), Level, Options{Duration: o.Duration})
				if problem != nil {
					t.Errorf("%s, every %s, in UTC: %v", change, step, problem)
				}
			}
		}
	}
}

func TestAMissingHourOnAnotherDayIsAGap(t *testing.T) {
	check(t, "Time,v\n2026-03-28 01:00,1\n2026-03-28 01:30,2\n2026-03-28 03:00,3\n2026-03-28 03:30,4\n", Level, Options{Duration: 3 * time.Hour}, "0=1 1800=2 7200=3 9000=4")
}
