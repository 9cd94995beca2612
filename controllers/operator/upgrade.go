package operator

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// upgrade takes one step of a major upgrade. No step may run twice, and a crash can follow any
// step. So the target version is kept in the status, and the progress is not stored at all:
// each reconcile reads it from the primary's disk.
//
// The standbys cannot follow the upgraded primary. The role step detects that, and clones them
// again.
func (r *operator) upgrade(ctx *client.Context, s snapshot) outcome {
	primary, target := s.primary(), s.Status.UpgradingTo
	var next api.Verb
	switch {
	case target == 0 && s.settled():
		return editStatus(func(status *api.ClusterStatus) { status.UpgradingTo = s.Spec.Version })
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
	return outcome{err: r.run(ctx, primary, api.Command{Verb: next, Version: target}), requeueAfter: atOnce}
}

// needsUpgrade reports whether a major upgrade is in progress, or should begin.
func (s snapshot) needsUpgrade() bool {
	primary := s.primary()
	return s.Status.UpgradingTo != 0 || primary.Data == api.PrimaryData && primary.Version < s.Spec.Version
}

func finishUpgrade(primary instance) outcome {
	if !primary.Up {
		return wait(soon)
	}
	return editStatus(func(status *api.ClusterStatus) { status.UpgradingTo = 0 })
}
