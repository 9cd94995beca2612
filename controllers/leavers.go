package controllers

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// leavers is edge's memory of the Pods whose going it has dealt with. One
// deletion makes three events, and only the first may be acted on.
type leavers struct {
	known    map[kube.UID]bool
	lastGone kube.UID
}

func newLeavers() *leavers { return &leavers{known: map[kube.UID]bool{}} }

// expect notes Pods that the controller is about to delete itself.
func (l *leavers) expect(pods []api.Pod) {
	for _, pod := range pods {
		l.known[pod.UID] = true
	}
}

// isNews reports whether e is the first sign that someone else deleted a Pod.
func (l *leavers) isNews(e podEvent) bool {
	uid := e.New.UID
	if !leaving(e) {
		return false
	}
	news := !l.known[uid]
	l.known[uid] = true
	if e.Type == kube.Deleted && uid != l.lastGone {
		// A Pod is forgotten only when the next has gone, in case its last
		// event is repeated or swapped with the one before.
		delete(l.known, l.lastGone)
		l.lastGone = uid
	}
	return news
}
