package operator

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// pod keeps a Pod for each instance that is wanted, and takes away the rest.
func (r *reconciler) pod(ctx *client.Context, s snapshot) (done outcome) {
	for _, in := range s.instances {
		switch exists := in.pod.UID != 0; {
		case in.pod.Terminating():
			done.merge(r.forceOut(ctx, s, in.pod))
		case s.wanted(in) && !exists && s.maySpawn(in):
			done.merge(result(kube.IgnoreAlreadyExists(r.pods.Create(ctx, api.NumberedPod(s.Cluster, in.ordinal)))))
		case s.wanted(in):
		case exists && (s.settled() || s.Spec.Replicas == 0):
			done.merge(result(kube.IgnoreNotFound(r.pods.Delete(ctx, in.pod.Key))))
		case !exists && s.maySpare(in.name): // with no replicas at all, the claims stay
			done.merge(result(kube.IgnoreNotFound(r.claims.Delete(ctx, in.claim.Key))))
		}
	}
	done.merge(r.dropSlots(ctx, s))
	return done
}

// maySpawn holds back a primary that would come up with an empty disk while
// others have the data. It would start a new database, and the Service would
// send everyone to it. After the failover it can join as a standby.
func (s snapshot) maySpawn(in instance) bool {
	othersRun := slices.ContainsFunc(s.instances, func(other instance) bool {
		return other.pod.UID != 0 && (!other.answered || other.Data >= api.PrimaryData)
	})
	addressed := s.isPrimary(in) || s.service().Spec.Target == in.name
	return s.service().UID != 0 && (!s.Spec.Ephemeral || !addressed || !othersRun)
}

// forceOut frees the name of a Pod whose node will never confirm that it has
// stopped. It may be running still; its volume is what keeps a second from starting.
func (r *reconciler) forceOut(ctx *client.Context, s snapshot, pod api.Pod) outcome {
	switch {
	case pod.Status.Reason != api.NodeLost:
		return outcome{}
	case s.now < pod.Deletion.Deadline:
		return wait(pod.Deletion.Deadline - s.now)
	default:
		return result(kube.IgnoreNotFound(r.pods.ForceDelete(ctx, pod.Meta)))
	}
}

// maySpare reports whether the standbys that stay have all that one which has
// left ever confirmed. Until then, an election must count it.
func (s snapshot) maySpare(name string) bool {
	var confirmed int64
	primary, covering := s.primary(), 0
	if i := slices.IndexFunc(primary.Slots, func(slot api.Slot) bool { return slot.Instance == name }); i >= 0 {
		confirmed = primary.Slots[i].Position
	}
	for _, in := range s.instances {
		if s.wanted(in) && in.isStandby() && in.healthy() && in.Flushed >= confirmed {
			covering++
		}
	}
	return s.settled() && s.Spec.Replicas > 0 && covering >= primary.InEffect.Synchronous
}

// dropSlots lets go of the WAL that is kept for instances which are no more.
func (r *reconciler) dropSlots(ctx *client.Context, s snapshot) (done outcome) {
	for _, slot := range s.primary().Slots {
		if s.settled() && !slices.ContainsFunc(s.instances, func(in instance) bool { return in.name == slot.Instance }) {
			done.merge(result(r.run(ctx, s.primary(), api.Command{Verb: api.DropSlot, Instance: slot.Instance})))
		}
	}
	return done
}
