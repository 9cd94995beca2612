package workqueue

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// Backoff is how long a key waits after a failure: Base after the first, twice
// as long after each further one, and never more than Max. It has no jitter.
type Backoff struct {
	Base, Max time.Duration
	// Fast, if not zero, selects the fast/slow limiter. It waits Base after each of
	// the first Fast failures, and Max after later failures.
	Fast int
}

// LongestBackoff is the maximum delay of client-go's default limiter, in the
// syntax of a scenario file.
const LongestBackoff = "1000s"

// Type declares a Backoff as an option.
func (b *Backoff) Type() decl.Type { return b.TypeUpTo(LongestBackoff) }

// TypeUpTo is like Type, with another default for Max.
func (b *Backoff) TypeUpTo(longest string) decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("base", decl.Period(&b.Base), "5ms", "The wait after the first failure."),
			decl.Option("max", decl.Period(&b.Max), longest, "The longest wait."),
			decl.Option("fast", decl.Count(&b.Fast, 1, 1_000_000).OrWord("off", func() { b.Fast = 0 }), "off", "Selects the fast/slow limiter, which does not double: it waits base after each of this many failures, and max after any more."),
		}
	}).Checked(func() *decl.Problem {
		if b.Base > b.Max {
			return &decl.Problem{Key: "base", What: "the backoff's base is above its max", Hint: "lower base, or raise max"}
		}
		return nil
	})
}

// Limiter says when a failed key may be tried again. Only retries are limited:
// an event queues its key at once, however often that key has failed.
type Limiter[K comparable] struct {
	backoff  Backoff
	failures map[K]int
	bucket   *rate.Limiter
}

// NewLimiter returns the limiter of the priority queue: the backoff alone.
func NewLimiter[K comparable](b Backoff) *Limiter[K] {
	return &Limiter[K]{backoff: b, failures: map[K]int{}}
}

// NewClassicLimiter returns the limiter of the classic queue. A key waits for its
// backoff or for a token, whichever takes longer. All keys share one token bucket,
// with a rate of 10 per second and a burst of 100.
func NewClassicLimiter[K comparable](b Backoff) *Limiter[K] {
	l := NewLimiter[K](b)
	l.bucket = rate.NewLimiter(10, 100)
	return l
}

// When counts a failure of a key, and returns how long it must wait.
func (l *Limiter[K]) When(key K, now sim.Time) time.Duration {
	wait := l.backoff.Max
	switch before := l.failures[key]; {
	case before < l.backoff.Fast:
		wait = l.backoff.Base
	case l.backoff.Fast == 0 && l.backoff.Base <= wait>>before:
		wait = l.backoff.Base << before
	}
	l.failures[key]++
	if l.bucket != nil {
		t := time.Unix(0, int64(now))
		wait = max(wait, l.bucket.ReserveN(t, 1).DelayFrom(t))
	}
	return wait
}

// Forget zeroes a key's count of failures. It cancels no timer.
func (l *Limiter[K]) Forget(key K) { delete(l.failures, key) }
