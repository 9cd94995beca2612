package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// clockForm says which parts of a time a column's cells give.
type clockForm struct {
	// zoned means that the cells are instants already.
	dated, hasYear, zoned bool
	// named is the zone that the cells name in place of an offset, or nil.
	named *time.Location
}

// fromStart converts clock times to times from the start. If only one of the file
// and the start names a zone, the other uses that zone too, unless the option
// gives one.
func (r *reader) fromStart(times []time.Time, form clockForm) ([]time.Duration, *Problem) {
	zone, problem := r.ownZone(form)
	if problem != nil {
		return nil, problem
	}
	stated := zone != nil || form.zoned
	if zone == nil && r.Start != nil && r.Start.Zoned {
		zone = r.Start.Time.Location()
	}
	if !stated && !IsNamed(zone) && form.hasYear {
		r.wall = slices.Clone(times)
	}
	switch {
	case IsNamed(zone) && !form.hasYear && (r.Start == nil || !r.Start.Dated):
		return nil, &Problem{r.body[0].line, fmt.Sprintf("the offset of %s depends on the date, and %s has no full date", zone, quote(r.timeText(r.body[0]))),
			"give the scenario's start its date, or write zone as an offset such as +01:00"}
	case form.zoned:
	case IsNamed(zone):
		if !form.dated {
			r.addStartDate(times, zone)
			form.dated = true
		}
		problem = r.inZone(times, zone)
	default:
		for i := range times {
			times[i] = onClock(times[i], cmp.Or(zone, time.UTC))
		}
	}
	if problem != nil {
		return nil, problem
	}
	zero, problem := r.timeZero(times, form.dated, zone)
	if problem != nil {
		return nil, problem
	}
	if r.Start == nil {
		r.origin = &Moment{Time: zero, Dated: form.dated, Zoned: form.zoned || zone != nil}
	}
	elapsed := make([]time.Duration, len(times))
	for i, t := range times {
		elapsed[i] = t.Sub(zero)
	}
	return elapsed, nil
}

// ownZone returns the zone that the cells, the option or the heading name, or nil.
func (r *reader) ownZone(form clockForm) (zone *time.Location, problem *Problem) {
	zone = cmp.Or(form.named, r.Zone)
	if zone == nil && !form.zoned {
		zone, problem = r.headingZone(form.hasYear || r.Start != nil && r.Start.Dated)
	}
	return zone, problem
}

// addStartDate moves times of day to the days around the start, which has a date.
func (r *reader) addStartDate(times []time.Time, zone *time.Location) {
	start := r.Start.Time
	if r.Start.Zoned {
		start = record.WallClock(start.In(zone))
	}
	days := (start.Unix() - r.startAmong(start, times).Unix()) / int64(day.Seconds()) // a Duration cannot hold 2,000 years
	for i := range times {
		times[i] = times[i].AddDate(0, 0, int(days))
	}
}

// timeZero returns the instant at which the run starts.
func (r *reader) timeZero(times []time.Time, dated bool, zone *time.Location) (time.Time, *Problem) {
	if r.Start == nil {
		return slices.MinFunc(times, time.Time.Compare), nil
	}
	start := *r.Start
	if !start.Dated && dated {
		clock := start.Time
		if !start.Zoned {
			clock = onClock(clock, cmp.Or(zone, slices.MinFunc(times, time.Time.Compare).Location()))
		}
		clock = r.startAmong(clock, times)
		if clock.AddDate(0, 0, 1).Before(slices.MaxFunc(times, time.Time.Compare)) {
			return clock, &Problem{r.body[0].line, fmt.Sprintf("the rows include %s on more than one day", r.Start),
				fmt.Sprintf("give start its date, as in %s %s", clock.Format(time.DateOnly), r.Start)}
		}
		start.Time, start.Dated = clock, true
	}
	if !start.Zoned {
		at, problem := record.OnlyInstant(start.Time, cmp.Or(zone, offsetNear(start.Time, times, dated)))
		if problem != nil {
			return at, &Problem{0, "start: " + problem.What, problem.Hint}
		}
		start.Time = at
	}
	if !dated {
		return r.startAmong(start.AtOffset().Time, times), nil
	}
	return start.Time, nil
}

// offsetNear returns the offset of the row whose clock reads nearest to the start. The
// earliest row's would be an hour off for a start after the clocks changed.
func offsetNear(start time.Time, times []time.Time, dated bool) *time.Location {
	wall := record.WallClock(start)
	distance := func(t time.Time) time.Duration {
		if dated {
			return record.WallClock(t).Sub(wall).Abs()
		}
		apart := lastBy(wall, record.WallClock(t)).Sub(record.WallClock(t))
		return (apart - apart.Round(day)).Abs()
	}
	return slices.MinFunc(times, func(a, b time.Time) int { return cmp.Compare(distance(a), distance(b)) }).Location()
}

// startAmong places a time of day on the day on which it falls among the given
// times, or else is nearest to them.
func (r *reader) startAmong(clock time.Time, times []time.Time) time.Time {
	first, last := slices.MinFunc(times, time.Time.Compare), slices.MaxFunc(times, time.Time.Compare)
	zero := lastBy(clock, first)
	if early, next := first.Sub(zero), zero.AddDate(0, 0, 1); early > 0 && next.Sub(last) < max(early-r.Duration, 0) {
		return next
	}
	return zero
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
		return t.AddDate(0, 0, -1)
	}
	return t
}
