package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// life is an entity of a kind that is counted, from when it appears until it is gone.
type life struct {
	name   string
	spells []record.EntityPeriod
	// leaves is when it stops counting. Until then, beyond are the times at which it is more than the setpoint asks for.
	leaves record.Time
	beyond []stretch
}

func (p *life) from() record.Time { return p.spells[0].From }
func (p *life) to() record.Time   { return p.spells[len(p.spells)-1].To }

// livesOf returns those of a kind, oldest first. An entity has one for each time that it appears.
func livesOf(l *record.Lane, kind *record.EntityKind) (lives []*life) {
	for _, e := range l.EntitiesOf(kind.Name) {
		var p *life
		for _, s := range e.Periods(l.EntitiesEnd()) {
			if s.Phase == record.Absent {
				p = nil
				continue
			}
			if p == nil || p.spells[0].UID != s.UID {
				p = &life{name: entityName(l, e)}
				lives = append(lives, p)
			}
			p.spells = append(p.spells, s)
			if s.Phase != record.Stopping {
				p.leaves = s.To
			}
		}
	}
	slices.SortStableFunc(lives, func(a, b *life) int { return cmp.Compare(a.from(), b.from()) })
	return lives
}

// missing is the name of a row for what the setpoint asks for, and does not exist.
const missing = "missing"

// absences returns a row for each of a kind that a lane lacked for longer than a moment, up to a few.
func (c *board) absences(counted record.Signal) (rows [][]stretch) {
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

// markBeyond notes when each life was beyond the setpoint, counting the oldest first.
func markBeyond(lives []*life, setpoint record.Series, end record.Time) {
	times := []record.Time{end}
	for _, p := range lives {
		times = append(times, p.from(), p.leaves)
	}
	for _, p := range setpoint {
		times = append(times, p.At)
	}
	slices.Sort(times)
	times = slices.Compact(times)
	var counting []*life
	for i, t := range times[:len(times)-1] {
		for ; len(lives) > 0 && lives[0].from() <= t; lives = lives[1:] {
			counting = append(counting, lives[0])
		}
		counting = slices.DeleteFunc(counting, func(p *life) bool { return p.leaves <= t })
		if setpoint.At(t) == 0 && times[i+1]-t < record.Late { // what a deleted owner had, on its way out
			continue
		}
		for _, p := range counting[min(max(int(setpoint.At(t)), 0), len(counting)):] {
			p.beyond = prolong(p.beyond, stretch{From: t, To: times[i+1]})
		}
	}
}

// prolong adds a stretch, as part of the last one if it follows on.
func prolong(stretches []stretch, s stretch) []stretch {
	if last := len(stretches) - 1; last >= 0 && stretches[last].To == s.From {
		stretches[last].To = s.To
		return stretches
	}
	return append(stretches, s)
}

// rows gives each life a row or, if that makes more than most, has lives that
// do not count at the same time share one. A replacement then carries on its
// predecessor's row, and cuts its termination short: left to wait for that, it
// would open another row, and leave a gap that looks like an outage.
func rows(lives []*life, most int) [][]*life {
	if len(lives) <= most {
		return slices.Collect(slices.Chunk(lives, 1))
	}
	var rows [][]*life
	for _, p := range lives {
		i := slices.IndexFunc(rows, func(row []*life) bool { return row[len(row)-1].leaves <= p.from() })
		if i < 0 {
			rows = append(rows, []*life{p})
			continue
		}
		before := rows[i][len(rows[i])-1]
		before.spells = slices.DeleteFunc(before.spells, func(s record.EntityPeriod) bool { return s.From > p.from() })
		last := &before.spells[len(before.spells)-1]
		last.To = min(last.To, p.from())
		rows[i] = append(rows[i], p)
	}
	return rows
}
