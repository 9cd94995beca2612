package diagnosis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// Moment is an instant that is worth stopping at.
type Moment struct {
	At record.Time
	// Event is the event at that instant, or zero if the moment is only a point of a
	// signal.
	Event record.ID
	// Text is a sentence.
	Text   string
	Weight Weight
}

// Weight is how much a moment matters.
type Weight int

// The weights, from the least.
const (
	// Movement is a change in the charted signal, in its setpoint or in a status.
	Movement Weight = iota
	// Incident is a notable event that no finding refers to.
	Incident
	// Minor is the end or a landmark of a finding that the summary does not name.
	Minor
	// Disturbance is a timeline entry.
	Disturbance
	// Step is a step in the explanation of a finding that the summary names.
	Step
	// Major is the beginning, the end, the mistake or a landmark of such a finding, or a violation.
	Major
	// Climax is the one moment that shows the worst finding best.
	Climax
)

// Moments returns the lane's moments, with the greatest weight first. Moments of
// equal weight are in order of time.
func (d *Diagnosis) Moments() []Moment {
	m := moments{Diagnosis: d, byEvent: map[record.ID]int{}}
	explained := d.explained()
	for _, f := range d.Findings {
		if i := slices.Index(explained, f); i >= 0 {
			m.addFinding(f, Major)
			m.addSteps(f, i == 0)
		} else {
			m.addFinding(f, Minor)
		}
	}
	if len(explained) > 0 {
		m.addClimax(explained[0])
	}
	m.addEvents()
	m.addMovements()
	m.addChanges()
	slices.SortStableFunc(m.all, func(a, b Moment) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.At, b.At), cmp.Compare(a.Event, b.Event))
	})
	return m.all
}

// Top returns the first n of the ranked moments, in order of time. If only some
// moments of a weight fit, it picks them evenly across the run.
func Top(ranked []Moment, n int) []Moment {
	top := slices.Clone(ranked)
	if len(ranked) > n {
		from := slices.IndexFunc(ranked, func(m Moment) bool { return m.Weight == ranked[n].Weight })
		tied := slices.DeleteFunc(slices.Clone(ranked[from:]), func(m Moment) bool { return m.Weight != ranked[n].Weight })
		top = top[:from]
		for i := range n - from {
			top = append(top, tied[i*len(tied)/(n-from)])
		}
	}
	slices.SortStableFunc(top, func(a, b Moment) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Event, b.Event)) })
	return top
}

type moments struct {
	*Diagnosis
	all     []Moment
	byEvent map[record.ID]int
}

func (m *moments) add(moment Moment) {
	if i, known := m.byEvent[moment.Event]; known && moment.Event != 0 {
		m.all[i].Weight = max(m.all[i].Weight, moment.Weight)
		return
	}
	if moment.At <= m.lane.End {
		m.byEvent[moment.Event], m.all = len(m.all), append(m.all, moment)
	}
}

func (m *moments) addEvent(id record.ID, weight Weight) {
	if i, known := m.byEvent[id]; known && id != 0 {
		m.all[i].Weight = max(m.all[i].Weight, weight)
	} else if e := m.lane.Event(id); e != nil {
		m.add(Moment{e.At, id, m.sentence(e, true), weight})
	}
}

func (m *moments) addFinding(f *record.Finding, weight Weight) {
	if f.Code == record.Objective || f.Harm == record.Work {
		return
	}
	edge := func(at record.Time, id record.ID, verb string) {
		if e := m.lane.Event(id); e != nil && e.At == at {
			m.addEvent(id, weight)
		} else if f.From != f.To {
			m.add(Moment{At: at, Text: "The " + f.Name + prefixed(" in ", f.Subject) + verb, Weight: weight})
		}
	}
	edge(f.From, f.Opened, " begins.")
	m.addEvent(f.Mistake, weight)
	for _, mark := range f.Landmarks {
		m.add(Moment{At: mark.At, Text: capitalized(mark.Text) + ".", Weight: weight})
	}
	if _, settles := f.Landmark(record.Settling); !settles {
		edge(f.To, f.Closed, " ends.")
	}
}

func (m *moments) addSteps(f *record.Finding, inFull bool) {
	begin := m.beginning(f, inFull)
	links := begin.links()
	if inFull && f.From != f.To {
		links = append(links, m.meanwhile(f, begin, m.lane.End)...)
	}
	for _, link := range links {
		weight := Step
		if e := m.lane.Event(link.Event); e != nil && e.Type == record.Read && e.IsAnomaly() { // it misled the controller
			weight = Major
		}
		m.add(Moment{link.At, link.Event, link.Text, weight})
	}
	for _, delay := range m.mainDelays(f) {
		if !delay.Routine && delay.Code != "" && delay.From > f.From {
			// A delay has the text of its longest wait, which is true only from when that wait
			// began.
			longest := f.Waits[slices.IndexFunc(f.Waits, func(w record.Wait) bool { return w.To == delay.To })]
			m.add(Moment{At: longest.From, Text: "From here, " + delay.What + ".", Weight: Step})
		}
	}
}

func (m *moments) addClimax(f *record.Finding) {
	mistake := m.lane.Event(f.Mistake)
	at, id := f.From, f.Opened
	if peak, ok := f.Landmark(record.Peak); ok {
		at, id = peak.At, 0
	} else if mistake != nil && mistake.At >= f.From {
		at, id = mistake.At, mistake.ID
	}
	if e := m.lane.Event(id); e == nil || e.At != at {
		id = 0
	}
	for i := range m.all {
		if moment := &m.all[i]; moment.At == at && moment.Event == id {
			moment.Weight = Climax
			return
		}
	}
	text := capitalized(m.Outcome(f))
	if f.Harm == record.DataLoss { // its size includes what is lost later
		text = "The " + f.Name + " begins. In the end, " + cmp.Or(f.Subject, "it") + " " + f.Detail + m.tally(f)
	}
	m.add(Moment{At: at, Text: text + ".", Weight: Climax})
}

// maxMinorMoments limits the number of incidents, and of movements, in a lane. In
// a long lane they are picked evenly across the run.
const maxMinorMoments = 4_000

func (m *moments) addEvents() {
	var incidents, disturbances []record.ID
	restraints := map[string]record.Reason{}
	for i := range m.lane.Events {
		switch e := &m.lane.Events[i]; {
		case e.Type == record.Breach:
			m.addEvent(e.ID, Major)
		case e.Type == record.Action || e.Type == record.Note:
			disturbances = append(disturbances, e.ID)
		case e.Type == record.Decide && e.Reason != restraints[e.Actor]:
			restraints[e.Actor], incidents = e.Reason, append(incidents, e.ID)
		case m.notable(e) || e.IsAnomaly() && (e.Peer == "" || e.IsWrite()):
			incidents = append(incidents, e.ID)
		}
	}
	for _, id := range spread(disturbances) {
		m.addEvent(id, Disturbance)
	}
	for _, id := range spread(incidents) {
		m.addEvent(id, Incident)
	}
}

// addMovements adds the steps of the charted signal and of its setpoint. A signal that moves smoothly has none.
func (m *moments) addMovements() {
	for _, name := range []string{m.run.Output, m.run.Setpoint(m.run.Output)} {
		series := m.run.Series(m.lane, name)
		var steps []record.Point
		for i := 1; i < len(series); i++ {
			if p := series[i]; series[i-1].Slope == 0 && p.Slope == 0 && p.Value != series[i-1].Value && p.At > 0 {
				steps = append(steps, p)
			}
		}
		for _, p := range spread(steps) {
			if e := m.lane.Event(p.Cause); e != nil && e.At == p.At && e.Type == record.Change {
				m.addEvent(p.Cause, Movement)
			} else {
				m.add(Moment{At: p.At, Text: strings.Join([]string{name, "is", record.Value(p.Value).Format(m.run.Unit(name))}, " ") + ".", Weight: Movement})
			}
		}
	}
}

func spread[T any](all []T) []T {
	if len(all) <= maxMinorMoments {
		return all
	}
	some := make([]T, maxMinorMoments)
	for i := range some {
		some[i] = all[i*len(all)/maxMinorMoments]
	}
	return some
}
