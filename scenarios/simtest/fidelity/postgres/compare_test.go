//go:build fidelity && linux

package postgres

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/sim/decl"
)

// The model's WAL has no headers, which add 0.3% to the real one. Nor has it segments, and
// a real pg_wal may have a part of one, of 16 MB, to spare at each end.
var tolerance = cmp.Comparer(func(a, b sizes) bool {
	return math.Abs(a.Retained-b.Retained) <= decl.MiB && math.Abs(a.WAL-b.WAL) <= 32*decl.MiB
})

type observation struct {
	Outcome       outcome
	First, Second state
}

func observe(p pair, s step) (o observation) {
	s.take(p, &o.Outcome)
	states := p.look()
	o.First, o.Second = states[first], states[second]
	return o
}

func TestAgainstRealServers(t *testing.T) {
	programs := install(t)
	for _, story := range stories {
		t.Run(story.name, func(t *testing.T) {
			t.Parallel()
			var simulated []observation
			simulate(t, story.parameters(), func(p pair) {
				for _, s := range story.steps {
					simulated = append(simulated, observe(p, s))
				}
			})
			servers := newRealPair(t, programs, story.parameters())
			for i, s := range story.steps {
				want := observe(servers, s)
				t.Logf("%s\n%+v", s.text, want)
				if diff := cmp.Diff(want, simulated[i], tolerance); diff != "" {
					t.Fatalf("after step %d, %s (-real +model):\n%s", i+1, s.text, diff)
				}
			}
		})
	}
}
