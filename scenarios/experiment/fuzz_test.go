package experiment_test

import (
	"testing"

	"github.com/loopsim/loopsim/scenarios/experiment"
)

func FuzzLink(f *testing.F) {
	base, err := experiment.Read("test", []byte(`{"duration": "1m", "controllers": ["cached", "level"], "timeline": [{"at": "5s", "set": {"replicas": 3}}]}`))
	if err != nil {
		f.Fatal(err)
	}
	f.Add("api.watchDelay.Pod=2s;@10s/cached deletePod {target: random}")
	f.Add("@1.5s failCalls verb: create%3B;controllers.level.resync=off")
	f.Fuzz(func(t *testing.T, text string) {
		x, err := experiment.Parse(text)
		if err != nil {
			return
		}
		if _, err = base.Apply(x); err != nil {
			return
		}
		again, err := experiment.Parse(x.String())
		if err != nil || len(again) != len(x) || again.String() != x.String() {
			t.Errorf("%q is written as %q, which reads as %q (%v)", text, x, again, err)
		}
	})
}
