package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// life is one Pod, or any object of a trial, from its creation until it is gone.
type life struct {
	kind, name string
	uid        int64
	from, to   record.Time
	// writes are the instants at which it was changed.
	writes []stretch
	// phases are its states in turn, each until the next.
	phases []phase
	// leaves is when it stops counting. Until then, surge are the times at which a
	// rollout keeps it beyond the setpoint, and surplus those at which it is one too many.
	leaves         record.Time
	surge, surplus []stretch
}

type phase struct {
	from  record.Time
	state string
}

// lives returns a lane's Pods that exist in the times shown, oldest first.
func (f *figure) lives(l *record.Lane) []*life {
	lives := livesOf(l, (*record.Version).IsPod)
	markSurplus(lives, f.run.Series(l, f.run.Setpoint(signal.Replicas)), f.surge(l), l.End)
	return f.shownLives(lives)
}

// surge returns how many Pods above the setpoint a lane's rollouts account for
// at a time: none between rollouts, nor ever if one left its bounds.
func (f *figure) surge(l *record.Lane) func(record.Time) int {
	most, _ := f.run.Value(l, "surge")
	updated, replicas, broken := f.run.Series(l, "updated"), f.run.Series(l, signal.Replicas), l.Broken()
	inBounds := updated != nil && !slices.Contains(broken, record.WithinBounds) && !slices.Contains(broken, record.NoDoubleCreate)
	return func(t record.Time) int {
		if inBounds && updated.At(t) < replicas.At(t) {
			return int(most)
		}
		return 0
	}
}

func (f *figure) shownLives(lives []*life) []*life {
	return slices.DeleteFunc(lives, func(p *life) bool { return p.to < f.From || p.from > f.To })
}

// livesOf returns those of some of a lane's objects, oldest first.
func livesOf(l *record.Lane, wanted func(*record.Version) bool) []*life {
	var lives []*life
	byUID := map[int64]*life{}
	for i := range l.Versions {
		v := &l.Versions[i]
		if !wanted(v) {
			continue
		}
		p := byUID[v.UID]
		if p == nil {
			p = &life{kind: v.Kind, name: v.Name, uid: v.UID, from: v.At, to: l.End, leaves: l.End}
			byUID[v.UID], lives = p, append(lives, p)
		} else if !v.Gone {
			p.writes = append(p.writes, stretch{From: v.At, To: v.At})
		}
		if v.Terminating || v.Gone {
			p.leaves = min(p.leaves, v.At)
		}
		if v.Gone {
			p.to = v.At
		} else if len(p.phases) == 0 || p.phases[len(p.phases)-1].state != v.State {
			p.phases = append(p.phases, phase{v.At, v.State})
		}
	}
	return lives
}

// missing is the name and the state of a Pod that should exist and does not.
const missing = "missing"

// absences returns a row for each Pod that a lane lacked for longer than a
// moment, up to a few.
func (f *figure) absences(l *record.Lane, moment record.Time) [][]*life {
	const most = 4
	have, want := f.run.Series(l, signal.Replicas), f.run.Series(l, f.run.Setpoint(signal.Replicas))
	var rows [][]*life
	for short := 1.0; short <= most; short++ {
		var row []*life
		for _, s := range record.Stretches(l.End, func(t record.Time) bool { return want.At(t)-have.At(t) >= short }, have, want) {
			if min(s.To, f.To)-max(s.From, f.From) > moment {
				row = append(row, &life{name: missing, from: s.From, to: s.To, phases: []phase{{s.From, missing}}})
			}
		}
		if row == nil {
			break
		}
		rows = append(rows, row)
	}
	return rows
}

// markSurplus notes when each Pod was beyond the setpoint, counting the oldest first.
func markSurplus(lives []*life, setpoint record.Series, surge func(record.Time) int, end record.Time) {
	times := []record.Time{end}
	for _, p := range lives {
		times = append(times, p.from, p.leaves)
	}
	for _, p := range setpoint {
		times = append(times, p.At)
	}
	slices.Sort(times)
	times = slices.Compact(times)
	var counting []*life
	for i, t := range times[:len(times)-1] {
		for ; len(lives) > 0 && lives[0].from <= t; lives = lives[1:] {
			counting = append(counting, lives[0])
		}
		counting = slices.DeleteFunc(counting, func(p *life) bool { return p.leaves <= t })
		if setpoint.At(t) == 0 && times[i+1]-t < record.Late { // a deleted cluster's Pods, on their way out
			continue
		}
		now, allowed := stretch{From: t, To: times[i+1]}, surge(t)
		for beyond, p := range counting[min(max(int(setpoint.At(t)), 0), len(counting)):] {
			if beyond < allowed {
				p.surge = prolong(p.surge, now)
			} else {
				p.surplus = prolong(p.surplus, now)
			}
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
	for _, p := range slices.SortedStableFunc(slices.Values(lives), func(a, b *life) int { return cmp.Compare(a.from, b.from) }) {
		i := slices.IndexFunc(rows, func(row []*life) bool { return row[len(row)-1].leaves <= p.from })
		if i < 0 {
			i, rows = len(rows), append(rows, nil)
		} else {
			before := rows[i][len(rows[i])-1]
			before.to = min(before.to, p.from)
			before.phases = slices.DeleteFunc(before.phases, func(ph phase) bool { return ph.from > before.to })
		}
		rows[i] = append(rows[i], p)
	}
	return rows
}
