package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Order is the order of the day, month and year in a date.
type Order string

// The orders.
const (
	DayFirst   Order = "day-first"
	MonthFirst Order = "month-first"
	YearFirst  Order = "year-first"
)

const day = 24 * time.Hour

func (s rawTimestamp) hasYear() bool { return len(s.numbers)+min(int(s.month), 1) == 3 }

// isOrdered reports whether a date can be read in one way only.
func (s rawTimestamp) isOrdered() bool { return !s.dated || s.month != 0 || len(s.numbers[0]) > 2 }

// orders returns the orders that are plausible for a date written like this.
func (s rawTimestamp) orders() []Order {
	switch {
	case s.isOrdered() || s.mark == '.':
		return []Order{DayFirst}
	case s.mark == '-' && len(s.numbers) == 3 && len(s.numbers[2]) <= 2:
		return []Order{DayFirst, MonthFirst, YearFirst}
	}
	return []Order{DayFirst, MonthFirst}
}

// in converts the timestamp to a time. It uses order if the date is ambiguous, and
// year if the date has none.
func (s rawTimestamp) in(order Order, year int) (t time.Time, valid bool) {
	zone := cmp.Or(s.zone, time.UTC)
	if !s.dated {
		return time.Date(0, 1, 1, 0, 0, 0, 0, zone).Add(s.clock), s.clock < day
	}
	n := s.numbers
	if s.hasYear() {
		written := n[len(n)-1]
		if len(n[0]) > 2 || order == YearFirst && s.month == 0 {
			written, n, order = n[0], n[1:], MonthFirst
		}
		year = atoi(written)
		if len(written) == 2 {
			year += 2000
		}
	}
	month, d := int(s.month), atoi(n[0])
	switch {
	case s.month != 0:
	case order == DayFirst:
		month = atoi(n[1])
	default:
		month, d = d, atoi(n[1])
	}
	t = time.Date(year, time.Month(month), d, 0, 0, 0, 0, zone)
	return t.Add(s.clock), year >= 1900 && int(t.Month()) == month && t.Day() == d && s.clock <= day
}

// near is like [rawTimestamp.in], but picks the year that is nearest to another
// time.
func (s rawTimestamp) near(order Order, other time.Time) (time.Time, bool) {
	best, valid := s.in(order, other.Year())
	if s.hasYear() || !s.dated {
		return best, valid
	}
	for _, year := range []int{other.Year() - 1, other.Year() + 1} {
		if t, ok := s.in(order, year); ok && (!valid || t.Sub(other).Abs() < best.Sub(other).Abs()) {
			best, valid = t, true
		}
	}
	return best, valid
}

// parsedDates holds a column's times in one date order, up to the first cell that
// is invalid in that order.
type parsedDates struct {
	order Order
	times []time.Time
}

func (r *reader) readIn(order Order, cells []rawTimestamp) parsedDates {
	anchor := time.Date(2000, time.July, 1, 0, 0, 0, 0, time.UTC) // a leap year, in which every day is valid
	if r.Start != nil && r.Start.Dated {
		anchor = r.Start.Time
	}
	times := make([]time.Time, 0, len(cells))
	for _, s := range cells {
		t, valid := s.near(order, anchor)
		if !valid {
			break
		}
		times, anchor = append(times, t), t
	}
	return parsedDates{order, times}
}

// dates reads a column of timestamps in the only date order that fits all of them.
func (r *reader) dates(cells []rawTimestamp) ([]time.Time, *Problem) {
	open := max(slices.IndexFunc(cells, func(s rawTimestamp) bool { return !s.isOrdered() }), 0)
	orders := cells[open].orders()
	if r.Dates != "" {
		orders = []Order{r.Dates}
	}
	var readings []parsedDates
	furthest := 0
	for _, order := range orders {
		next := r.readIn(order, cells)
		furthest = max(furthest, len(next.times))
		if len(next.times) == len(cells) && !slices.ContainsFunc(readings, func(old parsedDates) bool { return slices.EqualFunc(old.times, next.times, time.Time.Equal) }) {
			readings = append(readings, next)
		}
	}
	if len(readings) == 0 {
		row := r.body[furthest]
		return nil, &Problem{row.line, quote(r.timeText(row)) + " is not a valid date in the format of the column's other times",
			"correct it, or say how dates are written with dates: day-first, month-first or year-first"}
	}
	for _, likely := range []func(parsedDates) bool{r.meetsStart, isUnbroken} {
		if kept := slices.DeleteFunc(slices.Clone(readings), func(x parsedDates) bool { return !likely(x) }); len(kept) > 0 {
			readings = kept
		}
	}
	if len(readings) == 1 {
		return readings[0].times, nil
	}
	a, b := readings[0], readings[1]
	i := 0
	for a.times[i].Equal(b.times[i]) {
		i++
	}
	return nil, &Problem{r.body[i].line,
		fmt.Sprintf("%s could be %s or %s, and no other row settles it", quote(r.timeText(r.body[i])), a.times[i].Format(longDate), b.times[i].Format(longDate)),
		fmt.Sprintf("add dates: %s or dates: %s, or give the scenario's start its date", a.order, b.order)}
}

// meetsStart reports whether the dates include one within a day or two of the
// start.
func (r *reader) meetsStart(x parsedDates) bool {
	return r.Start != nil && r.Start.Dated && slices.ContainsFunc(x.times, func(t time.Time) bool { return t.Sub(r.Start.Time).Abs() < 2*day })
}

// isUnbroken reports whether each row is less than a day from the one before. In
// the wrong order, the times jump by a month at midnight.
func isUnbroken(x parsedDates) bool {
	for i, t := range x.times[1:] {
		if t.Sub(x.times[i]).Abs() >= day {
			return false
		}
	}
	return true
}
