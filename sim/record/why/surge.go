package why

import (
	"encoding/json"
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
		if sets = s.setsBeside(write); write.Verb == record.Added {
			if late := slices.IndexFunc(sets, func(rs replicaSet) bool { return rs.pods > rs.size && rs.shrunk != nil }); late >= 0 {
				from = s.lateDeletes(x, sets[late], write)
			} else if s.sizedInTheDark(sets) {
				x.Cause += "; it sized a ReplicaSet from a cache that had yet to show its last write to another"
			}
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
	name       string
	size, pods int
	// sized is the last write of its size, and shrunk the one since which it has had more Pods than that.
	sized, shrunk *record.Event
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
	place, counted := map[int64]int{}, map[int64]int{} // by UID: a set's index, and that of the set which a Pod counts for
	for i := 0; i < len(s.Versions) && s.Versions[i].ResourceVersion <= write.Version; i++ {
		switch v := &s.Versions[i]; {
		case v.Kind == record.ReplicaSetKind && v.Owner == s.Versions[own].Owner:
			if _, ok := place[v.UID]; !ok {
				place[v.UID], sets = len(sets), append(sets, replicaSet{name: v.Name})
			}
			sets[place[v.UID]].resize(sizeOf(v), changes[v.ResourceVersion])
		case v.IsPod():
			was, had := counted[v.UID]
			switch n, ours := place[v.Owner]; {
			case had && (v.Gone || v.Terminating):
				delete(counted, v.UID)
				if sets[was].pods--; sets[was].pods <= sets[was].size {
					sets[was].shrunk = nil
				}
			case !had && ours && !v.Gone && !v.Terminating:
				counted[v.UID] = n
				sets[n].pods++
			}
		}
	}
	return sets
}

func (rs *replicaSet) resize(size int, write *record.Event) {
	if rs.size = size; write != nil {
		rs.sized = write
	}
	if size >= rs.pods {
		rs.shrunk = nil
	} else if rs.shrunk == nil {
		rs.shrunk = write
	}
}

func sizeOf(set *record.Version) int {
	var object struct {
		Spec struct {
			Replicas int `json:"replicas"`
		} `json:"spec"`
	}
	if text, err := set.Object.MarshalJSON(); err != nil || json.Unmarshal(text, &object) != nil {
		return 0
	}
	return object.Spec.Replicas
}

// lateDeletes adds to an episode that a set had yet to shed the Pods whose room a
// create took, and why. It returns when the set was told to.
func (s *story) lateDeletes(x *episode, rs replicaSet, create *record.Event) record.Time {
	why := s.whyUnshed(rs, create)
	x.Cause += fmt.Sprintf("; it counts what its ReplicaSets ask for, and %s still had %d for a size of %d: %s", rs.name, rs.pods, rs.size, why)
	x.aside = []Link{s.link(create, fmt.Sprintf("%s still has %s for a size of %d, and the room is already spent: %s.", rs.name, record.Plural(rs.pods, "Pod"), rs.size, why))}
	if pass := s.passOf(rs.shrunk); pass != nil {
		return pass.At
	}
	return rs.shrunk.At
}

func (s *story) whyUnshed(rs replicaSet, create *record.Event) string {
	since := s.Events[rs.shrunk.ID:create.ID]
	its := func(t record.Type) func(*record.Event) bool {
		return func(e *record.Event) bool { return e.Type == t && e.Name == rs.name }
	}
	if refused := last(since, func(e *record.Event) bool { return e.Name == rs.name && hasFailed(e) }); refused != nil {
		return "its last pass failed with " + refused.Error
	}
	if halt := last(since, func(e *record.Event) bool { return e.Type == record.Crash || e.Type == record.Pause }); halt != nil {
		return fmt.Sprintf("%s was stopped at %s before it could delete them", halt.Actor, s.run.When(halt.At))
	}
	heard := first(since, func(e *record.Event) bool { return its(record.Deliver)(e) && e.Version >= rs.shrunk.Version })
	if heard == nil {
		return "the ReplicaSet controller had yet to hear of that"
	}
	// A key is not handed out while a pass has it, so that time is no wait for a worker.
	due, began := heard.At, create.At
	pass := first(s.Events[heard.ID:create.ID], its(record.Reconcile))
	if pass != nil {
		began = pass.At
	}
	if before := last(s.Events[:heard.ID], its(record.Reconcile)); before != nil {
		steps := s.steps(before)
		if len(steps) == 0 || steps[len(steps)-1].ID >= create.ID {
			return "it was still in an earlier pass"
		}
		due = max(due, steps[len(steps)-1].At)
	}
	deleting := func(e *record.Event) bool {
		of := s.Event(e.Pass)
		return e.Type == record.Call && e.Verb == "delete" && of != nil && of.Name == rs.name
	}
	switch {
	case began > due:
		return fmt.Sprintf("it waited %s for a worker, since all were busy with other sets", began-due)
	case pass != nil && first(s.Events[pass.ID:create.ID], deleting) != nil:
		return "its deletes were still on their way"
	case pass != nil && last(s.Events[pass.ID:create.ID], its(record.Done)) != nil:
		return "its cache had yet to show the Pods that it last created or deleted"
	default:
		return "it had yet to send its deletes"
	}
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
