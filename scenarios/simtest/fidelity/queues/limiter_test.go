//go:build fidelity

package queues

import (
	"math"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/util/workqueue"

	model "github.com/loopsim/loopsim/sim/kube/workqueue"
)

type limiters func(*rand.Rand) (*model.Limiter[int], workqueue.TypedRateLimiter[int])

// anyBackoff draws a base of 1 µs to 17 minutes, and a max of up to a million times that.
func anyBackoff(random *rand.Rand) model.Backoff {
	base := math.Pow(10, 3+9*random.Float64())
	return model.Backoff{Base: time.Duration(base), Max: time.Duration(base * math.Pow(10, 6*random.Float64()))}
}

func TestExponentialLimiter(t *testing.T) {
	compareLimiters(t, func(random *rand.Rand) (*model.Limiter[int], workqueue.TypedRateLimiter[int]) {
		b := anyBackoff(random)
		return model.NewLimiter[int](b), workqueue.NewTypedItemExponentialFailureRateLimiter[int](b.Base, b.Max)
	})
}

func TestFastSlowLimiter(t *testing.T) {
	compareLimiters(t, func(random *rand.Rand) (*model.Limiter[int], workqueue.TypedRateLimiter[int]) {
		b := anyBackoff(random)
		b.Fast = 1 + random.IntN(10)
		return model.NewLimiter[int](b), workqueue.NewTypedItemFastSlowRateLimiter[int](b.Base, b.Max, b.Fast)
	})
}

func TestDefaultLimiterWithItsBucket(t *testing.T) {
	compareLimiters(t, func(*rand.Rand) (*model.Limiter[int], workqueue.TypedRateLimiter[int]) {
		return model.NewClassicLimiter[int](defaultBackoff()), workqueue.DefaultTypedControllerRateLimiter[int]()
	})
}

// compareLimiters fails a few keys often enough to overflow a doubling, or so many
// that the bucket runs dry.
func compareLimiters(t *testing.T, build limiters) {
	for seed := uint64(0); seed < seeds && !t.Failed(); seed++ {
		synctest.Test(t, func(t *testing.T) {
			random, began := rand.New(rand.NewPCG(seed, 0)), time.Now()
			ours, theirs := build(random)
			keys := 1 << random.IntN(9)
			for i := range 1000 {
				switch key, n := random.IntN(keys), random.IntN(100); {
				case n < 2:
					ours.Forget(key)
					theirs.Forget(key)
				case n < 5:
					time.Sleep(time.Duration(random.Int64N(int64(4 * time.Second))))
				default:
					if got, want := ours.When(key, time.Since(began)), theirs.When(key); got != want {
						t.Fatalf("seed %d, operation %d: after failure %d of key %d the model waits %s, and client-go %s",
							seed, i, theirs.NumRequeues(key), key, got, want)
					}
				}
			}
		})
	}
}
