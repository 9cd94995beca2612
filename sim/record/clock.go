package record

import (
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/decl"
)

// Clock writes a run's instants: as times of day if its scenario has a start,
// and otherwise as the time since it began. Lengths of time are [Time]'s to write.
type Clock struct {
	// Start is the clock's reading at time zero, or nil. Its year is 0 if the
	// scenario gave no date.
	Start *time.Time `json:"start,omitempty"`
}

// read writes the time of day, with this fraction of a second. After the first
// midnight it adds the day.
func (c Clock) read(t Time, grain time.Duration, layout string) string {
	at := c.Start.Add(time.Duration(t).Round(grain))
	switch days := int((c.sinceMidnight() + Time(time.Duration(t).Round(grain))) / Time(24*time.Hour)); {
	case days == 0:
		return at.Format(layout)
	case c.Start.Year() == 0:
		return at.Format(layout) + "+" + decl.FormatDuration(time.Duration(days)*24*time.Hour)
	default:
		return at.Format("Jan 2 " + layout)
	}
}

func (c Clock) sinceMidnight() Time {
	h, m, s := c.Start.Clock()
	return Time(time.Duration(h)*time.Hour + time.Duration(m)*time.Minute + time.Duration(s)*time.Second + time.Duration(c.Start.Nanosecond()))
}

func (c Clock) plain(t Time) bool { return c.Start == nil || t == Never }

// When writes an instant for a sentence, like [Time.String]: 5m28s, 14:05:28.
func (c Clock) When(t Time) string {
	if c.plain(t) {
		return t.String()
	}
	return c.read(t, time.Second, "15:04:05")
}

// Short writes an instant exactly if that is short, like [Time.Clock]: 14:05, 14:05:28.25.
func (c Clock) Short(t Time) string {
	if c.plain(t) {
		return t.Clock()
	}
	if (c.sinceMidnight()+t)%Time(time.Minute) == 0 {
		return c.read(t, time.Second, "15:04")
	}
	return c.Stamp(t)
}

// Stamp writes an instant to the millisecond, like [Time.Stamp]: 14:05:28.003.
func (c Clock) Stamp(t Time) string {
	if c.plain(t) {
		return t.Stamp()
	}
	return c.read(t, time.Millisecond, "15:04:05.999")
}

// Fixed writes an instant in columns that line up, like [Time.Fixed].
func (c Clock) Fixed(t Time) string {
	if c.plain(t) {
		return t.Fixed()
	}
	return c.read(t, time.Nanosecond, "15:04:05.0000")
}

// Ticks returns the times that are round on this clock; see [Ticks].
func (c Clock) Ticks(from, to Time, most int) []Time {
	if c.Start == nil {
		return Ticks(from, to, most)
	}
	offset := c.sinceMidnight()
	ticks := Ticks(from+offset, to+offset, most)
	for i := range ticks {
		ticks[i] -= offset
	}
	return ticks
}

// Tick writes one of the Ticks.
func (c Clock) Tick(t Time) string {
	if c.plain(t) {
		return t.Exact()
	}
	return c.Short(t)
}

// Parse reads an instant as a user types it: a duration from the start or, if
// there is a Start, a time of day such as 14:05 or 14:05:30. That is the first
// such time from the start on; 14:05+1d is a day later.
func (c Clock) Parse(text string) (Time, *decl.Problem) {
	if !strings.Contains(text, ":") {
		d, problem := decl.ParseDuration(text)
		return Time(d), problem
	}
	if c.Start == nil {
		return 0, &decl.Problem{What: text + " is a time of day, and the scenario has no start", Cure: "add one, such as start: 14:00, or write a duration"}
	}
	reading, days, later := strings.Cut(strings.TrimSpace(text), "+")
	for _, layout := range []string{"15:04", "15:04:05"} {
		at, err := time.Parse(layout, strings.TrimSpace(reading))
		if err != nil {
			continue
		}
		t := Clock{&at}.sinceMidnight() - c.sinceMidnight()
		if d, problem := decl.ParseDuration(days); later && problem == nil && t+Time(d) >= 0 {
			return t + Time(d), nil
		} else if !later {
			return (t + Time(24*time.Hour)) % Time(24*time.Hour), nil
		}
	}
	return 0, &decl.Problem{What: `"` + text + `" is not a time`, Cure: "write one such as 14:05, 14:05:30 or 02:00+1d, or a duration from the start"}
}
