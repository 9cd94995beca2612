package plots

import (
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/record"
)

func TestATrialIsDrawnInItsOwnWords(t *testing.T) {
	r := lessontest.Trial(t)
	for kind, wanted := range map[Kind][]string{
		Response: {"believed", "cache lag", "Nothing changes from here to the end, at 30m45s."},
		Sequence: {"lists 0 Pods in a STALE cache; the API server has 1", "the Pod watch stalls for 15s", "converges broke"},
		Timeline: {"Pool web", "Pod web-", "written"},
	} {
		v := views(t, r, ofKind(kind))[0]
		text := words(v.Visible())
		for _, part := range wanted {
			if !strings.Contains(text, part) {
				t.Errorf("the %s lacks %q: %s", kind, part, text)
			}
		}
		if strings.Contains(text, "desired") || strings.Contains(text, "surplus") {
			t.Errorf("the %s speaks of a setpoint: %s", kind, text)
		}
		if bad := append(collisions(v), strays(v)...); len(bad) > 0 {
			t.Errorf("in the %s: %v", kind, bad)
		}
	}
}

func TestATrialsFigureEndsAtItsHorizonUnlessAskedForMore(t *testing.T) {
	r := lessontest.Trial(t)
	for to, want := range map[record.Time]record.Time{record.Never: r.Trial.Horizon, r.Duration: r.Duration} {
		if o, err := with(func(o *Options) { o.To = to }).resolve(r); err != nil || o.To != want || r.Trial.Horizon > r.Duration/50 {
			t.Errorf("asked for %s, it ends at %s, want %s (%v)", to, o.To, want, err)
		}
	}
}
