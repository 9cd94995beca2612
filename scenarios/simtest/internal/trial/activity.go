package trial

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/state"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

const (
	// A trial's allowance of kernel events is a base, plus some for each object that it is given. That is several
	// times enough for one reconcile a second for half an hour, and takes a second or two of real time.
	eventsAtLeast, eventsEach = 100_000, 20_000
	// eventsPerChange turns that into an allowance of changes.
	eventsPerChange = 10
	// A trial that uses its allowance of events in each spinTime is spinning, whether or not it changes anything.
	spinTime = 10 * time.Second
	// A timestamp that is written loopWrites times in a row, each within loopGap of the last, is no heartbeat: each
	// write is triggering the next.
	loopWrites, loopGap = 10, 50 * time.Millisecond
)

// activity is what a world knows of its significant changes. A write to an ignored field is none, and nor is a
// heartbeat, which moves only a timestamp. Telling them apart is costly, so it is put off until someone asks.
type activity struct {
	// unread are the writes that have not been looked at.
	unread []kube.Event
	// changed is the last significant change that was read, and changes is about how many there have been.
	changed kube.Event
	changes int
	// heartbeats are the timestamps that were still being written after the workload.
	heartbeats state.Rules
}

func (w *world) allowance() int64 {
	return int64(eventsAtLeast + eventsEach*(len(w.Objects)+len(w.Steps)))
}

// lastChange returns the last significant change. Its Object is nil if there has been none.
func (w *world) lastChange() kube.Event {
	for i := range slices.Backward(w.unread) {
		if w.significant(w.unread[:i+1]) {
			w.changed, w.changes = w.unread[i], w.changes+i+1
			break
		}
	}
	w.unread = w.unread[:0]
	return w.changed
}

// significant reports whether the last of some writes is a significant change.
func (w *world) significant(writes []kube.Event) bool {
	e := writes[len(writes)-1]
	hiding, onlyTimes := w.Ignore.Changed(e)
	if len(hiding) == 0 || !onlyTimes || endsInALoop(writes) {
		return len(hiding) > 0
	}
	for _, rule := range hiding {
		if e.At > w.TimeOffset+w.Duration && !slices.Contains(w.heartbeats, rule) {
			w.heartbeats = append(w.heartbeats, rule)
		}
	}
	return false
}

func endsInALoop(writes []kube.Event) bool {
	last, inARow := writes[len(writes)-1], 0
	for _, e := range slices.Backward(writes) {
		if last.At-e.At > loopGap || inARow == loopWrites {
			break
		}
		if e.Object.UID == last.Object.UID {
			last, inARow = e, inARow+1
		}
	}
	return inARow == loopWrites
}

func (w *world) quiet() bool { return w.lastChange().At <= w.kernel.Now()-w.Quiet }

// runsAway reports whether the trial must be stopped, because it is in a hot loop or its clock hardly moves. A
// controller that polls often and changes nothing is neither.
func (w *world) runsAway() bool {
	if w.kernel.Events() < w.allowance()/eventsPerChange {
		return false
	}
	w.lastChange()
	return w.spins() || w.checks(plant.GoesQuiet) && int64(w.changes) > w.allowance()/eventsPerChange
}

func (w *world) spins() bool {
	return w.kernel.Events() > w.allowance()*int64(1+max(w.kernel.Now()-w.TimeOffset, 0)/spinTime)
}

// mayEnd reports whether the trial may end before its time, if nothing is wrong. It may once it has used up its
// allowance, since more of the same polling would show nothing new.
func (w *world) mayEnd(now sim.Time) bool {
	costly := w.kernel.Events() > w.allowance() && now >= w.TimeOffset+w.Duration+w.Quiet
	return w.stepsLeft == 0 && (costly || now >= w.NotBefore) && (costly && !w.checks(plant.GoesQuiet) || w.quiet())
}
