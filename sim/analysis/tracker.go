package analysis

import (
	"cmp"
	"time"
)

// Tracker follows one signal. The zero value starts at time zero with the
// value zero.
type Tracker struct {
	from, at     time.Duration
	start        float64
	value, slope float64 // at time at; slope is per second
	peak, trough float64
	area         float64
	direction    int // the sign of the last movement
	reversals    int

	// The setpoint that a run ends with is not known while it runs, so the
	// tracker notes when and for how long each value was held, and Step works
	// the rest out afterwards.
	levels []level
	index  map[float64]int // of all but the first few levels
}

// unindexed is the number of levels that are searched linearly. Most signals have
// no more.
const unindexed = 8

type level struct {
	value             float64
	first, last, held time.Duration // first reached, last left, and in all
}

// Restart forgets everything before at, except the value that the signal has.
func (t *Tracker) Restart(at time.Duration) {
	v := t.valueAt(at)
	clear(t.index)
	*t = Tracker{from: at, at: at, start: v, value: v, slope: t.slope, peak: v, trough: v, levels: t.levels[:0], index: t.index}
}

// Set makes the signal step to v and stay there.
func (t *Tracker) Set(at time.Duration, v float64) {
	t.hold(at)
	t.Ramp(at, v, 0)
}

// Ramp makes the signal step to v and then move by slope each second. [Step]
// is only for signals that never ramp.
func (t *Tracker) Ramp(at time.Duration, v, slope float64) {
	reached := t.valueAt(at)
	t.area += float64((t.value + reached) / 2 * (at - t.at).Seconds())
	t.move(reached)
	t.move(v)
	t.at, t.slope = at, slope
}

// Bend is like Ramp, for a signal that has reached v along its last slope. Any
// difference from the computed value is rounding error, and does not count as a
// step.
func (t *Tracker) Bend(at time.Duration, v, slope float64) {
	t.area += float64((t.value + v) / 2 * (at - t.at).Seconds())
	if t.slope != 0 {
		t.move(v)
	}
	t.at, t.value, t.slope = at, v, slope
}

// The conversion keeps a processor from fusing the multiplication and the
// addition, which would change the last digit from one machine to another.
func (t *Tracker) valueAt(at time.Duration) float64 {
	return t.value + float64(t.slope*(at-t.at).Seconds())
}

func (t *Tracker) move(to float64) {
	if direction := cmp.Compare(to, t.value); direction != 0 {
		if direction == -t.direction {
			t.reversals++
		}
		t.direction = direction
	}
	t.value, t.peak, t.trough = to, max(t.peak, to), min(t.trough, to)
}

// hold notes that the present value lasted until at.
func (t *Tracker) hold(until time.Duration) {
	l := t.level()
	l.last = until
	l.held += until - t.at
}

// level returns the level of the current value, and adds it if it is new.
func (t *Tracker) level() *level {
	for i := range min(len(t.levels), unindexed) {
		if t.levels[i].value == t.value {
			return &t.levels[i]
		}
	}
	i, ok := t.index[t.value]
	if !ok {
		i, t.levels = len(t.levels), append(t.levels, level{value: t.value, first: t.at})
		if i >= unindexed {
			if t.index == nil {
				t.index = map[float64]int{}
			}
			t.index[t.value] = i
		}
	}
	return &t.levels[i]
}

// Summary holds the statistics that apply to any signal.
type Summary struct {
	Final, Peak, Trough float64
	// Mean is weighted by time.
	Mean float64
	// Reversals counts the turns from rising to falling and back.
	Reversals int
}

// Finish ends the signal at a time and sums it up.
func (t *Tracker) Finish(end time.Duration) Summary {
	t.hold(end)
	t.Ramp(end, t.valueAt(end), 0)
	s := Summary{Final: t.value, Peak: t.peak, Trough: t.trough, Mean: t.value, Reversals: t.reversals}
	if end > t.from && t.peak > t.trough {
		s.Mean = t.area / (end - t.from).Seconds()
	}
	return s
}
