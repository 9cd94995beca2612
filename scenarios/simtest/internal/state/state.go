package state

import (
	"slices"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// State is a run's objects, with the part of their history that the checks need.
type State struct {
	// Healthy is how many instances of Postgres are the primary, or keep up with it.
	Healthy int

	server *apiserver.Server
	// deletions has those of every object but a Pod, in order.
	deletions map[identity][]deletion
	// gone are the objects that have been removed, and ownerless those that were created after all their owners were.
	// A correct controller with a stale cache can create one. It is collected at once, so its deletion loses nothing.
	gone, ownerless map[kube.UID]bool
	// progress is the number of the last step that has written, and createdIn has what it was at each creation.
	progress  int
	createdIn map[kube.UID]int
	// testPods are the Pods that the test itself created. No controller replaces those.
	testPods map[kube.UID]bool
	configs  configs
}

type deletion struct {
	uid      kube.UID
	at       sim.Time
	progress int
	by       string
	cause    sim.Cause
}

// Observe follows a server's writes from now on.
func Observe(server *apiserver.Server) *State {
	s := &State{server: server, deletions: map[identity][]deletion{}, testPods: map[kube.UID]bool{}, configs: configs{server: server}}
	s.gone, s.ownerless, s.createdIn = map[kube.UID]bool{}, map[kube.UID]bool{}, map[kube.UID]int{}
	server.WatchAll(s.changed)
	return s
}

// BeginStep notes that a step of the test begins.
func (s *State) BeginStep() { s.configs.step++ }

// MadeByTest reports whether the test itself created a Pod.
func (s *State) MadeByTest(pod *kube.Object) bool { return s.testPods[pod.UID] }

func (s *State) changed(e kube.Event) {
	o := e.Object
	if s.server.Author() == record.User {
		s.progress = s.configs.step
	}
	if e.Type == kube.Added {
		s.createdIn[o.UID] = s.progress
	}
	if e.Type == kube.Deleted {
		s.gone[o.UID] = true
	} else if e.Type == kube.Added || s.ownerless[o.UID] { // it may be adopted before it is collected
		s.ownerless[o.UID] = len(o.Owners) > 0 && !slices.ContainsFunc(o.Owners, func(ref kube.OwnerRef) bool { return !s.gone[ref.UID] })
	}
	switch {
	case isBuiltIn(o, "Pod"):
		if e.Type == kube.Added && s.server.Author() == record.User {
			s.testPods[o.UID] = true
		}
		s.configs.podChanged(e)
		return
	case isBuiltIn(o, "ConfigMap"), isBuiltIn(o, "Secret"):
		s.configs.configChanged(e)
	}
	if e.Type != kube.Added && !e.Old.Terminating() && (e.Type == kube.Deleted || o.Terminating()) && !s.ownerless[o.UID] {
		id := identityOf(o)
		s.deletions[id] = append(s.deletions[id], deletion{o.UID, e.At, s.progress, s.server.Author(), e.Cause})
	}
}

const claimKind = "PersistentVolumeClaim"

func isBuiltIn(o *kube.Object, kind string) bool {
	return o.Kind.Name == kind && apiserver.KindOf(o).BuiltIn
}
