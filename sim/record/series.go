package record

import (
	"slices"
	"sort"
)

// Point is a change in a signal, which then holds until the next point, or
// moves by Slope each second.
type Point struct {
	At    Time    `json:"at"`
	Value float64 `json:"value"`
	Slope float64 `json:"slope,omitempty"`
	Cause ID      `json:"cause,omitempty"`
}

// Extend returns the value that the signal has reached at a later time.
func (p Point) Extend(to Time) float64 {
	if p.Slope == 0 {
		return p.Value
	}
	return Tidy(p.Value + float64(p.Slope*(to-p.At).Seconds()))
}

// Series is a signal's values over time in one lane. It starts at time zero.
// Several points may share an instant, and the last of them is the value that
// remains.
type Series []Point

// Index returns the place of the point in force at t, once that instant is over.
func (s Series) Index(t Time) int {
	return max(sort.Search(len(s), func(i int) bool { return s[i].At > t })-1, 0)
}

// At returns the value at t, once that instant is over.
func (s Series) At(t Time) float64 {
	if len(s) == 0 {
		return 0
	}
	return s[s.Index(t)].Extend(t)
}

// Range returns the least and greatest values from one time to another, ends
// included.
func (s Series) Range(from, to Time) (least, greatest float64) {
	least = s.At(to)
	greatest = least
	first := s.Index(from - 1)
	for i := first; i < len(s) && s[i].At <= to; i++ {
		begin, end := s[i].Extend(max(from, s[i].At)), s.endOf(i, to)
		least, greatest = min(least, begin, end), max(greatest, begin, end)
	}
	return least, greatest
}

// endOf returns the value that point i reaches before the next, or by limit.
func (s Series) endOf(i int, limit Time) float64 {
	if i+1 < len(s) {
		limit = min(limit, s[i+1].At)
	}
	return s[i].Extend(limit)
}

// Thin returns a series that keeps, of each stretch of the given width, only
// the first and last points and those that reach its least and greatest
// values. Drawn at that width to a pixel, it looks the same.
func (s Series) Thin(width Time) Series {
	var thin Series
	width = max(width, 1)
	for first := 0; first < len(s); {
		limit := s[first].At - s[first].At%width + width
		low, high, last := first, first, first
		least, greatest := s[first].Value, s[first].Value
		for i := first; i < len(s) && s[i].At < limit; i++ {
			a, b := s[i].Value, s[i].Value
			if s[i].Slope != 0 {
				b = s.endOf(i, limit)
			}
			if a < least || b < least {
				low, least = i, min(a, b)
			}
			if a > greatest || b > greatest {
				high, greatest = i, max(a, b)
			}
			last = i
		}
		thin = s.keep(thin, first, min(low, high), max(low, high), last)
		first = last + 1
	}
	return thin
}

// keep appends the points at these rising indices, each once. A ramp whose
// successor is left out would run on too far, so it is given its end.
func (s Series) keep(thin Series, indices ...int) Series {
	previous := -1
	for _, i := range indices {
		if i == previous {
			continue
		}
		if previous >= 0 && i > previous+1 && s[previous].Slope != 0 {
			end := s[previous+1].At
			thin = append(thin, Point{At: end, Value: s[previous].Extend(end)})
		}
		thin, previous = append(thin, s[i]), i
	}
	return thin
}

// Stretch is the time from one instant to another.
type Stretch struct{ From, To Time }

// Stretches returns the periods up to end in which a condition holds. The
// condition depends on the given series, and is evaluated only at their points.
func Stretches(end Time, holds func(Time) bool, on ...Series) []Stretch {
	var times []Time
	for _, p := range slices.Concat(on...) {
		times = append(times, p.At)
	}
	slices.Sort(times)
	var stretches []Stretch
	open := false
	for _, t := range slices.Compact(times) {
		if holds(t) == open {
			continue
		}
		open = !open
		if open {
			stretches = append(stretches, Stretch{t, end})
		} else {
			stretches[len(stretches)-1].To = t
		}
	}
	return stretches
}
