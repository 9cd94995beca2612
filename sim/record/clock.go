package record

import "time"

// Clock formats a run's instants: as times of day if its scenario has a start, and
// otherwise as the time since the run began. Use the methods of [Time] to format
// durations.
type Clock struct {
	// Start is the clock's reading at time zero, or nil. Its year is 0 if the
	// scenario gave no date.
	Start *time.Time `json:"start,omitempty"`
	// Zone is nil unless the start names one. The clock then follows its daylight saving.
	Zone *Zone `json:"zone,omitempty"`
}

const day = Time(24 * time.Hour)

// start returns Start in Zone, or else at its own offset from UTC. Decoding may have put it in
// the machine's zone, whose clocks change.
func (c Clock) start() time.Time {
	if c.Zone != nil {
		return c.Start.In(c.Zone.Location)
	}
	_, offset := c.Start.Zone()
	return c.Start.In(time.FixedZone("", offset))
}

func (c Clock) dated() bool { return c.Start.Year() != 0 }

// format formats the time of day, rounded to a multiple of grain. It adds the day,
// except on the first day.
func (c Clock) format(t Time, grain time.Duration, layout string) string {
	at := c.start().Add(time.Duration(t)).Round(grain)
	switch days := Time(WallClock(at).Sub(WallClock(c.start()))) + c.sinceMidnight() - timeOfDay(at); {
	case days == 0:
		return at.Format(layout)
	case c.dated():
		return at.Format("Jan 2 " + layout)
	case days < 0:
		return at.Format(layout) + "-" + (-days).Exact()
	default:
		return at.Format(layout) + "+" + days.Exact()
	}
}

func (c Clock) sinceMidnight() Time { return timeOfDay(*c.Start) }

func timeOfDay(t time.Time) Time {
	h, m, s := t.Clock()
	return Time(time.Duration(h*3600+m*60+s)*time.Second + time.Duration(t.Nanosecond()))
}

func (c Clock) plain(t Time) bool { return c.Start == nil || t == Never }

// When writes an instant for a sentence, like [Time.String]: 5m28s, 14:05:28.
func (c Clock) When(t Time) string {
	if c.plain(t) {
		return t.String()
	}
	return c.format(t, time.Second, "15:04:05")
}

// Short writes an instant exactly if that is short, like [Time.Clock]: 14:05, 14:05:28.25.
func (c Clock) Short(t Time) string {
	if c.plain(t) {
		return t.Clock()
	}
	if (c.sinceMidnight()+t)%Time(time.Minute) == 0 {
		return c.format(t, time.Second, "15:04")
	}
	return c.Stamp(t)
}

// Stamp writes an instant to the millisecond, like [Time.Stamp]: 14:05:28.003.
func (c Clock) Stamp(t Time) string {
	if c.plain(t) {
		return t.Stamp()
	}
	return c.format(t, time.Millisecond, "15:04:05.999")
}

// Fixed writes an instant in columns that line up, like [Time.Fixed].
func (c Clock) Fixed(t Time) string {
	if c.plain(t) {
		return t.Fixed()
	}
	return c.format(t, time.Nanosecond, "15:04:05.0000")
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

// Tick formats one of the times from [Clock.Ticks].
func (c Clock) Tick(t Time) string {
	if c.plain(t) {
		return t.Exact()
	}
	return c.Short(t)
}
