package tui

import "testing"

func TestDecidedTellsWhatAReconcileSetOutToDo(t *testing.T) {
	for _, c := range []struct{ lesson, lane, at, want string }{
		{"double-create", "cached", "2.4s", "nothing to do"},
		{"double-create", "cached", "2.503s", "create 2 Pods"}, // neither call has landed
		{"double-create", "expectations", "3.52s", "to hold back"},
		{"conflict", "retry", "10.5s", "update PostgresCluster db"}, // however often it tries
		{"predicate", "none", "11s", "nothing to do"},               // it only reports the count
		{"backoff", "default", "6m", "create 2 Pods"},               // the first create fails, and there is no second
	} {
		newUser(t, Options{Run: runOf(t, c.lesson, c.lane)}, 120, 40).at(c.at).sees("^decided +" + c.want + " *$")
	}
}

func TestSlowestFollowsOneMemberOfAFleet(t *testing.T) {
	r := runOf(t, fleet, "cached")
	s := r.Lanes[0].Fleet.Slowest
	u := newUser(t, Options{Run: r}, 120, 40).sees("^slowest +none yet")
	u.at(s.From.Exact()).sees("^slowest +" + s.Cluster + " awaits a write")
	u.at(s.Answered.Exact()).sees("^slowest +" + s.Cluster + " is recovering")
	u.keys("end").sees("^slowest +" + s.Cluster + " took " + (s.To - s.From).String())
}
