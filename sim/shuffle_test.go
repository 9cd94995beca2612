package sim

import (
	"strings"
	"testing"
	"time"
)

// firingOrder sets three racing timers and two others for one instant, and returns the order in which they fire.
func firingOrder(t *testing.T, until Time, variant int) (order string, hits int) {
	k := New(1)
	k.Shuffle(until, variant, &hits)
	note := func(name string) *Timer { return k.NewTimer(func() { order += name }) }
	note("]").Last(time.Second, 0)
	for _, name := range []string{"a", "b", "c"} {
		note(name).Racing().At(time.Second)
	}
	note("[").At(time.Second)
	if err := k.Run(time.Minute); err != nil {
		t.Fatal(err)
	}
	return order, hits
}

func TestAShuffleReachesEveryOrderOfTheRacingTimers(t *testing.T) {
	const variants = 600
	seen := map[string]int{}
	for variant := range variants {
		order, hits := firingOrder(t, Never, variant)
		if again, _ := firingOrder(t, time.Minute, variant); again != order || hits == 0 || !strings.HasPrefix(order, "[") || !strings.HasSuffix(order, "]") {
			t.Fatalf("variant %d gives %s and %s, with %d hits", variant, order, again, hits)
		}
		seen[order]++
	}
	// Each of the six has a binomial count, with a mean of 100 and a standard deviation of 9.
	for order, n := range seen {
		if len(seen) != 6 || n < 64 || n > 136 {
			t.Errorf("%s is one of %d orders, and came %d times", order, len(seen), n)
		}
	}
}

func TestTimersKeepTheirOrderAfterAShuffle(t *testing.T) {
	if order, hits := firingOrder(t, time.Second, 1); order != "abc[]" || hits != 0 {
		t.Errorf("got %s with %d hits, want abc[] with none", order, hits)
	}
}
