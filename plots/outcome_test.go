package plots

import "testing"

func TestALanesLabelSaysWhatSetsItApart(t *testing.T) {
	for _, c := range []struct{ lesson, lane, want string }{
		{"circuit-breaker", "breaker", "off for 6m17s|cloud errors: 10"},
		{"external-drift", "fast-path", "still off at the end"},
		{"workers", "four", "median time to converge: 6.87s"},
		{"saga", "forgetful", "peak 8|3 leaked resources|duplicated work"},
		{"saga", "undoes", "peak 3, ends at 0|cloud errors: 1"},
		{"leaked-resource", "mail-act", "duplicated work|notifications: 2"},
		{"dependencies", "unordered", "lockout 2m44s"},
		{"hot-loop", "timestamp", "settles in 1.11s|endless reconciling"},
		{"node-drain", "budget-only", "unfinished drain"},
		{"probe-loop", "liveness", "outage 16m|7 probe restarts"},
		{"wal-archive", "fixed-disk", "peak 100%|outage 3h17m58s"},
	} {
		v := views(t, recording(t, c.lesson, c.lane), Defaults())[0]
		equal(t, c.lesson+", "+c.lane, words(named(v, "outcome")), c.want)
	}
}
