package loops

import (
	"slices"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// protection lets a deleted claim go, once no Pod on a Node mounts it.
type protection struct{ loop }

func (p *protection) changed(e kube.Event) {
	if edited(e, claimKind) && e.Object.Terminating() {
		p.wake(e.Object)
	} else if about(e, podKind) && e.Type == kube.Deleted {
		p.unpark()
	}
}

func (p *protection) sync(claim *kube.Object) {
	if slices.ContainsFunc(p.users(claim), func(pod *kube.Object) bool { return podSpec(pod).NodeName != "" }) {
		p.park(claim)
		return
	}
	p.release(claim, apiserver.ClaimProtection)
}
