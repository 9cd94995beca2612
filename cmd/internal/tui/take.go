package tui

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// take is one run, indexed so that no key costs more in a long run than in a short.
type take struct {
	*record.Recording
	lanes []*track
	// marks are those of all lanes together.
	marks
	// roster is nil if the plant is Pods alone.
	roster *roster
	// topicNames are those of the lanes' standings, and fleet means that the lanes are shown in sum.
	topicNames []string
	fleet      bool
	// change says how this take differs from the one before.
	change string
}

// track is one lane of a take.
type track struct {
	*replay.Replay
	marks
	// counted names the signal that the rows set beside the spec, and output is its
	// course. It is the one charted, if that has a setpoint.
	counted                  string
	output, setpoint, belief record.Series
	topics                   []record.Topic
	// lines are the events that the log shows.
	lines []record.ID
	// idle are the passes that it leaves out.
	idle map[record.ID]bool
	// A loop that answers "how much" has moments, and says which of the terms it uses.
	moments []moment
	uses    []bool
}

// marks are the instants that the keys go to, each list in order.
type marks struct{ steps, disturbances, violations []record.Time }

func newTake(r *record.Recording) *take {
	t := &take{Recording: r, roster: newRoster(r), topicNames: r.TopicNames(), fleet: r.IsFleet()}
	for i := range r.Lanes {
		k := newTrack(r, &r.Lanes[i])
		k.stepOnStandings()
		t.lanes = append(t.lanes, k)
		t.steps, t.disturbances = append(t.steps, k.steps...), append(t.disturbances, k.disturbances...)
		t.violations = append(t.violations, k.violations...)
	}
	if t.tidy(); t.roster != nil || regulates(r) {
		t.steps = distinct(t.steps)
		for _, k := range t.lanes {
			k.steps = distinct(k.steps)
		}
	}
	return t
}

// regulates reports whether a run's loop answers "how much", and not "whether".
func regulates(r *record.Recording) bool { return r.IsLinear() || r.IsAutoscaled() && !r.IsFleet() }

// shownGrain is the least time that the header shows.
const shownGrain = record.Time(100 * time.Microsecond)

// distinct keeps the last of any steps that the header would show as one time.
// WAL arrives microseconds after it is sent, and a key must change the screen.
func distinct(steps []record.Time) []record.Time {
	slices.Reverse(steps)
	steps = slices.CompactFunc(steps, func(a, b record.Time) bool { return a/shownGrain == b/shownGrain })
	slices.Reverse(steps)
	return steps
}

func (k *marks) tidy() {
	for _, times := range []*[]record.Time{&k.steps, &k.disturbances, &k.violations} {
		slices.Sort(*times)
		*times = slices.Compact(*times)
	}
}

func newTrack(r *record.Recording, l *record.Lane) *track {
	counted := pick(r.Setpoint(r.Output) == "", "replicas", r.Output)
	k := &track{Replay: replay.New(l), topics: l.Topics(), counted: counted, output: r.Series(l, counted), setpoint: r.Series(l, r.Setpoint(counted)), belief: r.Series(l, "seen")}
	if regulates(r) {
		k.findTerms()
		k.findMoments(r)
		k.findDecisiveLines()
		return k
	}
	k.findSteps(r)
	k.findLines()
	return k
}

// nextEvent returns the first instant after a time at which anything happens.
func (t *take) nextEvent(after record.Time) record.Time {
	next := t.Duration
	for _, k := range t.lanes {
		if p := k.Position(replay.After(after)); p < len(k.Events) {
			next = min(next, k.Events[p].At)
		}
	}
	return next
}
