package state

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/loops"
	"github.com/loopsim/loopsim/sim/kube"
)

// anyNumber matches a number in a name. A repair may replace db-1 with db-4.
var anyNumber = regexp.MustCompile(`()\b\d+\b`)

// readiness lists the fields that say how much of an object is ready.
var readiness = []string{"status.conditions[Ready].status", "status.conditions[Available].status", "status.readyReplicas", "status.numberReady"}

// Unrecovered is like [Reference.Compare], for a trial in which Pods or Nodes failed. A correct repair may delete
// things and leave traces, so this asks only that all with which fault-free runs end is there and ready.
func (r *Reference) Unrecovered(s *State) (all []Mismatch) {
	if r == nil {
		return nil
	}
	all = r.fewerInstances(s, Recovers)
	loose := naming{r.nameless, anyNumber}
	own, calm := s.objectGroups(loose), r.runs[0].objectGroups(loose)
	for _, id := range slices.SortedFunc(maps.Keys(calm.groups), identity.compare) {
		if r.given.cover(id.kind, "") || r.variesInNumber(id, loose) {
			continue
		}
		have, want := s.replaceable(own.groups[id]), r.runs[0].replaceable(calm.groups[id])
		if len(want) == 0 {
			continue
		}
		m := Mismatch{Check: Recovers, Rule: Rule{Kind: id.kind}, id: id, have: have, want: len(want)}
		if len(want) == 1 && !hasGeneratedName(want[0]) && !r.nameless[id.kind] {
			m.id = identityOf(want[0])
		}
		if len(have) < len(want) {
			m.Text = otherCount(m.id, len(have), len(want))
			all = append(all, m)
		} else if r.findUnready(&m, want) {
			all = append(all, m)
		}
	}
	return all
}

func (r *Reference) variesInNumber(id identity, loose naming) bool {
	for uneven := range r.uneven {
		uneven.name = loose.withoutNumbers(uneven.name)
		if uneven == id {
			return true
		}
	}
	return false
}

// replaceable returns the objects of a group that are not being deleted, and that a controller could replace.
func (s *State) replaceable(group []*kube.Object) []*kube.Object {
	return slices.DeleteFunc(slices.Clone(group), func(o *kube.Object) bool { return o.Terminating() || s.MadeByTest(o) || loops.Furnished(o) })
}

// findUnready completes a mismatch, if its objects are less ready than the wanted ones.
func (r *Reference) findUnready(m *Mismatch, wanted []*kube.Object) bool {
	if slices.EqualFunc(m.have, wanted, identical) {
		return false
	}
	have, want := readyCounts(m.have), readyCounts(wanted)
	for i, path := range readiness {
		if have[i] >= want[i] || r.Ignore.cover(m.id.kind, path) || r.varying.cover(m.id.kind, path) {
			continue
		}
		m.Path, m.Rule = path, ruleFor(m.id.kind, path)
		m.Text = fmt.Sprintf("%s is not as ready as at the end of a run without faults: by %s, it has %d ready, and not %d", m.id, m.Rule.Path, have[i], want[i])
		return true
	}
	return false
}

// readyCounts adds up each field of readiness over some objects. A condition that is true counts as 1.
func readyCounts(group []*kube.Object) []int {
	counts := make([]int, len(readiness))
	for _, o := range group {
		fields := leaves(o)
		for i, path := range readiness {
			n, _ := strconv.Atoi(fields[path]) // what is no number counts as 0
			if fields[path] == `"True"` {
				n = 1
			}
			counts[i] += n
		}
	}
	return counts
}
