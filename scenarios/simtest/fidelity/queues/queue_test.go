//go:build fidelity

package queues

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	model "github.com/loopsim/loopsim/sim/kube/workqueue"
)

const seeds, operations = 300, 400

// queue is a work queue with its limiter and its workers.
type queue interface {
	add(key int, after time.Duration, p model.Priority)
	retry(key int, p model.Priority)
	forget(key int)
	// ask has one more worker wait for a key.
	ask()
	done(key int)
	pass(time.Duration)
	// look lets the queue come to rest, and says what it did since the last look.
	look() observation
}

type observation struct {
	Taken []taken
	// Len is what the real queue's method of that name returns.
	Len int
	// The rest are its metrics.
	Depth, Adds, Retries int
	Waits                []time.Duration
}

type taken struct {
	Key      int
	Priority model.Priority
	At       time.Duration
}

func TestClassicQueue(t *testing.T) {
	// client-go leaves the order of timers of one instant to its heap. A nanosecond
	// between operations keeps them apart.
	compare(t, time.Nanosecond, modelClassic, realClassic)
}

func TestPriorityQueue(t *testing.T) {
	compare(t, 0, modelPriority, realPriority)
}

func compare(t *testing.T, gap time.Duration, newModel, newReal func(*testing.T) queue) {
	for seed := uint64(0); seed < seeds && !t.Failed(); seed++ {
		synctest.Test(t, func(t *testing.T) {
			ours, theirs, user := newModel(t), newReal(t), newUser(seed)
			var history []string
			for range operations {
				op := user.next()
				history = append(history, op.text)
				play := func(q queue) observation {
					op.apply(q)
					q.pass(gap)
					return q.look()
				}
				got, want := play(ours), play(theirs)
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("seed %d, after\n%s\n(-real +model):\n%s", seed, strings.Join(history, "; "), diff)
				}
				user.receive(want.Taken)
			}
		})
	}
}

type operation struct {
	text  string
	apply func(queue)
}

// user draws what a controller might do next. It calls Done only for a key that it holds.
type user struct {
	random        *rand.Rand
	keys, workers int
	waiting       int
	held          []int
}

func newUser(seed uint64) *user {
	random := rand.New(rand.NewPCG(seed, 0))
	return &user{random: random, keys: 1 + random.IntN(12), workers: 1 + random.IntN(4)}
}

func (u *user) receive(all []taken) {
	for _, t := range all {
		u.waiting, u.held = u.waiting-1, append(u.held, t.Key)
	}
}

func (u *user) next() operation {
	key, p := u.random.IntN(u.keys), []model.Priority{model.Normal, model.Low}[u.random.IntN(2)]
	span := time.Duration(1+u.random.IntN(8)) * 5 * time.Millisecond // coarse, so that timers coincide
	switch n := u.random.IntN(20); {
	case n < 3:
		return operation{fmt.Sprintf("add %d at priority %d", key, p), func(q queue) { q.add(key, 0, p) }}
	case n < 6:
		return operation{fmt.Sprintf("add %d at priority %d after %s", key, p, span), func(q queue) { q.add(key, span, p) }}
	case n < 9:
		return operation{fmt.Sprintf("retry %d at priority %d", key, p), func(q queue) { q.retry(key, p) }}
	case n < 10:
		return operation{fmt.Sprintf("forget %d", key), func(q queue) { q.forget(key) }}
	case n < 14 && u.waiting+len(u.held) < u.workers:
		u.waiting++
		return operation{"get", queue.ask}
	case n < 18 && len(u.held) > 0:
		i := u.random.IntN(len(u.held))
		key = u.held[i]
		u.held = slices.Delete(u.held, i, i+1)
		return operation{fmt.Sprintf("done %d", key), func(q queue) { q.done(key) }}
	default:
		return operation{fmt.Sprintf("wait %s", span), func(q queue) { q.pass(span) }}
	}
}
