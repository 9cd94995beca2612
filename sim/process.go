package sim

import (
	"iter"
	"runtime"
	"slices"
	"time"
)

// Process is a coroutine that sleeps in virtual time.
type Process struct {
	kernel    *Kernel
	wakeTimer *Timer
	yield     func(struct{}) bool
	stop      func()
	dead      bool
}

// killed unwinds the stack of a process that has been killed.
type killed struct{}

// Go starts body as a process, after the events already due at this instant.
func (k *Kernel) Go(body func(*Process)) *Process {
	p := &Process{kernel: k}
	resume, stop := iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			p.markDead()
			if r := recover(); r != nil && r != (killed{}) {
				panic(r)
			}
		}()
		p.yield = yield
		growStack()
		body(p)
	})
	p.stop = stop
	p.wakeTimer = k.After(0, func() { resume() })
	k.processes = append(k.processes, p)
	return p
}

// growStack makes room for a reconcile while the stack is all but empty. Left to itself it
// doubles several times in mid-call, moving every frame, which is a tenth of a short run.
//
//go:noinline
func growStack() {
	var room [12 << 10]byte
	runtime.KeepAlive(&room)
}

// Sleep suspends the process for d. Every event that is due by then fires first.
func (p *Process) Sleep(d time.Duration) {
	k := p.kernel
	if p.dead {
		panic(killed{})
	}
	at := k.Later(d)
	if at <= k.until && at < k.timerHeap.next() && k.halted == nil {
		// No other event can fire first, so skip the two coroutine switches.
		k.advance(at)
		return
	}
	p.wakeTimer.At(at)
	p.Park()
}

// Park suspends the process until someone calls Wake.
func (p *Process) Park() {
	if p.dead {
		panic(killed{})
	}
	resumed := p.yield(struct{}{})
	if !resumed {
		panic(killed{})
	}
}

// Wake resumes a parked process, after the events already due at this instant.
func (p *Process) Wake() {
	if !p.dead {
		p.wakeTimer.After(0)
	}
}

// Alive reports whether the process has neither returned nor been killed.
func (p *Process) Alive() bool { return !p.dead }

// Kill ends the process at the point where it sleeps. Its deferred functions run,
// but stop at their first Sleep or Park, so their API calls never reach the
// server. A process cannot kill itself.
func (p *Process) Kill() {
	p.markDead()
	p.stop()
}

func (p *Process) markDead() {
	if p.dead {
		return
	}
	p.dead = true
	p.wakeTimer.Stop()
	i := slices.Index(p.kernel.processes, p)
	p.kernel.processes = slices.Delete(p.kernel.processes, i, i+1)
}
