package sim

import (
	"math/rand/v2"
	"strconv"
)

// firstShuffled is the lowest order of a racing timer that is set during a shuffle. Such a timer fires after the
// ordinary timers of its instant, and before those that are set with [Timer.Last].
const firstShuffled = 1 << 62

// shuffle is a time during which the racing timers of an instant fire in a random order.
type shuffle struct {
	until  Time
	random *rand.Rand
	salt   uint64
	hits   *int
}

// Shuffle makes racing timers fire in another order until a time. The order depends only on the seed and the
// variant, so a shorter shuffle makes the same choices for as long as it lasts. Each choice raises hits.
func (k *Kernel) Shuffle(until Time, variant int, hits *int) {
	random := k.Stream("shuffle " + strconv.Itoa(variant))
	k.shuffle = shuffle{until: max(until, k.shuffle.until), random: random, salt: random.Uint64(), hits: hits}
}

// Shuffling reports whether a shuffle is in force.
func (k *Kernel) Shuffling() bool { return k.now < k.shuffle.until }

// Shuffled returns a stream for putting something else in a random order, and counts that as a choice. The stream
// depends only on the shuffle and the instant, so it does not matter which of two goroutines asks first.
func (k *Kernel) Shuffled() *rand.Rand {
	*k.shuffle.hits++
	return rand.New(rand.NewPCG(k.shuffle.salt, splitMix64(uint64(k.now))))
}

// Racing marks a timer as one whose real counterpart has no fixed place among the others of its instant, such as
// the wake-up of a goroutine. It returns the timer.
func (t *Timer) Racing() *Timer {
	t.racing = true
	return t
}

// Racing marks the process's wake-ups as [Timer.Racing] does.
func (p *Process) Racing() { p.wakeTimer.Racing() }

// order returns a random order. It ends in a sequence number, so that no two timers have the same.
func (s *shuffle) order(sequence uint64) uint64 {
	return firstShuffled | uint64(s.random.Uint32N(1<<30))<<32 | uint64(uint32(sequence))
}
