package storage

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// protection is the PVC protection controller. It removes the finalizer of a deleted claim once no scheduled Pod
// uses the claim. Until then the Pod keeps running, and nothing looks wrong.
type protection struct {
	server   *kube.Server
	objects  Objects
	claims   *kube.Kind
	reaction time.Duration
	// users counts the Pods that mount each claim.
	users map[kube.Key]int
}

// Protect starts the protection of claims. It needs no nodes and no volumes. reaction is how long it takes to notice
// that a claim is free.
func Protect(server *kube.Server, objects Objects, reaction time.Duration) {
	claims, pods := objects.Kinds()
	p := &protection{server, objects, claims, reaction, map[kube.Key]int{}}
	server.Watch(pods, p.podChanged)
	server.Watch(claims, func(e kube.Event) {
		if e.Type == kube.Modified && e.Object.Terminating() {
			p.checkSoon(e.Object.Key)
		}
	})
}

func (p *protection) podChanged(e kube.Event) {
	switch {
	case e.Type == kube.Deleted:
		p.count(e.Object, -1)
	case e.Type == kube.Added:
		p.count(e.Object, +1)
	case !e.Object.Body.SameSpec(e.Old.Body):
		p.count(e.Object, +1)
		p.count(e.Old, -1)
	}
}

func (p *protection) count(pod *kube.Object, change int) {
	for _, name := range p.objects.ClaimsOf(pod) {
		key := kube.Key{Namespace: pod.Namespace, Name: name}
		p.users[key] += change
		if p.users[key] > 0 {
			continue
		}
		delete(p.users, key)
		if claim := p.server.Get(p.claims, key); claim != nil && claim.Terminating() {
			p.checkSoon(key)
		}
	}
}

// checkSoon waits for the write under way to end, since a watcher must not write.
func (p *protection) checkSoon(key kube.Key) {
	p.server.Kernel.After(p.reaction, func() {
		p.server.WhenUp(func() { p.check(key) })
	})
}

func (p *protection) check(key kube.Key) {
	claim := p.server.Get(p.claims, key)
	if claim == nil || !claim.Terminating() || p.users[key] > 0 {
		return
	}
	released := *claim
	released.RemoveFinalizer(api.ClaimProtection)
	_, _ = p.server.Update(api.StorageLoops, released, kube.Main) // the copy is current, and removing a finalizer is always allowed
}
