package record

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// Parse reads an instant of this run; see [Clock.Within].
func (r *Recording) Parse(text string) (Time, *decl.Problem) { return r.Within(text, r.Duration) }

// Parse reads an instant of a run whose end is not known; see [Clock.Within].
func (c Clock) Parse(text string) (Time, *decl.Problem) { return c.Within(text, Never) }

// Within reads an instant as a user types it, or as the Clock writes it: a
// duration from the start or, if there is a Start, 14:05, 14:05:30, 02:00+1d,
// Dec 19 02:00 or 2026-12-19 02:00. It may be after the end, but not before the
// start.
//
// A time of day alone is the first such time from the start on. If the run ends
// before then, it is the one nearest to the run: with a start of 14:00, 13:55 is
// a mistake, and not tomorrow.
func (c Clock) Within(text string, end Time) (Time, *decl.Problem) {
	if !IsClockTime(text) {
		d, problem := decl.ParseDuration(text)
		return Time(d), problem
	}
	t, daily, problem := c.offset(text)
	if problem != nil {
		return 0, problem
	}
	hint := "write a time from " + c.Short(0) + " on, or start earlier"
	if daily {
		t = (t + day) % day
		if t > end && day-t < t-end {
			hint += "; for the day after, write " + c.Short(t)
			t -= day
		}
	}
	if t < 0 {
		return 0, &decl.Problem{What: fmt.Sprintf("%s is %s before the start, %s", text, -t, c.Short(0)), Hint: hint}
	}
	if daily {
		return c.elapsed(t)
	}
	return t, nil
}

// Age reads how long before the start something happened: a duration, or a
// clock time. A time of day alone is the last such time up to the start.
func (c Clock) Age(text string, end Time) (Time, *decl.Problem) {
	if !IsClockTime(text) {
		d, problem := decl.ParseDuration(text)
		return Time(d), problem
	}
	t, daily, problem := c.offset(text)
	if problem != nil {
		return 0, problem
	}
	hint := "write a time up to " + c.Short(0) + ", or an age such as 2h"
	if daily && t > 0 {
		hint += "; for the day before, write " + c.Short(t-day)
		if t > end { // a time within the run is more likely a mistake
			t -= day
		}
	}
	if t > 0 {
		return 0, &decl.Problem{What: fmt.Sprintf("%s is %s after the start, %s", text, t, c.Short(0)), Hint: hint}
	}
	if daily {
		t, problem = c.elapsed(t)
	}
	return -t, problem
}

// elapsed converts a difference in wall-clock readings since the start to elapsed
// time. The two differ if daylight saving changes in between.
func (c Clock) elapsed(later Time) (Time, *decl.Problem) {
	if c.Zone == nil || later == 0 {
		return later, nil
	}
	at, problem := OnlyInstant(WallClock(c.start()).Add(time.Duration(later)), c.Zone.Location)
	return Time(at.Sub(c.start())), problem
}

// IsClockTime reports whether a text is meant as a clock time, and not as a duration.
func IsClockTime(text string) bool { return strings.Contains(text, ":") }

var (
	daysApart    = regexp.MustCompile(`\s*([+-])\s*(\d+D)$`)
	endsInOffset = regexp.MustCompile(`(Z|[+-]\d\d:\d\d)$`)
)

// offset returns how long after the start a clock time is, limited to
// ±[sim.MaxDuration]. If the text names no day, daily is true and the time is
// taken on the start's day. The caller then chooses the day, and passes the result
// to [Clock.elapsed].
func (c Clock) offset(text string) (t Time, daily bool, problem *decl.Problem) {
	if c.Start == nil {
		return 0, false, &decl.Problem{What: text + " is a time of day, and the scenario has no start", Hint: "add one, such as start: 14:00, or write a duration"}
	}
	reading, start := strings.ToUpper(strings.Join(strings.Fields(text), " ")), c.start()
	var days time.Duration
	apart := daysApart.FindStringSubmatch(reading)
	if apart != nil {
		days, problem = decl.ParseDuration(apart[2])
		if apart[1] == "-" {
			days = -days
		}
		reading = strings.TrimSuffix(reading, apart[0])
	}
	_, startOffset := start.Zone()
	fixed := time.FixedZone("", startOffset)
	at, date, ok := parseClock(reading, fixed)
	hasOffset := endsInOffset.MatchString(reading)
	switch {
	case !ok || problem != nil:
		return 0, false, &decl.Problem{What: fmt.Sprintf("%q is not a time", text), Hint: "write one such as 14:05, 14:05:30, 02:00+1d or 2026-12-18 14:05, or a duration"}
	case date == "" && hasOffset && c.Zone != nil:
		return 0, false, &decl.Problem{What: text + " has an offset and no date", Hint: "add its date, as in " + start.Format(time.DateOnly) + " " + text}
	case date == "" && apart == nil:
		return timeOfDay(at.In(fixed)) - c.sinceMidnight(), true, nil
	case date == "":
		t, problem = c.elapsed(timeOfDay(at.In(fixed)) - c.sinceMidnight() + Time(days))
		return t, false, problem
	case !c.dated():
		return 0, false, &decl.Problem{What: text + " has a date, and start has none", Hint: "give start its date, or write a later day as in 02:00+1d"}
	case date == yearless:
		at = at.AddDate(start.Year(), 0, 0)
		if start.Sub(at) > 183*time.Duration(day) {
			at = at.AddDate(1, 0, 0)
		}
	}
	t = Time(max(min(at.Add(days).Sub(start), sim.MaxDuration), -sim.MaxDuration))
	if !hasOffset {
		t, problem = c.elapsed(t)
	}
	return t, false, problem
}

const yearless = "Jan 2 "

// parseClock returns a time, and the layout of its date.
func parseClock(text string, zone *time.Location) (at time.Time, date string, ok bool) {
	for _, date := range []string{"", "2006-01-02 ", "2006-01-02T", yearless} {
		for _, clock := range []string{"15:04", "15:04:05", "3:04PM", "3:04 PM", "3:04:05 PM", "15:04Z07:00", "15:04:05Z07:00"} {
			if at, err := time.ParseInLocation(date+clock, text, zone); err == nil {
				return at, date, true
			}
		}
	}
	return at, "", false
}
