package gate

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Actor is who makes a request: the reconcile of a key, or other code that a group runs.
type Actor struct {
	// Group numbers a manager's runnables. The test's own steps have numbers below zero.
	Group     int
	Key       string
	Reconcile record.ID
}

// Turn is why the goroutines that now run were woken. It is zero if the clock woke them.
type Turn struct {
	Actor  Actor
	Cause  sim.Cause
	Reason record.Reason
}

// Request is something for the kernel to do.
type Request struct {
	Actor
	// Blocking is set if the goroutine waits for the request, and names it. Such a request is admitted after the same
	// actor's non-blocking ones, and the name orders the blocking requests that an actor makes concurrently.
	Blocking string
	Run      func()
	// Note marks a request that only adds to the recording. It takes no part in a shuffle, so that recording a
	// trial does not change its order.
	Note bool

	cause sim.Cause
}

// Gate is a [sim.Outside]. Its lock guards the whole world. The kernel holds the lock except while it waits, and
// any other goroutine takes it to read the world or to post a request.
type Gate struct {
	sync.Mutex
	Turn Turn
	// InCall is set while a function that was given to [Gate.Call] runs. The kernel then admits no request.
	InCall bool

	kernel   *sim.Kernel
	start    time.Time
	progress *atomic.Int64
	pending  []Request
	posted   chan struct{}
	alarm    *time.Timer
	wakes    sim.FIFO[wake]
	ended    chan struct{}
}

type wake struct {
	turn Turn
	do   func()
}

// stepRank puts the test's steps after the timeline's entries, and before all else at their instant.
const stepRank = 1 << 24

// Open returns a gate that is locked, for the goroutine that runs the kernel.
func (b *Bubble) Open(k *sim.Kernel) *Gate {
	g := &Gate{kernel: k, start: time.Now(), progress: &b.progress, posted: make(chan struct{}, 1), alarm: time.NewTimer(time.Hour), ended: make(chan struct{})}
	g.Lock()
	return g
}

// Close ends the trial, and releases the lock permanently.
func (g *Gate) Close() {
	g.alarm.Stop()
	close(g.ended)
	g.Unlock()
}

// Ended is closed by [Gate.Close].
func (g *Gate) Ended() <-chan struct{} { return g.ended }

// Post queues a request. The caller holds the lock.
func (g *Gate) Post(r Request) {
	r.cause = g.Turn.Cause
	g.pending = append(g.pending, r)
	if len(g.pending) == 1 {
		select {
		case g.posted <- struct{}{}:
		default:
		}
	}
}

// Wake queues a function that unblocks goroutines. It runs once the kernel's current event is over.
func (g *Gate) Wake(by Actor, do func()) {
	g.wakes.Push(wake{Turn{Actor: by, Cause: g.kernel.Cause()}, do})
}

// Call runs a function on a goroutine of its own, in the middle of a kernel event. It reports false if the function
// blocks before it returns.
func (g *Gate) Call(run func()) bool {
	var returned atomic.Bool
	g.InCall = true
	g.Unlock()
	go func() {
		defer returned.Store(true)
		run()
	}()
	synctest.Wait()
	g.Lock()
	g.InCall = false
	return returned.Load()
}

// Await implements [sim.Outside].
func (g *Gate) Await(until sim.Time) (sim.Time, bool) {
	g.progress.Add(1)
	for g.wakes.Len() > 0 {
		w := g.wakes.Pop()
		g.Turn = w.turn
		w.do()
		g.Unlock()
		synctest.Wait()
		g.Lock()
	}
	now := g.kernel.Now()
	if len(g.pending) == 0 && now < until {
		g.Turn = Turn{}
		g.alarm.Reset(until - now)
	}
	for len(g.pending) == 0 && now < until {
		select {
		case <-g.posted: // for requests that have been admitted since
		default:
		}
		g.Unlock()
		select {
		case <-g.alarm.C:
		case <-g.posted:
		}
		synctest.Wait()
		g.Lock()
		now = time.Since(g.start)
	}
	return now, len(g.pending) > 0
}

// Admit implements [sim.Outside].
func (g *Gate) Admit() {
	slices.SortStableFunc(g.pending, func(a, b Request) int {
		return cmp.Or(a.Group-b.Group, strings.Compare(a.Key, b.Key), strings.Compare(a.Blocking, b.Blocking))
	})
	var racing []Request
	for i, r := range g.pending {
		g.kernel.SetCause(r.cause)
		switch {
		case r.Group < 0:
			g.kernel.NewTimer(r.Run).First(g.kernel.Now(), stepRank+i)
		case g.kernel.Shuffling() && r.Actor != Actor{} && !r.Note:
			racing = append(racing, r)
		default:
			g.kernel.After(0, r.Run)
		}
	}
	g.race(racing)
	clear(g.pending)
	g.pending = g.pending[:0]
}

// race admits sorted requests in a shuffled order. Those that one goroutine made in a row keep their own order.
func (g *Gate) race(requests []Request) {
	for len(requests) > 0 {
		n := 1
		for n < len(requests) && requests[n-1].Blocking == "" && requests[n].Group == requests[0].Group && requests[n].Key == requests[0].Key {
			n++
		}
		inARow := requests[:n]
		requests = requests[n:]
		g.kernel.NewTimer(func() {
			for _, r := range inARow {
				g.kernel.SetCause(r.cause)
				g.kernel.After(0, r.Run)
			}
		}).Racing().After(0)
	}
}
