package loops

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// reaction is how long a controller takes to see a change. It is not zero, so that simultaneous changes are seen
// together, and so that a fight between controllers takes simulated time.
const reaction = 10 * time.Millisecond

// webhookRetry is how long a controller waits to sync again, after a write whose webhook could not be reached.
const webhookRetry = 5 * time.Second

// loop schedules a controller's syncs of objects. It allocates nothing until it is first woken.
type loop struct {
	storeClient
	syncObject func(*kube.Object)
	timers     map[kube.UID]*sim.Timer
	// parked are the objects that wait for something else to change. unpark wakes them.
	parked []*kube.Object
	// tasks are the operations in progress, with the time at which each ends.
	tasks  map[task]sim.Time
	random *rand.Rand
}

type task struct {
	of   kube.UID
	name string
}

func (l *loop) join(s *apiserver.Server, by apiserver.Author, sync func(*kube.Object)) {
	var syncing *kube.Object
	l.storeClient = storeClient{s, by, func() { l.wakeAt(syncing, l.Kernel.Later(webhookRetry)) }}
	l.syncObject = func(o *kube.Object) {
		syncing = o
		sync(o)
	}
}

// wake schedules a sync of each object after the reaction time. It ignores nil objects.
func (l *loop) wake(objects ...*kube.Object) {
	for _, o := range objects {
		if o != nil {
			l.wakeAt(o, l.Kernel.Later(reaction))
		}
	}
}

// wakeAt schedules a sync of an object at or before a time. An earlier sync replaces it, and must call wakeAt
// again.
func (l *loop) wakeAt(o *kube.Object, at sim.Time) {
	t := l.timers[o.UID]
	if t == nil {
		if l.timers == nil {
			l.timers = map[kube.UID]*sim.Timer{}
		}
		t = l.Kernel.NewTimer(func() {
			l.WhenUp(func() {
				delete(l.timers, o.UID)
				t.Stop()
				if l.current(o) != nil {
					l.syncObject(l.current(o))
				}
			})
		})
		l.timers[o.UID] = t
	}
	if at < t.Due() {
		t.At(at)
	}
}

func (l *loop) park(o *kube.Object) {
	if !slices.ContainsFunc(l.parked, func(other *kube.Object) bool { return other.UID == o.UID }) {
		l.parked = append(l.parked, o)
	}
}

func (l *loop) unpark() {
	l.wake(l.parked...)
	l.parked = nil
}

// begin starts a task that takes a while, or starts it over.
func (l *loop) begin(o *kube.Object, name string, takes sim.Delay) {
	if l.tasks == nil {
		l.tasks, l.random = map[task]sim.Time{}, l.Kernel.Stream(l.author.Name)
	}
	end := l.Kernel.Later(takes.Draw(l.random))
	l.tasks[task{o.UID, name}] = end
	l.wakeAt(o, end)
}

func (l *loop) busy(o *kube.Object, name string) bool {
	_, is := l.tasks[task{o.UID, name}]
	return is
}

// ended reports, once, that a task has ended. Until then it makes sure that the object is synced at the task's
// end.
func (l *loop) ended(o *kube.Object, name string) bool {
	end, busy := l.tasks[task{o.UID, name}]
	if !busy || !l.reached(o, end) {
		return false
	}
	delete(l.tasks, task{o.UID, name})
	return true
}

// elapsed starts a task unless it is under way, and reports whether it has ended.
func (l *loop) elapsed(o *kube.Object, name string, takes sim.Delay) bool {
	if !l.busy(o, name) {
		l.begin(o, name, takes)
	}
	return l.ended(o, name)
}

// reached reports whether an instant has come. If not, the object is synced when it does.
func (l *loop) reached(o *kube.Object, at sim.Time) bool {
	if at > l.Kernel.Now() {
		l.wakeAt(o, at)
	}
	return at <= l.Kernel.Now()
}

// edited reports whether a write created an object of a kind, or changed more than its status.
func edited(e kube.Event, kind gvk) bool {
	return about(e, kind) && (e.Type == kube.Added || e.Type == kube.Modified && e.Old.Body.SameStatus(e.Object.Body))
}

func about(e kube.Event, kind gvk) bool { return e.Object.Kind.Name == kind.Kind }
