package operator

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// resumeUpgrade takes one step of a major upgrade. No step may be done twice,
// and any may be the last before a crash. So the intent is in the status, and
// how far it has got is never remembered: it is read off the disk each time.
//
// The standbys cannot follow the new system. The role step finds that, and
// clones them again.
func (r *reconciler) resumeUpgrade(ctx *client.Context, s snapshot) outcome {
	primary, target := s.primary(), s.Status.UpgradingTo
	var next api.Verb
	switch {
	case target == 0 && s.settled():
		return noting(func(status *api.ClusterStatus) { status.UpgradingTo = s.Spec.Version })
	case target == 0 || !primary.answered || primary.Busy != "":
		return wait(soon)
	case primary.Version >= target && !primary.Held:
		return finishUpgrade(primary)
	case primary.Version >= target:
		next = api.Start
	case primary.Stage == api.Botched:
		next = api.Discard
	case primary.Stage == api.NotBegun:
		next = api.Prepare
	case !primary.Held:
		next = api.Stop
	case primary.Stage == api.Prepared:
		next = api.Upgrade
	default:
		next = api.Swap
	}
	return outcome{err: r.run(ctx, primary, api.Command{Verb: next, Version: target}), again: atOnce}
}

func finishUpgrade(primary instance) outcome {
	if !primary.Up {
		return wait(soon)
	}
	return noting(func(status *api.ClusterStatus) { status.UpgradingTo = 0 })
}
