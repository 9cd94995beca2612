package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// keptFindings is how many of each code a lane keeps.
const keptFindings = 20

// Ledger collects a lane's findings while it runs, in bounded memory. It works with recording
// off, and then keeps no waits. Every method may be called on nil, which collects nothing.
type Ledger struct {
	Clock   Clock
	kernel  *sim.Kernel
	open    []*Episode
	tallies []*tally
	sampler
}

// tally is the findings of one code.
type tally struct {
	code        string
	count, open int
	total       float64
	kept        []*Episode
}

// Episode is a finding that is still being recorded. The part that opened it may
// change its fields until it is closed.
type Episode struct {
	Finding
	// IfOpen is the severity to use if the run ends while the finding is open and past
	// its normal time.
	IfOpen Severity
	// Holder, if not nil, is called as time passes to learn what the finding waits
	// for.
	Holder func() Hold
	// Describe, unless nil, fills in the wording. It is called at the end of the run,
	// for the findings that are kept.
	Describe func(*Finding)

	ledger *Ledger
	place  int // its index in the ledger's open list, or -1
	holds  []heldSince
	asked  Time
}

// NewLedger returns the ledger of a lane, whose recorder may be nil.
func NewLedger(k *sim.Kernel, r *Recorder, clock Clock) *Ledger {
	l := &Ledger{Clock: clock, kernel: k}
	if r != nil && r.detail >= Brief {
		r.pins = l.pins
		l.sampling = true
	}
	return l
}

// Sampling reports whether waits are being kept, so that parts must be ready to say what holds things up.
func (l *Ledger) Sampling() bool { return l != nil && l.sampling }

// Open begins a finding now. Its opening event is the kernel's cause. If the part gives it no
// unit, its size is its length.
func (l *Ledger) Open(f Finding) *Episode {
	if l == nil {
		return nil
	}
	f.From, f.To, f.Opened, f.Severity = Time(l.kernel.Now()), Never, l.kernel.Cause(), cmp.Or(f.Severity, Info)
	e := &Episode{Finding: f, IfOpen: f.Severity, ledger: l, place: len(l.open)}
	l.open = append(l.open, e)
	l.watchClock()
	return e
}

// Add records a finding that has no duration. The given event is its Mistake.
func (l *Ledger) Add(f Finding, mistake ID, describe func(*Finding)) *Episode {
	e := l.Open(f)
	if e != nil {
		e.Opened, e.Mistake, e.Describe = mistake, mistake, describe
		e.CloseAt(e.From, 0)
	}
	return e
}

// Close ends the finding now, with the kernel's cause as its closing event. A
// finding with no duration, mistake or unit is discarded. It may be called on nil.
func (e *Episode) Close() {
	switch {
	case e == nil:
	case e.From == Time(e.ledger.kernel.Now()) && e.Mistake == 0 && e.Unit == "":
		e.Discard()
	default:
		e.CloseAt(Time(e.ledger.kernel.Now()), e.ledger.kernel.Cause())
	}
}

// CloseAt ends the finding at a time that may be in the past. With Never, it is
// recorded as lasting to the end of the run.
func (e *Episode) CloseAt(to Time, closed ID) {
	e.Discard()
	e.To, e.Closed = to, closed
	if e.Unit == "" {
		e.Size, e.Unit = (e.Until(Time(e.ledger.kernel.Now())) - e.From).Seconds(), decl.Seconds
	}
	e.ledger.keep(e)
}

// Discard forgets a finding that is open. It may be called on nil.
func (e *Episode) Discard() {
	if e == nil || e.place < 0 {
		return
	}
	l := e.ledger
	last := l.open[len(l.open)-1]
	l.open[e.place], last.place = last, e.place
	l.open, e.place = l.open[:len(l.open)-1], -1
	l.watchClock()
}

// Allow extends an open finding's normal time to last for normal from now, because
// more work was requested.
func (e *Episode) Allow(normal Time) {
	if e != nil {
		e.Normal = max(e.Normal, Time(e.ledger.kernel.Now())-e.From+normal)
	}
}

// Grow adds to the size of a finding that took no time, as more of the same has happened. It may be called on nil.
func (e *Episode) Grow(by float64) {
	if e == nil {
		return
	}
	e.Size += by
	t := e.ledger.tallies[slices.IndexFunc(e.ledger.tallies, func(t *tally) bool { return t.code == e.Code })]
	t.total += by
	t.kept = slices.DeleteFunc(t.kept, func(other *Episode) bool { return other == e })
	t.rank(e)
}

func (l *Ledger) keep(e *Episode) {
	i := slices.IndexFunc(l.tallies, func(t *tally) bool { return t.code == e.Code })
	if i < 0 {
		i, l.tallies = len(l.tallies), append(l.tallies, &tally{code: e.Code})
	}
	t := l.tallies[i]
	t.count, t.total = t.count+1, t.total+e.Size
	if e.Open() {
		t.open++
	}
	t.rank(e)
}

func (t *tally) rank(e *Episode) {
	at := slices.IndexFunc(t.kept, e.outranks)
	if at < 0 {
		at = len(t.kept)
	}
	t.kept = slices.Insert(t.kept, at, e)
	t.kept = slices.Delete(t.kept, min(len(t.kept), keptFindings), len(t.kept))
}

// outranks orders the findings of one code. If two are equal, the earlier stays
// ahead.
func (e *Episode) outranks(other *Episode) bool {
	if e.Severity != other.Severity {
		return e.Severity == Failing || other.Severity == Info
	}
	if e.Open() != other.Open() {
		return e.Open()
	}
	return e.Size > other.Size
}

// Finish gives a lane its findings, in order of time. The lane must have its end and its violations,
// and has a finding for each violation afterwards.
func (l *Ledger) Finish(lane *Lane) {
	if l == nil {
		return
	}
	for _, e := range slices.Clone(l.open) {
		if l.sampling && e.Holder != nil {
			e.hold(e.Holder(), lane.End) // so that the last wait counts all that happened in it
		}
		if lane.Stopped == "" && lane.End-e.From > e.Normal {
			e.Severity = e.IfOpen
		}
		e.CloseAt(Never, 0)
	}
	for _, t := range l.tallies {
		for _, e := range t.kept {
			f := e.Finding
			f.CountOpen = t.open
			f.Causes = slices.DeleteFunc(slices.Clone(f.Causes), func(id ID) bool { return id == 0 })
			f.Count, f.Total, f.Size, f.Waits = t.count, Tidy(t.total), Tidy(f.Size), e.waits(lane.End)
			if e.Describe != nil {
				e.Describe(&f)
			}
			f.Suspects = slices.DeleteFunc(slices.Clone(f.Suspects), func(o Option) bool { return o.Path == "" })
			lane.Findings = append(lane.Findings, f)
		}
	}
	lane.AddViolations(l.Clock)
}

// AddViolations makes the findings that account for a violation fail the lane, and adds one for
// each violation that none accounts for, and for a lane that was stopped.
func (l *Lane) AddViolations(clock Clock) {
	var accounted []string
	for i := range l.Findings {
		f := &l.Findings[i]
		f.Breaks = slices.DeleteFunc(slices.Clone(f.Breaks), func(invariant string) bool {
			v := l.Violation(invariant)
			over := v != nil && !f.Open() && f.From != f.To && (v.At > f.To || v.At == l.End)
			return v == nil || over
		})
		if len(f.Breaks) > 0 {
			f.Severity, accounted = Failing, append(accounted, f.Breaks...)
		}
	}
	for _, v := range l.Violations {
		if !slices.Contains(accounted, v.Invariant) {
			l.Findings = append(l.Findings, v.Finding(clock))
		}
	}
	if l.Stopped != "" {
		l.Findings = append(l.Findings, Finding{
			Code: string(Halt), Severity: Failing, Harm: Halt, From: l.End, To: l.End, Count: 1,
			Name: "stop", Detail: "stopped at " + clock.When(l.End), Because: "it " + l.Stopped,
		})
	}
	slices.SortStableFunc(l.Findings, func(a, b Finding) int { return cmp.Compare(a.From, b.From) })
}

// Finding returns a generic finding for a violation.
func (v *Violation) Finding(clock Clock) Finding {
	name := QuoteInvariant(v.Invariant)
	return Finding{
		Code: v.Invariant, Severity: Failing, Harm: Hazard, Breaks: []string{v.Invariant}, From: v.At, To: v.At, Count: 1, Opened: v.Event, Mistake: v.Event,
		Name: "violation of " + name, Detail: fmt.Sprintf("broke %s at %s", name, clock.When(v.At)), Because: v.Detail,
	}
}

// pins returns the events that the findings so far refer to.
func (l *Ledger) pins() (ends, causes []ID) {
	const largest = 3
	episodes := slices.Clone(l.open[:min(len(l.open), keptFindings)])
	for _, t := range l.tallies {
		episodes = append(episodes, t.kept[:min(len(t.kept), largest)]...)
	}
	for _, e := range episodes {
		ends, causes = append(ends, e.Opened, e.Closed, e.Mistake), append(causes, e.Causes...)
		for i := range e.holds {
			causes = append(causes, e.holds[i].Cause)
		}
	}
	return ends, causes
}
