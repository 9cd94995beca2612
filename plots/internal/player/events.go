package player

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// event is a line of a lane's event list.
type event struct {
	// From is the index of the first instant by which it has happened.
	From int    `json:"from"`
	Time string `json:"time"`
	// Actor is empty for the lane's own controller, unless that has several processes.
	Actor string `json:"actor,omitempty"`
	Text  string `json:"text"`
	Tone  tone   `json:"tone,omitempty"`

	at record.Time
	// source is nil for a moment that is no event.
	source *record.Event
	// rank is the priority for choose: the most important moments first, and events that are not moments last.
	rank int
}

// tone is how something is coloured.
type tone string

const (
	scripted tone = "scripted" // the timeline did it
	unusual  tone = "unusual"  // the value is off its setpoint, which is not always a problem
	warning  tone = "warning"
	bad      tone = "bad"
)

// shortList is the most events that are listed without leaving out the routine ones.
const shortList = 200

// listEvents returns at most limit of a lane's salient events and other moments, and how many there were. They
// are yet to be described.
func listEvents(l *record.Lane, moments []diagnosis.Moment, o Options, limit int) (list []event, total int) {
	const noMoment = int(diagnosis.Climax) + 1
	rank := func(m diagnosis.Moment) int { return int(diagnosis.Climax - m.Weight) }
	ranks := map[record.ID]int{}
	var landmarks []event
	for _, m := range moments {
		if m.Event != 0 {
			ranks[m.Event] = rank(m)
		} else if m.At >= o.From && m.At <= o.To && m.Weight > diagnosis.Movement {
			landmarks = append(landmarks, event{at: m.At, Text: m.Text, rank: rank(m)})
		}
	}
	var events []*record.Event
	for i := range l.Events {
		if e := &l.Events[i]; e.Salient() && e.At >= o.From && e.At <= o.To {
			events = append(events, e)
		}
	}
	total = len(events) + len(landmarks)
	if len(events) > shortList {
		events = withoutRoutine(l, events, ranks)
	}
	rankOf := func(e *record.Event) int {
		if n, isMoment := ranks[e.ID]; isMoment {
			return n
		}
		return noMoment
	}
	for _, e := range choose(events, limit, rankOf) {
		list = append(list, event{at: e.At, source: e, rank: rankOf(e)})
	}
	list = append(list, landmarks...)
	slices.SortStableFunc(list, func(a, b event) int { return cmp.Compare(a.at, b.at) })
	list = choose(list, limit, func(e event) int { return e.rank })
	return list, total
}

// describe fills in the line's words and tone.
func (line *event) describe(l *laneData) {
	line.Time = l.run.Stamp(line.at)
	e := line.source
	if e == nil {
		return
	}
	line.Text = strings.TrimSpace(l.Describe(e))
	switch {
	case e.Type == record.Action || e.Type == record.Note:
		line.Tone = scripted
		return
	case e.Type == record.Breach:
		line.Tone = bad
		return
	case e.IsAnomaly():
		line.Tone = bad
	}
	if e.Actor != l.Name || len(l.Loop.Copies) > 0 {
		line.Actor = e.Actor
	}
}

// withoutRoutine keeps the moments, the anomalies, the changes that moved a count, and the controller's events in
// reconciles that wrote or met an anomaly. Polls and deliveries would hide everything else.
func withoutRoutine(l *record.Lane, events []*record.Event, moments map[record.ID]int) []*record.Event {
	eventful := map[record.ID]bool{}
	for i := range l.Events {
		if e := &l.Events[i]; e.Reconcile != 0 && (e.IsWrite() || e.IsAnomaly()) {
			eventful[e.Reconcile] = true
		}
	}
	return slices.DeleteFunc(events, func(e *record.Event) bool {
		_, isMoment := moments[e.ID]
		own := l.Owns(e.Actor) && (eventful[e.ID] || eventful[e.Reconcile] || e.Type == record.Change)
		return !isMoment && !own && !e.IsAnomaly() && e.Effect == 0 && e.Entry == 0
	})
}
