package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

var utcHeading = pattern(`(?i)(?:^|[^a-z])((?:utc|gmt)(?:[+-][\d:]+)?)(?:$|[^a-z])`)

// fromStart turns readings of a clock into times from the start. Whichever of
// the two names no zone is on the other's clock, unless the option gives one.
func (r *reader) fromStart(times []time.Time, dated, zoned bool) ([]time.Duration, *Problem) {
	zone := r.Zone
	if m := utcHeading().FindStringSubmatch(r.header.cell(r.time)); m != nil && zone == nil && !zoned {
		zone, _ = ParseZone(m[1]) // nil, if it is none
	}
	if zone == nil && r.Start != nil && r.Start.Zoned {
		zone = r.Start.Time.Location()
	}
	zone = cmp.Or(zone, slices.MinFunc(times, time.Time.Compare).Location())
	for i := range times {
		if !zoned {
			times[i] = onClock(times[i], zone)
		}
	}
	first, last := slices.MinFunc(times, time.Time.Compare), slices.MaxFunc(times, time.Time.Compare)
	zero := first
	if r.Start != nil {
		if zero = r.Start.Time; !r.Start.Zoned {
			zero = onClock(zero, zone)
		}
		if !dated || !r.Start.Dated {
			// The run is on the day that it starts among the rows or, failing that, comes nearest to them.
			zero = lastBy(zero, first)
			if early := first.Sub(zero); early > 0 && zero.Add(day).Sub(last) < max(early-r.Duration, 0) {
				zero = zero.Add(day)
			}
			if zero.Add(day).Before(last) && dated {
				return nil, &Problem{r.body[0].line, fmt.Sprintf("the rows pass %s on more than one day", r.Start),
					fmt.Sprintf("give start its date, as in %s %s", zero.Format(time.DateOnly), r.Start)}
			}
		}
	}
	elapsed := make([]time.Duration, len(times))
	for i, t := range times {
		elapsed[i] = t.Sub(zero)
	}
	return elapsed, nil
}

// onClock returns the moment at which a zone's clock reads as t does.
func onClock(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone)
}

// lastBy returns the last moment up to limit with the time of day of clock.
func lastBy(clock, limit time.Time) time.Time {
	y, m, d := limit.In(clock.Location()).Date()
	t := time.Date(y, m, d, clock.Hour(), clock.Minute(), clock.Second(), clock.Nanosecond(), clock.Location())
	if t.After(limit) {
		return t.Add(-day)
	}
	return t
}
