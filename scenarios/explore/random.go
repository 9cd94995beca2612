package explore

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

const (
	mostFaults   = 6
	mostVariants = 1000
	// timeResolution is the finest that a random time is.
	timeResolution = time.Millisecond
)

// scheduleGenerator draws one random schedule.
type scheduleGenerator struct {
	*targets
	random *rand.Rand
	faults Schedule
}

// random returns the nth of the random schedules.
func (t *targets) random(n int) Schedule {
	d := scheduleGenerator{targets: t, random: sim.Stream(t.Seed, "explore "+strconv.Itoa(n))}
	from := t.classes
	if n%2 == 1 {
		from = cmp.Or(from&t.Favoured, from)
	}
	classes := slices.AppendSeq(make([]Class, 0, bits.OnesCount64(uint64(from))), from.Each())
	d.random.Shuffle(len(classes), func(i, j int) { classes[i], classes[j] = classes[j], classes[i] })
	classes = classes[:1+d.small(len(classes))]
	d.faults = make(Schedule, 0, 1+d.random.IntN(mostFaults))
	for range cap(d.faults) {
		f := Fault{FaultSpec: d.faultSpec(pick(d.random, classes))}
		if d.random.IntN(4) > 0 || f.Class == Stale {
			f.At = d.instant()
		} else {
			f.After = d.trigger()
		}
		if f.Class == Stale { // to before something that happened
			past, _ := slices.BinarySearch(t.moments, f.At+1)
			f.By = atLeast(f.At - pick(d.random, t.moments[:past]) + timeResolution)
		}
		d.faults = append(d.faults, f)
	}
	slices.SortStableFunc(d.faults, func(a, b Fault) int { return cmp.Compare(a.At, b.At) })
	return d.faults
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// small returns a number below n, and more often a low one.
func (d *scheduleGenerator) small(n int) int { return min(d.random.IntN(n), d.random.IntN(n)) }

// instant is mostly near something that happens, since that is when a controller has work in hand.
func (d *scheduleGenerator) instant() sim.Time {
	near := pick(d.random, d.moments)
	switch choice := d.random.IntN(8); {
	case choice < 2:
		return time.Duration(d.random.Int64N(int64(d.Duration))).Truncate(timeResolution)
	case choice < 5 && len(d.faults) > 0:
		if f := pick(d.random, d.faults); f.timed() {
			near = f.At + f.For*time.Duration(d.random.IntN(2))
		}
	}
	reach := pick(d.random, []time.Duration{0, 0, 20 * time.Millisecond, time.Second, 10 * time.Second, time.Minute})
	at := near - reach/4 + time.Duration(d.random.Int64N(int64(reach+reach/4+1)))
	return max(min(at, d.Duration-1), 0).Truncate(timeResolution)
}

func (d *scheduleGenerator) trigger() spec.Trigger {
	if len(d.writes) > 0 && d.random.IntN(2) == 0 {
		return pick(d.random, d.writes).Trigger
	}
	t := pick(d.random, d.writing)
	t.Nth = 1 + d.small(12)
	return t
}

var failures = []kube.Error{kube.ErrInternal, kube.ErrTimeout, kube.ErrTooManyRequests}

func (d *scheduleGenerator) faultSpec(class Class) FaultSpec {
	declared := &classes()[class]
	b := FaultSpec{Class: class, For: pick(d.random, lengths)}
	if declared.Length == plant.NeverLasts || class.instant() && d.random.IntN(2) == 0 {
		b.For = 0
	}
	if d.Processes != nil && Of(Stall, Break, Crash, Pause, Stale).Has(class) && d.random.IntN(4) > 0 {
		b.In = pick(d.random, d.Processes)
	}
	switch class {
	case Order:
		b.Variant = 1 + d.random.IntN(mostVariants)
	case Drop, Duplicate, Reorder:
		b.Kind, b.Count = d.watch(), d.count()
	case Stall, Break:
		b.Kind = d.watch()
	case Fail:
		b.Error, b.Count = pick(d.random, failures), d.count()
		b.aimAt(pick(d.random, d.calls))
	case Slow:
		b.By, b.Count = pick(d.random, lengths[:6]), d.count()
		b.aimAt(pick(d.random, d.calls))
	case LostReply:
		b.Error, b.Count = kube.ErrTimeout, d.count()
		b.aimAt(pick(d.random, d.writing))
	default:
		if aims := d.aims[class]; aims != nil {
			b.Target = pick(d.random, aims)
		} else if declared.Draw != nil {
			b.Target = declared.Draw(d.random, d.Shape)
		}
	}
	return b
}

func (b *FaultSpec) aimAt(calls spec.Trigger) {
	b.Kind = calls.Kind
	if calls.Verbs != kube.AnyVerbs {
		b.Verbs = calls.Verbs
	}
}

// watch picks a kind that is watched, or nil for them all.
func (d *scheduleGenerator) watch() *kube.Kind {
	if i := d.random.IntN(len(d.watched) + 1); i < len(d.watched) {
		return d.watched[i]
	}
	return nil
}

func (d *scheduleGenerator) count() int { return pick(d.random, []int{1, 1, 2, 3, 0}) }
