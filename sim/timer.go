package sim

import "time"

// firstOrdinary is the order of the first ordinary timer. Orders below it are
// the ranks of [Timer.First].
const firstOrdinary = 1 << 32

// pastOrdinary is an order that no ordinary timer reaches.
const pastOrdinary = 1 << 63

// Timer calls a function at an instant. It can be set again and again without
// allocating, and is pending at most once.
type Timer struct {
	kernel *Kernel
	fire   func()
	at     Time
	order  uint64 // zero unless pending
	cause  Cause
	racing bool
}

// NewTimer returns a timer that is not yet set.
func (k *Kernel) NewTimer(fire func()) *Timer { return &Timer{kernel: k, fire: fire} }

// After returns a new timer that fires once, d from now.
func (k *Kernel) After(d time.Duration, fire func()) *Timer {
	t := k.NewTimer(fire)
	t.After(d)
	return t
}

// Every returns a timer that fires each period, starting one period from now. Each
// tick runs with a zero [Cause].
func (k *Kernel) Every(period time.Duration, fire func()) *Timer {
	t := k.NewTimer(nil)
	t.fire = func() {
		k.cause = 0
		t.After(period)
		fire()
	}
	t.After(period)
	return t
}

// After sets the timer for d from now, replacing any earlier setting.
func (t *Timer) After(d time.Duration) { t.At(t.kernel.Later(d)) }

// At sets the timer for an instant, or for now if that has passed.
func (t *Timer) At(at Time) {
	k := t.kernel
	k.order++
	if t.racing && max(at, k.now) < k.shuffle.until {
		t.set(at, k.shuffle.order(k.order))
	} else {
		t.set(at, k.order)
	}
}

// First is like At, but the timer fires before every ordinary timer of its
// instant, and before First timers with a higher rank. It uses no sequence number,
// so setting it does not change the order of ordinary timers.
func (t *Timer) First(at Time, rank int) { t.set(at, uint64(rank)+1) }

// Last is like First, but the timer fires after every ordinary timer of its
// instant, even those that are set later. It therefore sees the final state of
// that instant.
func (t *Timer) Last(at Time, rank int) { t.set(at, pastOrdinary+uint64(rank)) }

func (t *Timer) set(at Time, order uint64) {
	t.Stop()
	if at == Never {
		return
	}
	k := t.kernel
	t.at, t.order, t.cause = max(at, k.now), order, k.cause
	if s := (slot{t.at, order, t}); k.timerHeap.vacant {
		k.timerHeap.vacant = false
		k.timerHeap.siftDown(0, s)
	} else {
		k.timerHeap.push(s)
	}
}

// Stop cancels the timer if it is pending.
func (t *Timer) Stop() {
	if t.order != 0 {
		t.order = 0
		t.kernel.timerHeap.cancelled()
	}
}

// Due returns when the timer will fire, or Never.
func (t *Timer) Due() Time {
	if t.order == 0 {
		return Never
	}
	return t.at
}
