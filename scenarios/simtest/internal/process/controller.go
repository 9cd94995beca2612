package process

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

type (
	limiter   = workqueue.TypedRateLimiter[reconcile.Request]
	realQueue = workqueue.TypedRateLimitingInterface[reconcile.Request]
	newQueue  = func(string, limiter) realQueue
)

// controller wraps a real controller's reconciler, so that each reconcile begins at the gate.
type controller struct {
	*incarnation
	group      int
	reconciler reconcile.Reconciler
	queue      *queue
	keys       map[reconcile.Request]*keyState
}

// keyState is what is known of a key that has been queued.
type keyState struct {
	name string
	// due is the event that made the key due, and timed the event that set its timer. ended is the end of its last
	// reconcile.
	due, timed, ended sim.Cause
	// merged is the last addition that found the key already due. If a worker had just taken the key, that addition
	// leads to another reconcile.
	merged sim.Cause
	// timedFor is when the key's timer fires.
	timedFor sim.Time
	// running is set from a reconcile's beginning, which was at began, until its end.
	running bool
	began   sim.Time
	// ending is set from a reconcile's end until its worker is done with the key.
	ending bool
	// err is the error of its last reconcile.
	err error
}

// wakeCause returns the event that has led to a reconcile which begins now.
func (s *keyState) wakeCause(now sim.Time) sim.Cause {
	if now < s.timedFor {
		return cmp.Or(s.due, s.merged, s.timed)
	}
	return cmp.Or(s.due, s.timed, s.merged)
}

// adopt takes over a runnable's reconciler and queue, if it is a controller. The library's
// type is internal, but those two fields of it are exported.
func (l *incarnation) adopt(r ctrl.Runnable, actor gate.Actor) error {
	value := reflect.Indirect(reflect.ValueOf(r))
	if value.Kind() != reflect.Struct || !strings.HasSuffix(value.Type().PkgPath(), "controller-runtime/pkg/internal/controller") {
		return nil
	}
	do, makeQueue := value.FieldByName("Do"), value.FieldByName("NewQueue")
	if !do.CanSet() || !makeQueue.CanSet() {
		return apiserver.Unsupported("this version of controller-runtime")
	}
	reconciler, defaults := reflect.TypeAssert[reconcile.Reconciler](do)
	if !defaults {
		return apiserver.Unsupported("controllers whose requests are not reconcile.Request, such as %s", value.FieldByName("Name"))
	}
	c := &controller{incarnation: l, group: actor.Group, reconciler: reconciler, keys: map[reconcile.Request]*keyState{}}
	l.controllers = append(l.controllers, c)
	own := makeQueue.Interface().(newQueue)
	do.Set(reflect.ValueOf(c))
	makeQueue.Set(reflect.ValueOf(func(_ string, rate limiter) realQueue { return c.newQueue(own, rate) }))
	return nil
}

func (c *controller) state(key reconcile.Request) *keyState {
	s := c.keys[key]
	if s == nil {
		s = &keyState{name: key.String()}
		c.keys[key] = s
	}
	return s
}

// Reconcile runs on one of the real controller's workers.
func (c *controller) Reconcile(ctx context.Context, key reconcile.Request) (result reconcile.Result, err error) {
	c.Gate.Lock()
	s := c.state(key)
	c.Gate.Unlock()
	actor := &gate.Actor{Group: c.group, Key: s.name}
	ctx = withActor(ctx, actor)
	// A pause may outlast the reconcile's timeout. The reconcile must still begin, so that it sees its context expire.
	if err := c.await(context.WithoutCancel(ctx), "begin", func(_ gate.Actor, done func()) {
		c.whenUnpaused(func() {
			actor.Reconcile = c.guest.BeginReconcile(c.recordContext, key.Name, s.wakeCause(c.kernel.Now()))
			s.due, s.timed, s.running, s.began = 0, 0, true, c.kernel.Now()
			c.queue.reportDepth()
			done()
		})
	}); err != nil {
		return result, err
	}
	defer func() {
		if r := recover(); r != nil {
			panicked := Recovered("the reconcile of "+s.name, r)
			c.post(*actor, func() { c.kernel.Halt(panicked) }) // as the reconcile's, so that it comes after its reads
		}
	}()
	result, err = c.reconciler.Reconcile(ctx, key)
	c.post(*actor, func() { c.end(s, key, actor.Reconcile, err) })
	return result, err
}

func (c *controller) end(s *keyState, key reconcile.Request, reconcileID record.ID, err error) {
	c.guest.EndReconcile(reconcileID, key.Name, err)
	s.running = false
	s.ended, s.ending, s.err = c.kernel.Cause(), true, err
}

func (c *controller) sorted() []reconcile.Request {
	return slices.SortedFunc(maps.Keys(c.keys), func(a, b reconcile.Request) int { return strings.Compare(c.keys[a].name, c.keys[b].name) })
}

func (c *controller) requeueAll() {
	for _, key := range c.sorted() {
		c.kernel.After(0, func() { c.queue.admit(key, addOptions{}, record.Resync) })
	}
}

// hung returns the first key whose pass has been running since some time, or nil.
func (c *controller) hung(since sim.Time) (first *keyState) {
	for _, s := range c.keys {
		if s.running && s.began <= since && (first == nil || s.name < first.name) {
			first = s
		}
	}
	return first
}

// failing returns the first key whose last reconcile failed. A terminal error counts only if that is asked for.
func (c *controller) failing(terminalToo bool) (first string, err error) {
	for _, s := range c.keys {
		if s.err != nil && (terminalToo || !errors.Is(s.err, reconcile.TerminalError(nil))) && (err == nil || s.name < first) {
			first, err = s.name, s.err
		}
	}
	return first, err
}
