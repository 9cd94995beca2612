package plots

import "testing"

func TestALanesLabelSaysWhatSetsItApart(t *testing.T) {
	for _, c := range []struct{ lesson, lane, want string }{
		{"circuit-breaker", "breaker", "off for 6m17s|14 cloud calls"},
		{"external-drift", "fast-path", "ends out of sync|0 cloud calls"},
		{"workers", "four", "median 6.87s|200 cloud calls"},
		{"saga", "forgetful", "ends at 8|3 leaked"},
		{"saga", "undoes", "ends at 0"},
		{"leaked-resource", "mail-act", "stays at 0|2 messages sent"},
		{"dependencies", "unordered", "locked out 2m44s"},
		{"hot-loop", "timestamp", "settles in 1.11s|never quiet"},
	} {
		v := views(t, recording(t, c.lesson, c.lane), Defaults())[0]
		equal(t, c.lesson+", "+c.lane, words(named(v, "outcome")), c.want)
	}
}
