package tui

import (
	"maps"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// take is one run, indexed so that no key costs more in a long run than in a short.
type take struct {
	*record.Recording
	lanes []*track
	// marks are those of all lanes together.
	marks
	// change says how this take differs from the one before.
	change string
}

// track is one lane of a take.
type track struct {
	*replay.Replay
	marks
	output, setpoint, belief record.Series
	// lines are the events that the log shows.
	lines []record.ID
}

// marks are the instants that the keys go to, each list in order.
type marks struct{ steps, disturbances, violations []record.Time }

func newTake(r *record.Recording) *take {
	t := &take{Recording: r}
	for i := range r.Lanes {
		k := newTrack(r, &r.Lanes[i])
		t.lanes = append(t.lanes, k)
		t.steps, t.disturbances = append(t.steps, k.steps...), append(t.disturbances, k.disturbances...)
		t.violations = append(t.violations, k.violations...)
	}
	t.tidy()
	return t
}

func (k *marks) tidy() {
	for _, times := range []*[]record.Time{&k.steps, &k.disturbances, &k.violations} {
		slices.Sort(*times)
		*times = slices.Compact(*times)
	}
}

func newTrack(r *record.Recording, l *record.Lane) *track {
	k := &track{Replay: replay.New(l), output: r.Series(l, r.Output), setpoint: r.Series(l, r.Setpoint(r.Output)), belief: r.Series(l, "seen")}
	moves := r.Moves(l, r.Setpoint(r.Output))
	maps.Copy(moves, r.Moves(l, "replicas"))
	for _, signal := range []string{r.Setpoint(r.Output), r.Output, "replicas", "ready", "serving", "seen"} {
		for _, p := range r.Series(l, signal) {
			if p.Cause != 0 {
				k.steps = append(k.steps, p.At)
			}
		}
	}
	var misread record.Reading // the last false one, which is not news a second time
	for i := range l.Events {
		e := &l.Events[i]
		if e.Salient() {
			k.lines = append(k.lines, e.ID)
		}
		news := e.Amiss()
		switch e.Type {
		case record.Action, record.Note:
			news, k.disturbances = true, append(k.disturbances, e.At)
		case record.Breach:
			news, k.violations = true, append(k.violations, e.At)
		case record.Read:
			if news {
				news, misread = e.Read.Value != misread.Value || e.Read.Truth != misread.Truth, *e.Read
			}
		case record.Start, record.WatchOn, record.Plant:
			news = e.At > 0
		case record.Cache:
			news = moves[e.Version] != nil && (e.Wait >= record.Late || moves[e.Version].Actor != l.Name)
		default:
		}
		if news {
			k.steps = append(k.steps, e.At)
		}
	}
	k.steps = append(k.steps, r.Duration)
	k.tidy()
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
