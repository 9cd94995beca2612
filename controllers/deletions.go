package controllers

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// deletionTracker remembers the Pod deletions that edge has already handled. One deletion
// causes three events, and edge must act only on the first.
type deletionTracker struct {
	known    map[kube.UID]bool
	lastGone kube.UID
}

func newDeletionTracker() *deletionTracker { return &deletionTracker{known: map[kube.UID]bool{}} }

// expect records Pods that the controller is about to delete itself.
func (l *deletionTracker) expect(pods []api.Pod) {
	for _, pod := range pods {
		l.known[pod.UID] = true
	}
}

// observe records an event, and reports whether it is the first sign that someone else deleted
// a Pod.
func (l *deletionTracker) observe(e podEvent) bool {
	uid := e.New.UID
	if !isDeletion(e) {
		return false
	}
	first := !l.known[uid]
	l.known[uid] = true
	if e.Type == kube.Deleted && uid != l.lastGone {
		// A Pod is forgotten only when the next Pod is gone, in case its last event is repeated or
		// arrives out of order.
		delete(l.known, l.lastGone)
		l.lastGone = uid
	}
	return first
}
