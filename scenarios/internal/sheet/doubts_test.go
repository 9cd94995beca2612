package sheet

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func refuses(t *testing.T, text string, o Options, cure string) {
	t.Helper()
	_, problem := Read([]byte(text), Level, o)
	if problem == nil || !strings.Contains(problem.Cure, cure) {
		t.Errorf("%q: got %v, want an error with %q", text, problem, cure)
	}
}

func TestPlainTimesAreSecondsOnlyIfThatFitsTheRun(t *testing.T) {
	o := Options{Duration: 2 * time.Hour}
	for last, unit := range map[string]string{"2": "hours", "120": "minutes", "7200000": "milliseconds"} {
		refuses(t, "time,v\n0,1\n"+last+",2\n", o, "add times: "+unit)
		check(t, "time,v\n0,1\n"+last+",2\n", Level, Options{Duration: o.Duration, Times: Counting(unit)}, "0=1 7200=2")
	}
	s, problem := Read([]byte("time,v\n0,1\n3600,2\n"), Level, o)
	if problem != nil || spell(s) != "0=1 3600=2" {
		t.Errorf("seconds: got %v, %v", s, problem)
	}
}

func TestUnixTimesNeedAZoneUnlessTheyBeginWithTheRun(t *testing.T) {
	const text = "time,v\n1797598800,1\n1797606000,2\n" // 13:00 and 15:00 UTC on 18 December 2026
	for _, local := range []string{"2026-12-18 14:00", "14:00", "2026-12-18 12:00", "2026-12-18 13:30"} {
		refuses(t, text, Options{Start: start(local), Duration: 2 * time.Hour}, "give start its zone")
	}
	check(t, text, Level, Options{Start: start("2026-12-18 14:00+01:00"), Duration: 2 * time.Hour}, "0=1 7200=2")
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
