//go:build fidelity

package api

import (
	"fmt"
	"slices"
	"testing"
)

// probe is a short story about one rule of the API.
type probe struct {
	name string
	// refusals are the codes of the calls that the server must refuse, in order. They keep a
	// probe from passing because it has gone wrong in the same way on both sides.
	refusals codes
	tell     story
}

type codes []int32

// variant is a probe on one kind.
type variant struct {
	number int
	kind   *kind
}

// otherRefusals take the place of a probe's own.
var otherRefusals = map[variant]codes{{9, pods}: nil}

func TestProbes(t *testing.T) {
	server := startServer(t)
	number := 0
	for _, group := range []struct {
		probes []probe
		kinds  []*kind
	}{
		{slices.Concat(writeProbes, deleteProbes, staleProbes), []*kind{pools, pods}},
		{podProbes, []*kind{pods}},
		{claimProbes, []*kind{claims}},
		{garbageProbes, []*kind{pools}},
	} {
		for _, p := range group.probes {
			number++
			for _, k := range group.kinds {
				t.Run(fmt.Sprintf("%02d %s/%s", number, p.name, k.name), func(t *testing.T) {
					p.check(t, variant{number, k}, tellServer(t, server, k, p.tell), tellModel(t, k, p.tell))
				})
			}
		}
	}
}

func (p probe) check(t *testing.T, v variant, server, model []outcome) {
	t.Helper()
	want, other := otherRefusals[v]
	if !other {
		want = p.refusals
	}
	var got codes
	for _, o := range server {
		if o.Refusal.Code != 0 {
			got = append(got, o.Refusal.Code)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the server's refusals are %v, and the probe is written for %v", got, want)
	}
	if v == (variant{14, pools}) {
		addIdleVersion(model)
	}
	compare(t, server, model)
}
