package state

import (
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// State is a run's objects, with the part of their history that the checks need.
type State struct {
	server *apiserver.Server
	// deletions has those of every object but a Pod, in order.
	deletions map[identity][]deletion
	// testPods are the Pods that the test itself created. No controller replaces those.
	testPods map[kube.UID]bool
	configs  configs
}

type deletion struct {
	at    sim.Time
	by    string
	cause sim.Cause
}

// Observe follows a server's writes from now on.
func Observe(server *apiserver.Server) *State {
	s := &State{server: server, deletions: map[identity][]deletion{}, testPods: map[kube.UID]bool{}, configs: configs{server: server}}
	server.WatchAll(s.changed)
	return s
}

// BeginStep notes that a step of the test begins.
func (s *State) BeginStep() { s.configs.step++ }

// MadeByTest reports whether the test itself created a Pod.
func (s *State) MadeByTest(pod *kube.Object) bool { return s.testPods[pod.UID] }

func (s *State) changed(e kube.Event) {
	o := e.Object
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
	if e.Type != kube.Added && !e.Old.Terminating() && (e.Type == kube.Deleted || o.Terminating()) {
		id := identityOf(o)
		s.deletions[id] = append(s.deletions[id], deletion{e.At, s.server.Author(), e.Cause})
	}
}

const claimKind = "PersistentVolumeClaim"

func isBuiltIn(o *kube.Object, kind string) bool {
	return o.Kind.Name == kind && apiserver.KindOf(o).BuiltIn
}
