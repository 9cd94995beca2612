package record

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// Nothing changes between two instants. So after each instant, the ledger asks the
// Holder of each open finding what it waits for. No part has to report when a wait
// begins or ends.
const (
	// Up to fewOpen open findings are each sampled at every instant. More findings are
	// sampled less often, for the same total cost, but at least once per 1/sampleShare
	// of the time for which that many have been open.
	fewOpen     = 16
	sampleShare = 100
	// After exactSamples samples in a lane, a finding is sampled once per
	// 1/sampleShare of its age, or of minAge if that is longer.
	exactSamples = 2_000
	minAge       = Time(5 * time.Second)
	// maxWaits is how many one finding may have. Past that, the shortest are merged into their neighbours.
	maxWaits = 200
)

type sampler struct {
	sampling, watching bool
	// skipped counts the instants since the last sample. crowded is the time since
	// which more than fewOpen findings have been open.
	skipped          int
	asked            int
	sampled, crowded sim.Time
}

type heldSince struct {
	Hold
	from Time
}

// watchClock has the kernel call the ledger only while some finding is open.
func (l *Ledger) watchClock() {
	if watch := l.sampling && len(l.open) > 0; watch != l.watching {
		l.watching = watch
		if watch {
			l.kernel.BeforeAdvance(l.sample)
		} else {
			l.kernel.BeforeAdvance(nil)
		}
	}
}

func (l *Ledger) sample(next sim.Time) {
	now := l.kernel.Now()
	if len(l.open) <= fewOpen {
		l.crowded = now
	}
	l.skipped++
	if l.skipped*fewOpen < len(l.open) && (next-l.sampled)*sampleShare < now-l.crowded {
		return
	}
	l.skipped, l.sampled = 0, now
	for _, e := range l.open {
		due := l.asked < exactSamples || e.holds == nil || (Time(next)-e.asked)*sampleShare >= max(Time(now)-e.From, minAge)
		if e.Holder != nil && due {
			l.asked, e.asked = l.asked+1, Time(now)
			e.hold(e.Holder(), Time(now))
		}
	}
}

// HeldBy records one hold for the whole of a finding that is opened after the
// fact.
func (e *Episode) HeldBy(h Hold) {
	if e.ledger.sampling {
		e.hold(h, e.From)
	}
}

func (e *Episode) hold(h Hold, now Time) {
	n := len(e.holds)
	switch {
	case n == 0:
		e.holds = append(e.holds, heldSince{h, e.From})
	case e.holds[n-1].Code == h.Code && e.holds[n-1].Holder == h.Holder:
		// Keep the latest text, which covers the whole wait, and the first cause.
		last := &e.holds[n-1]
		if last.Cause != 0 {
			h.Cause = last.Cause
		}
		if !h.KeepFirst {
			last.Hold = h
		}
	default:
		e.holds = append(e.holds, heldSince{h, now})
	}
	if len(e.holds) > maxWaits {
		e.mergeShortest()
	}
}

// mergeShortest merges the shorter half of the holds into the holds before them.
func (e *Episode) mergeShortest() {
	lengths := make([]Time, len(e.holds)-1)
	for i := range lengths {
		lengths[i] = e.holds[i+1].from - e.holds[i].from
	}
	median := slices.Sorted(slices.Values(lengths))[len(lengths)/2]
	kept := e.holds[:1]
	for i := 1; i < len(e.holds); i++ {
		h, last := e.holds[i], &kept[len(kept)-1]
		short := i < len(lengths) && (lengths[i] < median || lengths[i] == median && i%4 >= 2)
		if !short && (h.Code != last.Code || h.Holder != last.Holder) {
			kept = append(kept, h)
		}
	}
	e.holds = kept
}

// waits converts the holds of a finished finding to waits.
func (e *Episode) waits(end Time) (waits []Wait) {
	end = e.Until(end)
	for i, h := range e.holds {
		to := end
		if i+1 < len(e.holds) {
			to = min(e.holds[i+1].from, end)
		}
		if to > h.from {
			waits = append(waits, Wait{
				From: h.from, To: to, Code: h.Code, Holder: h.Holder, What: h.Say(e.ledger.Clock),
				Trouble: h.Trouble, Routine: h.Routine, Obvious: h.Obvious, Cause: h.Cause, Option: h.Option,
			})
		}
	}
	if waits == nil && end > e.From && e.ledger.sampling {
		return []Wait{{From: e.From, To: end, What: Unexplained}}
	}
	return waits
}
