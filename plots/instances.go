package plots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// instance is one Postgres through a whole run.
type instance struct {
	name   string
	spells []spell
	// lag is in seconds and the others in bytes. They are zero while it is gone.
	lag, used, wal, size record.Series
}

// spell is a time in which an instance keeps its role and its state.
type spell struct {
	stretch
	role  record.Role
	state string
	amiss bool
}

// instancesOf returns the instances that exist in the times shown, in order of first appearance.
func (f *figure) instancesOf(l *record.Lane) []*instance {
	var all []*instance
	byName := map[string]*instance{}
	for _, e := range l.Database.Instances {
		if byName[e.Name] == nil {
			none := func() record.Series { return record.Series{{}} }
			byName[e.Name] = &instance{name: e.Name, lag: none(), used: none(), wal: none(), size: none()}
			all = append(all, byName[e.Name])
		}
		byName[e.Name].add(e, l.End)
	}
	rivalries := map[string][]stretch{}
	for _, t := range tenures(l, func(in record.Instance) bool { return in.Role == record.Primary }) {
		for _, name := range t.names {
			if len(t.names) > 1 {
				rivalries[name] = append(rivalries[name], t.stretch)
			}
		}
	}
	for _, in := range all {
		in.trouble(rivalries[in.name])
		in.spells = joined(in.spells, func(a, b spell) bool { return a.role == b.role && a.state == b.state && a.amiss == b.amiss })
		in.spells = slices.DeleteFunc(in.spells, func(s spell) bool { return !f.shows(s.From, s.To) })
	}
	return slices.DeleteFunc(all, func(in *instance) bool {
		return !slices.ContainsFunc(in.spells, func(s spell) bool { return s.role != record.Gone })
	})
}

func (in *instance) add(e record.Instance, end record.Time) {
	if e.Role == record.Gone {
		e = record.Instance{At: e.At, Role: e.Role}
	}
	in.lag, in.used, in.wal = carryOn(in.lag, e.At, e.Lag), carryOn(in.used, e.At, e.Used), carryOn(in.wal, e.At, e.WAL)
	in.size = carryOn(in.size, e.At, record.Ramp{Value: e.Size})

	if last := len(in.spells) - 1; last >= 0 && in.spells[last].From == e.At {
		in.spells = in.spells[:last] // it lasted no time
	}
	if last := len(in.spells) - 1; last >= 0 {
		in.spells[last].To = e.At
	}
	in.spells = append(in.spells, spell{stretch{From: e.At, To: end}, e.Role, e.State, e.Amiss})
}

// trouble marks some stretches, in order of time, as amiss. Of two primaries, one
// is the rightful, and the Recording does not call that trouble.
func (in *instance) trouble(stretches []stretch) {
	var spells []spell
	for _, s := range in.spells {
		for len(stretches) > 0 && stretches[0].From < s.To {
			from, to := max(stretches[0].From, s.From), min(stretches[0].To, s.To)
			spells = append(spells, spell{stretch{From: s.From, To: from}, s.role, s.state, s.amiss}, spell{stretch{From: from, To: to}, s.role, s.state, true})
			if s.From = to; stretches[0].To > s.To {
				break
			}
			stretches = stretches[1:]
		}
		spells = append(spells, s)
	}
	in.spells = slices.DeleteFunc(spells, func(s spell) bool { return s.From >= s.To })
}

// joined returns spells with each run of those that are alike made into one.
func joined(spells []spell, alike func(a, b spell) bool) []spell {
	var runs []spell
	for _, s := range spells {
		if last := len(runs) - 1; last >= 0 && alike(runs[last], s) {
			runs[last].To = s.To
		} else {
			runs = append(runs, s)
		}
	}
	return runs
}

// carryOn adds a ramp to a series, unless the series is on it already.
func carryOn(s record.Series, at record.Time, r record.Ramp) record.Series {
	last := s[len(s)-1]
	if last.Slope == r.Slope && last.Extend(at) == r.Value {
		return s
	}
	if last.At == at {
		s = s[:len(s)-1]
	}
	return append(s, record.Point{At: at, Value: r.Value, Slope: r.Slope})
}

// mostTold keeps at most so many instances: primaries first, then those in trouble.
func mostTold(all []*instance, most int) []*instance {
	rank := func(in *instance) int {
		return slices.IndexFunc([]func(spell) bool{
			func(s spell) bool { return s.role == record.Primary || s.role == record.Fenced },
			func(s spell) bool { return s.amiss || s.role == record.Stopped },
			func(spell) bool { return true },
		}, func(has func(spell) bool) bool { return slices.ContainsFunc(in.spells, has) })
	}
	kept := slices.SortedStableFunc(slices.Values(all), func(a, b *instance) int { return cmp.Compare(rank(a), rank(b)) })[:min(most, len(all))]
	return slices.DeleteFunc(slices.Clone(all), func(in *instance) bool { return !slices.Contains(kept, in) })
}

// tenure is a time in which the same instances are something: routed to, say.
type tenure struct {
	stretch
	names []string
}

func (t tenure) holders() string { return strings.Join(t.names, " and ") }

// tenures divides a run by which of its instances meet a condition.
func tenures(l *record.Lane, meets func(record.Instance) bool) []tenure {
	all := []tenure{{stretch: stretch{To: l.End}}}
	var names []string
	for i, e := range l.Database.Instances {
		names = slices.DeleteFunc(names, func(name string) bool { return name == e.Name })
		if e.Role != record.Gone && meets(e) {
			names = append(names, e.Name)
			slices.Sort(names)
		}
		last := &all[len(all)-1]
		switch {
		case i+1 < len(l.Database.Instances) && l.Database.Instances[i+1].At == e.At, slices.Equal(names, last.names):
		case last.From == e.At:
			last.names = slices.Clone(names)
		default:
			last.To = e.At
			all = append(all, tenure{stretch{From: e.At, To: l.End}, slices.Clone(names)})
		}
	}
	return all
}

// isCutOff reports whether a partition has an instance on its cut side.
func isCutOff(l *record.Lane, name string, p record.Partition) bool {
	return slices.Contains(p.Cut, name) || slices.ContainsFunc(l.Database.At(p.From, record.ID(len(l.Events))), func(in record.Instance) bool {
		return in.Name == name && slices.Contains(p.Cut, in.Node)
	})
}
