package player

import "github.com/loopsim/loopsim/sim/record"

// schedule says at which instants a lane must be read. Between them nothing is recorded, so whatever is shown either
// stays as it is or moves one way, as a filling disk or a countdown does.
type schedule struct {
	in instants
	// active is true at an instant if something was recorded since the one before.
	active []bool
}

// everyInstant returns the schedule that reads at all instants.
func everyInstant(in instants) schedule {
	s := schedule{in, make([]bool, len(in))}
	for i := range s.active {
		s.active[i] = true
	}
	return s
}

func newSchedule(l *laneData, in instants) schedule {
	if len(in) == 1 {
		return everyInstant(in)
	}
	s := schedule{in, make([]bool, len(in))}
	last := 0
	mark := func(t record.Time) {
		if t > in[last] || last > 0 && t <= in[last-1] { // times come in runs, so most need no search
			last = in.index(t)
		}
		s.active[last] = true
	}
	markSeries := func(all []record.Series) {
		for _, series := range all {
			for i := range series {
				mark(series[i].At)
			}
		}
	}
	for i := range l.Events {
		mark(l.Events[i].At)
	}
	markSeries(l.Series)
	for i := range l.Entities {
		markSeries(l.Entities[i].Gauges)
		for _, state := range l.Entities[i].States {
			mark(state.At)
		}
	}
	for i := range l.Links {
		for _, state := range l.Links[i].States {
			mark(state.At)
		}
	}
	for i := range l.spans {
		mark(l.spans[i].From)
		for _, stage := range l.spans[i].Stages {
			mark(stage.From)
		}
		mark(l.spans[i].To)
	}
	for i := range l.Findings {
		mark(l.Findings[i].From)
		mark(l.Findings[i].To)
	}
	for _, row := range l.StatusRows {
		mark(row.At)
	}
	if l.Fleet != nil { // its clusters have records of their own
		return everyInstant(in)
	}
	return s
}

// sample returns the changes of a value over a schedule's instants.
func sample[T comparable](s schedule, read func(record.Time) T) track[T] {
	return sampleFunc(s, func(a, b T) bool { return a == b }, read)
}

// sampleFunc reads at both ends of each stretch in which nothing was recorded, and bisects it only if they differ.
func sampleFunc[T any](s schedule, equal func(a, b T) bool, read func(record.Time) T) track[T] {
	var changes track[T]
	// bisect adds the changes after the instant from, whose value is the track's last, up to the instant to.
	var bisect func(from, to int, atTo T)
	bisect = func(from, to int, atTo T) {
		switch {
		case len(changes) > 0 && equal(changes[len(changes)-1].Value, atTo):
		case to-from == 1:
			changes = append(changes, change[T]{to, atTo})
		default:
			middle := (from + to) / 2
			bisect(from, middle, read(s.in[middle]))
			bisect(middle, to, atTo)
		}
	}
	previous := -1
	for i, t := range s.in {
		if i == 0 || s.active[i] || i == len(s.in)-1 || s.active[i+1] {
			bisect(previous, i, read(t))
			previous = i
		}
	}
	return changes
}
