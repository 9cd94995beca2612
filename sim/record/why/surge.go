package why

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// outOfBounds tells how a rollout came to break maxSurge or maxUnavailable, if one did.
func (s *story) outOfBounds() *episode {
	v := s.violation(record.WithinBounds)
	if v == nil || v.At > s.End {
		return nil
	}
	x := &episode{question: fmt.Sprintf("Why did the rollout leave its bounds at %s?", s.run.Stamp(v.At)), over: v.At}
	x.Failed, x.Outcome, x.Cause = true, "left its bounds at "+s.run.When(v.At), v.Detail
	var from record.Time
	for _, p := range s.spells("rollout", isUnderWay) {
		if p.From <= v.At {
			from = p.From
		}
	}
	var sets []replicaSet
	if write := s.Ancestor(s.Event(v.Event), record.Change); write != nil && write.Kind == record.PodKind && strings.Contains(v.Detail, write.Name+",") {
		sets = s.setsBeside(write)
		if write.Verb == record.Added && s.sizedInTheDark(sets) {
			x.Cause += "; it sized a ReplicaSet from a cache that had yet to show its last write to another"
		}
	}
	if sets == nil && s.IsFleet() {
		x.Cause += "; its cluster is not among those recorded in full, so name it with --cluster to see why"
	}
	// In a fleet, only the steps of the cluster that broke its bounds are told.
	isOurs := func(name string) bool {
		return slices.ContainsFunc(sets, func(rs replicaSet) bool { return slices.Contains(strings.Fields(name), rs.name) })
	}
	x.tells = func(e *record.Event) bool {
		return e.ID == v.Event || e.At >= from && e.ID < v.Event && (about(record.Rescaled)(e) && isOurs(e.Text) || hasFailed(e) && isOurs(e.Name))
	}
	return x
}

// replicaSet is how one truly stood at some moment.
type replicaSet struct {
	name string
	// sized is the last write of its size.
	sized *record.Event
}

// setsBeside returns the ReplicaSets of a Pod's cluster, just after a write to that Pod.
func (s *story) setsBeside(write *record.Event) (sets []replicaSet) {
	pod := s.Version(write.Version)
	if pod == nil {
		return nil
	}
	own := slices.IndexFunc(s.Versions, func(v record.Version) bool { return v.UID == pod.Owner })
	if own < 0 {
		return nil
	}
	changes := map[int64]*record.Event{}
	for i := range s.Events[:write.ID] {
		if e := &s.Events[i]; isSpecChange(e, record.ReplicaSetKind) {
			changes[e.Version] = e
		}
	}
	place := map[int64]int{} // a set's index, by its UID
	for i := 0; i < len(s.Versions) && s.Versions[i].ResourceVersion <= write.Version; i++ {
		v := &s.Versions[i]
		if v.Kind != record.ReplicaSetKind || v.Owner != s.Versions[own].Owner {
			continue
		}
		if _, ok := place[v.UID]; !ok {
			place[v.UID], sets = len(sets), append(sets, replicaSet{name: v.Name})
		}
		if change := changes[v.ResourceVersion]; change != nil {
			sets[place[v.UID]].sized = change
		}
	}
	return sets
}

// sizedInTheDark reports whether a set was sized by a pass that began before the
// controller had heard of another's size.
func (s *story) sizedInTheDark(sets []replicaSet) bool {
	for _, a := range sets {
		for _, b := range sets {
			if a.sized == nil || b.sized == nil || b.sized.ID >= a.sized.ID {
				continue
			}
			if pass := s.passOf(a.sized); pass != nil && pass != s.passOf(b.sized) && last(s.Events[:pass.ID], func(e *record.Event) bool {
				return e.Type == record.Deliver && e.Name == b.name && e.Version >= b.sized.Version
			}) == nil {
				return true
			}
		}
	}
	return false
}
