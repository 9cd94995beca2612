package experiment

import (
	"errors"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// ErrOver refuses an action at the end of a run, where it could change nothing.
var ErrOver = errors.New("the run is over: go back to inject something")

// JustAfter returns when to inject an action at a cursor: the roundest time that is after the cursor and not after
// the next event. A timeline entry fires first in its instant, so it may have the same time as that event.
func JustAfter(r *record.Recording, cursor record.Time) (record.Time, error) {
	if cursor >= r.Duration {
		return 0, ErrOver
	}
	next := r.Duration
	for i := range r.Lanes {
		events := r.Lanes[i].Events
		if j := sort.Search(len(events), func(j int) bool { return events[j].At > cursor }); j < len(events) {
			next = min(next, events[j].At)
		}
	}
	grain := record.Time(time.Millisecond)
	for grain > 1 && cursor-cursor%grain+grain > next {
		grain /= 10
	}
	return cursor - cursor%grain + grain, nil
}

// Action is an action that a user can inject, with options of their own.
type Action struct {
	Name string `json:"name"`
	Doc  string `json:"doc"`
	// Example is options that suit the plant as it stands, without their braces.
	Example string `json:"example"`
	// Keys are the names of its options.
	Keys []string `json:"keys"`
}

// Actions returns the actions that apply to a run's plant at a time. Those made for that plant come first.
func Actions(r *record.Recording, at record.Time) ([]Action, error) {
	topics, err := spec.Actions(r, at)
	actions := make([]Action, len(topics))
	for i, t := range topics {
		actions[i] = Action{Name: t.Name, Doc: t.Doc, Example: strings.TrimSuffix(strings.TrimPrefix(t.Example, "{"), "}"), Keys: []string{}}
		for _, option := range t.Topics {
			actions[i].Keys = append(actions[i].Keys, option.Name)
		}
	}
	return actions, err
}

// Typed returns the change that injects the action in every lane, with options as a user typed them. They need no
// braces, and the only option of an action needs no key.
func (a Action) Typed(options string, at record.Time) Change {
	options = strings.TrimSpace(options)
	switch hasKey := strings.Contains(options, ":"); {
	case hasKey && !strings.HasPrefix(options, "{"):
		options = "{" + options + "}"
	case !hasKey && len(a.Keys) == 1 && options != "":
		options = "{" + a.Keys[0] + ": " + options + "}"
	}
	return Change{Action: a.Name, Options: options, At: at}
}

// Target is a thing in a lane that a user has picked: an entity, a link from that entity, or an event or call.
type Target struct {
	Kind  string     `json:"kind"`
	Name  string     `json:"name"`
	To    record.Ref `json:"to"`
	Event record.ID  `json:"event"`
}

// Offers returns what can be done to a target in one lane of the trial's run. Each action declares its own offers.
func (t *Trial) Offers(r *record.Recording, lane int, target Target, at record.Time) []spec.Offer {
	p := plant.Pick{Lane: &r.Lanes[lane], At: at}
	if target.Event != 0 {
		p.Event = p.Lane.Event(target.Event)
	} else {
		p.Entity, p.To = record.Ref{Kind: target.Kind, Name: target.Name}, target.To
	}
	return t.Scenario.Offers(&t.Scenario.Lanes[lane], p)
}

// LanesAlike returns the lanes in which an offer is made for the same entity or link. An event or a call belongs
// to one lane.
func (t *Trial) LanesAlike(r *record.Recording, target Target, offer spec.Offer) []string {
	if target.Event != 0 {
		return offer.Lanes
	}
	var lanes []string
	for i := range r.Lanes {
		l := &r.Lanes[i]
		counterpart := inLane(target, offer.Lanes[0], l)
		e := l.Entity(record.Ref{Kind: counterpart.Kind, Name: counterpart.Name})
		if l.Name != offer.Lanes[0] && (e == nil || e.At(record.EndOf(offer.At)).Phase == record.Absent) {
			continue
		}
		same := func(other spec.Offer) bool { return other.Action == offer.Action && other.Options == offer.Options }
		if slices.ContainsFunc(t.Offers(r, i, counterpart, offer.At), same) {
			lanes = append(lanes, l.Name)
		}
	}
	return lanes
}

// inLane returns the counterpart of a target in another lane. A lane's controller has the lane's name.
func inLane(target Target, from string, l *record.Lane) Target {
	if target.Name == from {
		target.Name = l.Name
	}
	if target.To.Name == from {
		target.To.Name = l.Name
	}
	return target
}
