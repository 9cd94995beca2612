package workqueue_test

import (
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/workqueue"
)

// play runs a script on a queue, and returns the key that each get took, or -.
// "a" adds a; "a+2" adds it after 2 s; "a-" adds it with low priority; ">" gets;
// "!a" is Done; and "." lets a second pass.
func play(t *testing.T, newQueue func(*sim.Kernel, func()) workqueue.Queue[byte], script string) string {
	k := sim.New(1)
	q := newQueue(k, func() {})
	var got []byte
	for step := range strings.FieldsSeq(script) {
		switch {
		case step == ".":
			if err := k.Run(k.Now() + time.Second); err != nil {
				t.Fatal(err)
			}
		case step == ">":
			item, ok := q.Get()
			if !ok {
				item.Key = '-'
			}
			got = append(got, item.Key)
		case step[0] == '!':
			q.Done(step[1])
		case len(step) == 2:
			q.Add(step[0], 0, workqueue.Low)
		case len(step) == 3:
			q.Add(step[0], time.Duration(step[2]-'0')*time.Second, workqueue.Normal)
		default:
			q.Add(step[0], 0, workqueue.Normal)
		}
	}
	return string(got)
}

func TestQueues(t *testing.T) {
	for _, c := range []struct{ name, script, classic, priority string }{
		{"first in, first out", "a b c > > > >", "abc-", "abc-"},
		{"adding a dirty key does nothing", "a b a a > > >", "ab-", "ab-"},
		{"one worker to a key", "a > a > !a >", "a-a", "a-a"},
		{"adds while processing make one rerun", "a > a a a !a > !a >", "aa-", "aa-"},
		{"no add, no rerun", "a > !a >", "a-", "a-"},
		{"a delayed key waits", "a+2 > . > . >", "--a", "--a"},
		{"the earliest timer wins", "a+3 a+1 a+2 . > !a . . >", "a-", "a-"},
		{"an event and a pending timer", "a+2 a > !a . . >", "aa", "a-"},
		{"a requeue behind an event that came during the pass", "a > a a+2 !a > !a . . >", "aaa", "aa-"},
		{"listed keys go last", "a- b- c > > >", "abc", "cab"},
		{"an event raises a listed key", "a- b- b > >", "ab", "ba"},
		{"an event finds a delayed key at the back, or where it was added", "a+2 b a > >", "ba", "ab"},
		{"a timer sends its key to the back", "a+1 b . > >", "ba", "ba"},
		{"timers of one instant go as they were set, or as their keys were added", "a+2 b+1 a+1 . > >", "ba", "ab"},
		{"a rerun keeps its place, or goes to the back", "a > a b !a > >", "aba", "aab"},
	} {
		if got := play(t, workqueue.NewClassic[byte], c.script); got != c.classic {
			t.Errorf("%s: the classic queue gave %q, want %q", c.name, got, c.classic)
		}
		if got := play(t, workqueue.NewPriority[byte], c.script); got != c.priority {
			t.Errorf("%s: the priority queue gave %q, want %q", c.name, got, c.priority)
		}
	}
}

var defaults = workqueue.Backoff{Base: 5 * time.Millisecond, Max: 1000 * time.Second}

// client-go waits min(5ms·2^(n-1), 1000s) after failure n, with no jitter.
func TestBackoffSeries(t *testing.T) {
	want := map[int]string{1: "5ms", 2: "10ms", 3: "20ms", 6: "160ms", 11: "5.12s", 18: "10m55.36s", 19: "16m40s", 70: "16m40s", 200: "16m40s"}
	l := workqueue.NewLimiter[string](defaults)
	for n := 1; n <= 200; n++ {
		if got := l.When("a", 0).String(); want[n] != "" && got != want[n] {
			t.Errorf("failure %d waits %s, want %s", n, got, want[n])
		}
	}
	other := l.When("b", 0)
	l.Forget("a")
	if l.When("a", 0) != defaults.Base || other != defaults.Base {
		t.Error("a key that is forgotten, and one that has not failed before, should start at the base")
	}
}

func TestOnlyTheClassicLimiterHasABucket(t *testing.T) {
	classic, plain := workqueue.NewClassicLimiter[int](defaults), workqueue.NewLimiter[int](defaults)
	for key := 1; key <= 110; key++ {
		want := max(defaults.Base, time.Duration(key-100)*100*time.Millisecond) // a burst of 100, then 10 a second
		if got := classic.When(key, 0); (got - want).Abs() > time.Microsecond {
			t.Errorf("classic: key %d waits %v, want %v", key, got, want)
		}
		if got := plain.When(key, 0); got != defaults.Base {
			t.Errorf("priority: key %d waits %v, want %v", key, got, defaults.Base)
		}
	}
}
