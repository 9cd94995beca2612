package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// lifetime is the lifetime of one counted entity, from its creation until it is gone.
type lifetime struct {
	name    string
	periods []record.EntityPeriod
	// leaves is when the entity stops being counted. beyond holds the intervals before then in which it exceeds the
	// setpoint.
	leaves record.Time
	excess []stretch
}

func (p *lifetime) from() record.Time { return p.periods[0].From }
func (p *lifetime) to() record.Time   { return p.periods[len(p.periods)-1].To }

// lifetimesOf returns the lifetimes of a kind's entities, oldest first. An entity that is recreated has several.
func lifetimesOf(l *record.Lane, kind *record.EntityKind) (lifetimes []*lifetime) {
	for _, e := range l.EntitiesOf(kind.Name) {
		var p *lifetime
		for _, s := range e.Periods(l.EntitiesEnd()) {
			if s.Phase == record.Absent {
				p = nil
				continue
			}
			if p == nil || p.periods[0].UID != s.UID {
				p = &lifetime{name: entityName(l, e)}
				lifetimes = append(lifetimes, p)
			}
			p.periods = append(p.periods, s)
			if s.Phase != record.Stopping {
				p.leaves = s.To
			}
		}
	}
	slices.SortStableFunc(lifetimes, func(a, b *lifetime) int { return cmp.Compare(a.from(), b.from()) })
	return lifetimes
}

// missing is the label of a row for an object that the setpoint asks for but that does not exist.
const missing = "missing"

// absences returns a row for each object of a kind that was missing for long enough to see, up to a limit.
func (c *laneTracks) absences(counted record.Signal) (rows [][]stretch) {
	const most = 4
	have, want := c.run.Series(c.lane, counted.Name), c.run.Series(c.lane, counted.Setpoint)
	for short := 1.0; short <= most && want != nil; short++ {
		row := record.Stretches(c.lane.End, func(t record.Time) bool { return want.At(t)-have.At(t) >= short }, have, want)
		row = slices.DeleteFunc(row, func(s stretch) bool { return min(s.To, c.To)-max(s.From, c.From) <= c.axis.Span(12) })
		if len(row) == 0 {
			break
		}
		rows = append(rows, row)
	}
	return rows
}

// markExcess records when each lifetime exceeded the setpoint. The oldest entities count toward the setpoint first.
func markExcess(lifetimes []*lifetime, setpoint record.Series, end record.Time) {
	times := []record.Time{end}
	for _, p := range lifetimes {
		times = append(times, p.from(), p.leaves)
	}
	for _, p := range setpoint {
		times = append(times, p.At)
	}
	slices.Sort(times)
	times = slices.Compact(times)
	var counting []*lifetime
	for i, t := range times[:len(times)-1] {
		for ; len(lifetimes) > 0 && lifetimes[0].from() <= t; lifetimes = lifetimes[1:] {
			counting = append(counting, lifetimes[0])
		}
		counting = slices.DeleteFunc(counting, func(p *lifetime) bool { return p.leaves <= t })
		if setpoint.At(t) == 0 && times[i+1]-t < record.Late { // the objects of a deleted owner, which are about to be removed
			continue
		}
		for _, p := range counting[min(max(int(setpoint.At(t)), 0), len(counting)):] {
			p.excess = appendInterval(p.excess, stretch{From: t, To: times[i+1]})
		}
	}
}

// appendInterval appends an interval, or extends the last interval if the two are adjacent.
func appendInterval(stretches []stretch, s stretch) []stretch {
	if last := len(stretches) - 1; last >= 0 && stretches[last].To == s.From {
		stretches[last].To = s.To
		return stretches
	}
	return append(stretches, s)
}

// rows gives each lifetime a row. If that needs more than most rows, lifetimes that are not counted at the same time
// share a row. A replacement then continues its predecessor's row, and cuts the predecessor's termination short.
// Otherwise it would open another row, and leave a gap that looks like an outage.
func rows(lifetimes []*lifetime, most int) [][]*lifetime {
	if len(lifetimes) <= most {
		return slices.Collect(slices.Chunk(lifetimes, 1))
	}
	var rows [][]*lifetime
	for _, p := range lifetimes {
		i := slices.IndexFunc(rows, func(row []*lifetime) bool { return row[len(row)-1].leaves <= p.from() })
		if i < 0 {
			rows = append(rows, []*lifetime{p})
			continue
		}
		before := rows[i][len(rows[i])-1]
		before.periods = slices.DeleteFunc(before.periods, func(s record.EntityPeriod) bool { return s.From > p.from() })
		last := &before.periods[len(before.periods)-1]
		last.To = min(last.To, p.from())
		rows[i] = append(rows[i], p)
	}
	return rows
}
