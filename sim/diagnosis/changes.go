package diagnosis

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// addChanges adds a moment for each change in the status rows, the entities and
// the control signal. A change in an entity's health or role is an incident. A
// fleet's entities are skipped, because its signals summarize them.
func (m *moments) addChanges() {
	var changes []Moment
	for _, topic := range m.lane.Topics() {
		for i, s := range topic {
			turned := i > 0 && s.Bad != topic[i-1].Bad
			if s.At > 0 && (turned || !m.lane.IsFleet()) {
				changes = append(changes, Moment{At: s.At, Text: s.Topic + ": " + s.Text + ".", Weight: weightIf(turned)})
			}
		}
	}
	for i := 0; i < len(m.lane.Entities) && !m.lane.IsFleet(); i++ {
		changes = append(changes, m.changesOf(&m.lane.Entities[i])...)
	}
	changes = append(changes, m.controlMoves()...)
	slices.SortStableFunc(changes, func(a, b Moment) int { return cmp.Compare(a.At, b.At) })
	// An instant that already has a moment gets another only if that has a greater
	// weight.
	minWeight := map[record.Time]Weight{}
	for _, moment := range m.all {
		if e := m.lane.Event(moment.Event); e == nil || e.Type != record.Decide { // a decision does not say what changed
			minWeight[moment.At] = max(minWeight[moment.At], moment.Weight+1)
		}
	}
	for _, change := range spread(changes) {
		if minWeight[change.At] <= change.Weight {
			minWeight[change.At] = change.Weight + 1
			m.add(change)
		}
	}
}

func weightIf(incident bool) Weight {
	if incident {
		return Incident
	}
	return Movement
}

// changesOf returns the moments of an entity. An entity without its own row has
// moments only when its health or role changes, or when it starts to run.
func (m *moments) changesOf(e *record.Entity) (changes []Moment) {
	display, was := m.lane.EntityKind(e.Kind).Display, record.Condition{Phase: record.Absent}
	for _, period := range e.Periods(m.lane.EntitiesEnd()) {
		turned := period.Health != was.Health || period.Role != was.Role
		began := display == record.AsMarks && period.Phase == record.Running && was.Phase != record.Running
		words := period.Words()
		if period.Phase == record.Absent {
			words = "gone"
		}
		if period.From > 0 && words != "" && (turned || began || display == record.AsRows) {
			changes = append(changes, Moment{At: period.From, Text: e.Name + ": " + words + ".", Weight: weightIf(turned)})
		}
		was = period.Condition
	}
	return changes
}

// controlMoves returns the jumps of the signal that steers the charted one: its moves by a tenth
// of its range or more. It returns none if there are so many that they are noise.
func (m *moments) controlMoves() (moves []Moment) {
	const most = 200
	control := m.run.Signal(m.run.Signal(m.run.Output).Control)
	series := m.run.Series(m.lane, control.Name)
	least, greatest := series.Range(0, m.lane.End)
	for i := 1; i < len(series); i++ {
		was, now := series[i-1].Extend(series[i].At), series[i].Value
		if series[i].At == 0 || math.Abs(now-was) <= (greatest-least)/10 {
			continue
		}
		if len(moves) == most {
			return nil
		}
		text := control.Name + " goes from " + record.Value(was).Format(control.Unit) + " to " + record.Value(now).Format(control.Unit) + "."
		moves = append(moves, Moment{At: series[i].At, Text: text, Weight: Movement})
	}
	return moves
}
