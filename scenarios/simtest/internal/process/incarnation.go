package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"time"

	ctrl "sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/podnet"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// errOver is what a call gets once its trial has ended.
var errOver = errors.New("the trial is over")

// ErrGoexit is reported for a test's function that ended its goroutine, as t.Fatal does.
var ErrGoexit = errors.New("never returned: return an error from it, and do not call Fatal")

var errSetupGoexit = fmt.Errorf("its Setup %w", ErrGoexit)

// maxCallsAfterEnd is how many calls a manager may make after the trial has ended. A goroutine that retries for
// ever is then ended.
const maxCallsAfterEnd = 1000

// incarnation is one run of a manager or a program, from its start until it crashes. The gate's lock guards it.
type incarnation struct {
	*Process
	guest    *manager.Guest
	kernel   *sim.Kernel
	recorder *record.Recorder
	ctx      context.Context
	cancel   func()

	// elected is closed when the process leads.
	elected  chan struct{}
	webhooks webhookServer
	// sockets is nil if the trial has no network. transport is made on first use.
	sockets   *podnet.Process
	transport *http.Transport
	// program is nil for a manager.
	program *Program

	dead bool
	// exit is the error with which the manager exited, if it did.
	exit          error
	runnables     int
	controllers   []*controller
	callsAfterEnd int
	callers       callers
	timers        []*sim.Timer
	// recordContext is used to record events that belong to no call.
	recordContext *client.Context
}

func newIncarnation(p *Process, guest *manager.Guest) *incarnation {
	l := &incarnation{Process: p, guest: guest, kernel: p.Server.Kernel, recorder: p.Server.Recorder, recordContext: guest.Conn.NewContext(nil)}
	l.callers.conn, l.runnables, l.elected, l.webhooks.incarnation = guest.Conn, p.firstGroup, make(chan struct{}), l
	l.ctx, l.cancel = context.WithCancel(context.Background())
	p.incarnation = l
	return l
}

func (l *incarnation) run() {
	err := errSetupGoexit
	defer func() {
		if r := recover(); r != nil {
			l.halt(Recovered("Setup", r))
		} else if err != nil {
			l.post(gate.Actor{}, func() {
				l.exit = err
				l.Exited(err)
				l.guest.Exit(restartAfter)
			})
		}
	}()
	err = l.serve()
}

func (l *incarnation) serve() error {
	mgr, err := l.newManager()
	if err != nil {
		return err
	}
	if err := l.Setup(withRecorder(mgr, ctrl.Manager.GetEventRecorder)); err != nil {
		return err
	}
	if err := l.campaign(); err != nil {
		return err
	}
	// The test's objects are stored only now, so that they pass the webhooks that Setup has registered.
	select {
	case <-l.request(l.ctx, "seed", func(_ gate.Actor, done func()) { l.WhenSeeded(done) }):
	case <-l.ctx.Done():
	}
	return l.start(mgr.Manager)
}

// start runs a manager until the incarnation ends. The manager's context is cancelled only after it has finished
// starting: if cancelled sooner, it busy-waits for its caches, and virtual time cannot advance.
func (l *incarnation) start(mgr ctrl.Manager) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	context.AfterFunc(l.ctx, func() {
		select {
		case <-mgr.Elected():
			stop()
		case <-ctx.Done():
		}
	})
	return mgr.Start(ctx)
}

func (l *incarnation) die() {
	l.dead = true
	l.callers.kill()
	if l.sockets != nil {
		l.sockets.Kill()
	}
	for _, t := range l.timers {
		t.Stop()
	}
	l.Gate.Wake(gate.Actor{}, l.cancel)
}

// catch, when deferred, ends the trial on a panic.
func (l *incarnation) catch(in string) {
	if r := recover(); r != nil {
		l.halt(Recovered(in, r))
	}
}

// catchLocked is the same, for code that runs under the lock.
func (l *incarnation) catchLocked(in string) {
	if r := recover(); r != nil {
		l.kernel.Halt(Recovered(in, r))
	}
}

func (l *incarnation) halt(err error) { l.post(gate.Actor{}, func() { l.kernel.Halt(err) }) }

type (
	actorKey struct{}
	ownerKey struct{}
)

// userContext returns the context for the user's code that runs in the incarnation.
func (l *incarnation) userContext(parent context.Context) context.Context {
	return context.WithValue(l.Guard.Context(parent), ownerKey{}, l)
}

func withActor(ctx context.Context, a *gate.Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, a)
}

// actor returns the actor that a context belongs to. Code that reconciles context.TODO is attributed to the actor that
// was woken last. The caller holds the lock.
func (l *incarnation) actor(ctx context.Context) gate.Actor {
	if a, ok := ctx.Value(actorKey{}).(*gate.Actor); ok {
		return *a
	}
	a := l.Gate.Turn.Actor
	a.Group = max(a.Group, l.firstGroup)
	return a
}

// post has the kernel do something, and does not wait for that.
func (l *incarnation) post(by gate.Actor, run func()) {
	l.Gate.Lock()
	defer l.Gate.Unlock()
	l.postLocked(by, run)
}

func (l *incarnation) postLocked(by gate.Actor, run func()) {
	l.Gate.Post(gate.Request{Actor: by, Run: l.unlessDead(run)})
}

func (l *incarnation) unlessDead(run func()) func() {
	return func() {
		if !l.dead {
			run()
		}
	}
}

// inWebhook reports whether the calling goroutine serves a webhook. No other goroutine runs meanwhile.
func (l *incarnation) inWebhook() bool {
	l.Gate.Lock()
	defer l.Gate.Unlock()
	return l.Gate.InCall
}

// await has the kernel do something, and blocks until that calls done or the context ends.
func (l *incarnation) await(ctx context.Context, what string, run func(by gate.Actor, done func())) error {
	select {
	case <-l.request(ctx, what, run):
		return nil
	case <-ctx.Done():
	case <-l.Gate.Ended():
	}
	return cmp.Or(l.blockIfDead(), ctx.Err())
}

// request is await without the wait. It returns a channel that done closes.
func (l *incarnation) request(ctx context.Context, what string, run func(by gate.Actor, done func())) <-chan struct{} {
	finished := make(chan struct{})
	l.Gate.Lock()
	defer l.Gate.Unlock()
	if by := l.actor(ctx); !l.dead && ctx.Err() == nil {
		l.Gate.Post(gate.Request{Actor: by, Blocking: what, Run: func() {
			if !l.dead {
				run(by, func() { l.Gate.Wake(by, func() { close(finished) }) })
			}
		}})
	}
	return finished
}

// blockIfDead blocks a goroutine of a crashed manager until the trial is over. It returns nil at once if the
// manager is alive.
func (l *incarnation) blockIfDead() error {
	if l.ctx.Err() == nil {
		return nil
	}
	<-l.Gate.Ended()
	l.Gate.Lock()
	l.callsAfterEnd++
	persists := l.callsAfterEnd > maxCallsAfterEnd
	l.Gate.Unlock()
	if persists {
		runtime.Goexit()
	}
	return errOver
}

// endHandler ends the goroutine of an event handler whose call has failed because the incarnation is over, or ending.
// A map function cannot return an error, so some exit on one, which would end the test binary.
func (l *incarnation) endHandler(ctx context.Context) {
	a, known := ctx.Value(actorKey{}).(*gate.Actor)
	l.Gate.Lock()
	handler := known && a.Key == "" && slices.ContainsFunc(l.controllers, func(c *controller) bool { return c.group == a.Group })
	l.Gate.Unlock()
	if handler && errors.Is(cmp.Or(l.ctx.Err(), ctx.Err()), context.Canceled) {
		runtime.Goexit()
	}
}

// whenUnpaused runs a function now or, if the process is paused, when it goes on.
func (l *incarnation) whenUnpaused(run func()) {
	until := l.guest.Conn.PausedUntil()
	if l.kernel.Now() >= until {
		run()
		return
	}
	t := l.kernel.NewTimer(func() { l.whenUnpaused(run) })
	l.timers = append(l.timers, t)
	t.At(until)
}

// every runs a function each period, for as long as the incarnation lasts.
func (l *incarnation) every(period time.Duration, run func()) {
	l.timers = append(l.timers, l.kernel.Every(period, run))
}
