package signal

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Corner is where a line turns.
type Corner struct {
	At    record.Time
	Value float64
}

// Line returns a series between two times, as corners to join. In each interval of length grain it keeps the first,
// least, greatest and last points, so that ramps, steps and peaks keep their shape.
func Line(s record.Series, from, to, grain record.Time) []Corner {
	if len(s) == 0 || to < from {
		return nil
	}
	var line []Corner
	var first, low, high, last Corner
	flush := func() {
		if high.At < low.At || high.At == low.At && high == first {
			low, high = high, low
		}
		line = append(line, first, low, high, last)
	}
	add := func(c Corner) {
		if c.At-first.At >= max(grain, 1) {
			flush()
			first, low, high = c, c, c
		}
		last = c
		if c.Value < low.Value {
			low = c
		} else if c.Value > high.Value {
			high = c
		}
	}
	s = s[s.Index(from-1) : s.Index(to)+1]
	first = Corner{from, s[0].Extend(from)}
	low, high = first, first
	for i, p := range s {
		begin, end := max(p.At, from), to
		if i+1 < len(s) {
			end = s[i+1].At
		}
		add(Corner{begin, p.Extend(begin)})
		if i+1 < len(s) && p.Slope != 0 && isNear(p.Extend(end), s[i+1].Value) {
			continue // it ramps into the next point, but for rounding
		}
		add(Corner{end, p.Extend(end)})
	}
	flush()
	return slices.Compact(line)
}

func isNear(a, b float64) bool { return max(a-b, b-a) <= 1e-8*max(1, a, -a) }

// Clip returns the parts of a line that lie between least and greatest. Joining the parts along the edge would
// suggest that the signal was held there.
func Clip(line []Corner, least, greatest float64) [][]Corner {
	var parts [][]Corner
	joined := false
	for i := 1; i < len(line); i++ {
		a, b := line[i-1], line[i]
		if min(a.Value, b.Value) > greatest || max(a.Value, b.Value) < least {
			joined = false
			continue
		}
		inside := func(c Corner) Corner {
			v := min(max(c.Value, least), greatest)
			if v == c.Value {
				return c
			}
			return Corner{a.At + record.Time(float64(b.At-a.At)*(v-a.Value)/(b.Value-a.Value)), v}
		}
		if !joined {
			parts = append(parts, []Corner{inside(a)})
		}
		parts[len(parts)-1], joined = append(parts[len(parts)-1], inside(b)), inside(b) == b
	}
	return parts
}
