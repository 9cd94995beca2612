package lab_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Three identical clusters have three times the value of one in each signal that is declared as summed, and the same
// value in each other count of Pods or connections.
func TestASignalIsDeclaredAsSummedIfAFleetAddsItUp(t *testing.T) {
	for _, text := range []string{
		"cluster: {count: %d, replicas: 3}\ncontrollers: [operator]",
		"cluster: {count: %d, replicas: 2}\ntraffic: {rate: 100/s}\ncontrollers: [hpa]",
		"cluster: {count: %d, replicas: 2, image: v1}\ncontrollers: [deployment]",
		"cluster: {count: %d, replicas: 2}\ncontrollers: [reporter]",
		"cluster: {count: %d, replicas: 2}\ncontrollers: [provisioner]",
		"cluster: {count: %d, replicas: 2}\ncontrollers: [janitor]",
	} {
		run := func(count int) *record.Recording {
			s, err := spec.Parse("totals", fmt.Appendf(nil, "duration: 1m\n"+text+"\n", count), spec.Options{})
			if err != nil {
				t.Fatal(err)
			}
			return lab.Run(s, record.Full)
		}
		final := func(r *record.Recording, signal string) float64 {
			return r.Series(&r.Lanes[0], signal).At(r.Duration)
		}
		one, three := run(1), run(3)
		for _, s := range one.Signals {
			each, all := final(one, s.Name), final(three, s.Name)
			if each == 0 || s.Unit == decl.Objects { // the objects in a cache belong to the controller
				continue
			}
			if tripled := math.Abs(all-3*each) < 1e-9; tripled != s.Summed {
				t.Errorf("%q: %s is %v for one cluster and %v for three, but Summed is %v", text, s.Name, each, all, s.Summed)
			}
			if labelled := three.Total(s, s.Name) != s.Name; labelled != s.Summed || one.Total(s, s.Name) != s.Name {
				t.Errorf("%s is labelled %q for one cluster, and %q for three", s.Name, one.Total(s, s.Name), three.Total(s, s.Name))
			}
		}
	}
}
