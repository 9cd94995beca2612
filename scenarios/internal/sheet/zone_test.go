package sheet

import (
	"fmt"
	"strings"
	"testing"
)

// readTimes reads rows that are numbered from 1, at times that are separated by |.
func readTimes(heading, times, begins, zone string) (string, *Problem) {
	text := heading + ";n\n"
	for i, cell := range strings.Split(times, "|") {
		text += fmt.Sprintf("%s;%d\n", cell, i+1)
	}
	var o Options
	if begins != "" {
		o.Start = start(begins)
	}
	o.Zone, _ = ParseZone(zone)
	s, problem := Read([]byte(text), Count, o)
	if problem != nil {
		return "", problem
	}
	return formatSeries(s), nil
}

// In 2026, Berlin goes from 02:00 to 03:00 on 29 March, and from 03:00 to 02:00 on 25 October.
// The United States go from 02:00 to 03:00 on 8 March, and from 02:00 to 01:00 on 1 November.
func TestTimesAcrossAChangeOfTheClocks(t *testing.T) {
	const (
		berlin = "Europe/Berlin"
		spring = "2026-03-29 01:30|2026-03-29 03:00"
		autumn = "2026-10-25 01:30|2026-10-25 02:30|2026-10-25 02:00|2026-10-25 03:00"
	)
	for _, c := range []struct{ heading, times, start, zone, want string }{
		{"time", spring, "", berlin, "0=1 1800=2"},
		{"time", spring, "2026-03-29 01:00", "CET", "1800=1 3600=2"},
		{"time", spring, "01:00", berlin, "1800=1 3600=2"},
		{"time", spring, "2026-03-29 01:00 Europe/Berlin", "", "1800=1 3600=2"},
		{"Time (Europe/Berlin)", spring, "2026-03-29 00:00Z", "", "1800=1 3600=2"},
		{"Time (CET)", spring, "", "", "0=1 1800=2"},
		{"Time (CET)", "14:05", "14:00", "", "300=1"},
		{"time", "01:30|03:00", "2026-03-29 01:00", berlin, "1800=1 3600=2"},
		{"time", "2026-03-29 01:30 Europe/Berlin|2026-03-29 03:00 Europe/Berlin", "", "", "0=1 1800=2"},
		{"time", "2026-03-29T01:30[Europe/Berlin]|2026-03-29T03:00[Europe/Berlin]", "", "", "0=1 1800=2"},
		{"time", "2026-03-29 01:30 (CET)|2026-03-29 03:00 (CEST)", "", "", "0=1 1800=2"},
		{"time", "2026-03-29 00:30 GMT|2026-03-29 02:00 BST", "", "", "0=1 1800=2"},
		{"time", "2026-03-29 00:30 GMT|2026-03-29 02:00 IST", "", "Europe/Dublin", "0=1 1800=2"},
		{"time", "2026-03-08 01:30 CST|2026-03-08 03:00 CDT", "2026-03-08 07:00Z", "", "1800=1 3600=2"},
		{"time", "2026-11-01 01:30 EDT|2026-11-01 01:30 EST", "", "", "0=1 3600=2"},
		{"time", "02:59 CEST|02:00 CET", "", "", "0=1 60=2"},
		{"time", "2026-07-01 14:00 CEST", "2026-07-01 12:00Z", "", "0=1"},
		{"time", "2026-03-29T01:30+01:00|2026-03-29T03:30+02:00", "2026-03-29 03:00", "", "-1800=1 1800=2"},
		{"time", "2026-03-29T01:30+01:00|2026-03-29T03:30+02:00", "03:00", "", "-1800=1 1800=2"},
		{"time", "1774746000", "2026-03-29 03:00", berlin, "0=1"},
		{"time", autumn, "", berlin, "0=1 3600=2 5400=3 9000=4"},
		{"time", "01:30|02:30|02:00|03:00", "2026-10-25 01:30", berlin, "0=1 3600=2 5400=3 9000=4"},
		{"time", "2026-10-25 03:00|2026-10-25 02:00|2026-10-25 02:30|2026-10-25 01:30", "", berlin, "0=4 3600=3 5400=2 9000=1"},
		{"time", "2026-10-25 01:00|2026-10-25 02:00|2026-10-25 02:00|2026-10-25 03:00", "", berlin, "0=1 3600=2 7200=3 10800=4"},
		{"time", "2026-10-25 02:30|2026-10-25 03:00", "", berlin, "0=1 1800=2"},
		{"time", "2026-10-25 02:30|2026-10-25 02:00", "", berlin, "happens twice"},
		{"time", "2026-10-25 01:30|2026-10-25 02:30|2026-10-25 03:30", "", berlin, "happens twice"},
		{"time", autumn, "2026-10-25 02:30", berlin, "02:30+02:00 or 2026-10-25 02:30+01:00"},
		{"time", "2026-03-29 01:30|2026-03-29 02:30", "", berlin, `there is no "2026-03-29 02:30"`},
		{"time", "01:30|03:00", "01:00", berlin, "depends on the date"},
		{"Time (Europe/Berlim)", spring, "", "", `"Europe/Berlim" is not a zone`},
	} {
		got, problem := readTimes(c.heading, c.times, c.start, c.zone)
		if problem == nil && got != c.want || problem != nil && !strings.Contains(problem.Error(), c.want) {
			t.Errorf("%+v: got %s, %v", c, got, problem)
		}
	}
}

func TestEachSeriesPassesThroughTheRepeatedHour(t *testing.T) {
	zone, _ := ParseZone("Europe/Berlin")
	text := "series,time,n\n"
	for i, clock := range []string{"01:30", "02:30", "02:00", "03:00"} {
		text += fmt.Sprintf("a,2026-10-25 %s,9\nb,2026-10-25 %[1]s,%d\n", clock, i+1)
	}
	check(t, text, Count, Options{Zone: zone, Series: "b"}, "0=1 3600=2 5400=3 9000=4")
}
