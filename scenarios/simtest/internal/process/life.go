package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	ctrl "sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// errOver is what a call gets once its trial has ended.
var errOver = errors.New("the trial is over")

// ErrGoexit is said of a function of the test's that has ended its goroutine, as a test's Fatal does.
var ErrGoexit = errors.New("never returned: return an error from it, and do not call Fatal")

var errSetupGoexit = fmt.Errorf("its Setup %w", ErrGoexit)

// mostAfterwards is how many such calls a life may make. A loop that retries for ever is then ended.
const mostAfterwards = 1000

// life is one manager, from its start to a crash. The gate's lock guards it.
type life struct {
	*Process
	guest    *manager.Guest
	kernel   *sim.Kernel
	recorder *record.Recorder
	ctx      context.Context
	cancel   func()

	dead bool
	// exit is why it ended of itself, if it did.
	exit        error
	runnables   int
	controllers []*controller
	afterwards  int
	couriers    couriers
	timers      []*sim.Timer
	// notes is the context of what is recorded without a call.
	notes *client.Context
}

func newLife(p *Process, guest *manager.Guest) *life {
	l := &life{Process: p, guest: guest, kernel: p.Server.Kernel, recorder: p.Server.Recorder, notes: guest.Conn.NewContext(nil)}
	l.couriers.conn = guest.Conn
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l
}

func (l *life) run() {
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

func (l *life) serve() error {
	mgr, err := l.newManager()
	if err != nil {
		return err
	}
	if err := l.Setup(mgr); err != nil {
		return err
	}
	return l.start(mgr)
}

// start runs a manager until the life is over. Its context ends only once it has got through
// starting: if that comes sooner, it spins until its caches are ready, and time stands still.
func (l *life) start(mgr ctrl.Manager) error {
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

func (l *life) die() {
	l.dead = true
	l.couriers.kill()
	for _, t := range l.timers {
		t.Stop()
	}
	l.Gate.Wake(gate.Actor{}, l.cancel)
}

// catch, when deferred, ends the trial on a panic.
func (l *life) catch(in string) {
	if r := recover(); r != nil {
		l.halt(Recovered(in, r))
	}
}

// catchLocked is the same, for code that runs under the lock.
func (l *life) catchLocked(in string) {
	if r := recover(); r != nil {
		l.kernel.Halt(Recovered(in, r))
	}
}

func (l *life) halt(err error) { l.post(gate.Actor{}, func() { l.kernel.Halt(err) }) }

type actorKey struct{}

func withActor(ctx context.Context, a *gate.Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, a)
}

// actor returns whose a context is. Code that passes context.TODO is most likely whoever was woken last.
// The caller holds the lock.
func (l *life) actor(ctx context.Context) gate.Actor {
	if a, ok := ctx.Value(actorKey{}).(*gate.Actor); ok {
		return *a
	}
	a := l.Gate.Turn.Actor
	a.Group = max(a.Group, 0)
	return a
}

// post has the kernel do something, and does not wait for that.
func (l *life) post(by gate.Actor, run func()) {
	l.Gate.Lock()
	defer l.Gate.Unlock()
	l.postLocked(by, run)
}

func (l *life) postLocked(by gate.Actor, run func()) {
	l.Gate.Post(gate.Request{Actor: by, Run: func() {
		if !l.dead {
			run()
		}
	}})
}

// await has the kernel do something, and blocks until that calls done or the context ends.
func (l *life) await(ctx context.Context, what string, run func(by gate.Actor, done func())) error {
	select {
	case <-l.ask(ctx, what, run):
		return nil
	case <-ctx.Done():
	case <-l.Gate.Ended():
	}
	return cmp.Or(l.freeze(), ctx.Err())
}

// ask is await without the wait. It returns a channel that done closes.
func (l *life) ask(ctx context.Context, what string, run func(by gate.Actor, done func())) <-chan struct{} {
	finished := make(chan struct{})
	l.Gate.Lock()
	defer l.Gate.Unlock()
	if by := l.actor(ctx); !l.dead && ctx.Err() == nil {
		l.Gate.Post(gate.Request{Actor: by, Waits: what, Run: func() {
			if !l.dead {
				run(by, func() { l.Gate.Wake(by, func() { close(finished) }) })
			}
		}})
	}
	return finished
}

// freeze holds a dead life's goroutine until the trial is over. It returns nil for one that is alive.
func (l *life) freeze() error {
	if l.ctx.Err() == nil {
		return nil
	}
	<-l.Gate.Ended()
	l.Gate.Lock()
	l.afterwards++
	persists := l.afterwards > mostAfterwards
	l.Gate.Unlock()
	if persists {
		runtime.Goexit()
	}
	return errOver
}

// dismiss ends the goroutine of an event handler whose call has failed because the life is over, or ending.
// A map function cannot return an error, so some exit on one, which would end the test binary.
func (l *life) dismiss(ctx context.Context) {
	a, known := ctx.Value(actorKey{}).(*gate.Actor)
	l.Gate.Lock()
	handler := known && a.Key == "" && slices.ContainsFunc(l.controllers, func(c *controller) bool { return c.group == a.Group })
	l.Gate.Unlock()
	if handler && errors.Is(cmp.Or(l.ctx.Err(), ctx.Err()), context.Canceled) {
		runtime.Goexit()
	}
}

// thawed runs a function now or, if the process is paused, when it goes on.
func (l *life) thawed(run func()) {
	until := l.guest.Conn.PausedUntil()
	if l.kernel.Now() >= until {
		run()
		return
	}
	t := l.kernel.NewTimer(func() { l.thawed(run) })
	l.timers = append(l.timers, t)
	t.At(until)
}

// every runs a function each period, for as long as the life lasts.
func (l *life) every(period time.Duration, run func()) {
	l.timers = append(l.timers, l.kernel.Every(period, run))
}
