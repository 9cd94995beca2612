package operator

import (
	"cmp"
	"errors"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// pod keeps a Pod for each instance that is wanted, and takes away the rest.
func (r *reconciler) pod(ctx *client.Context, s snapshot) (done outcome) {
	var missing []instance
	for _, in := range s.instances {
		switch exists := in.pod.UID != 0; {
		case in.pod.Terminating():
			done.merge(r.forceOut(ctx, s, in))
		case s.wanted(in) && !exists && s.maySpawn(in):
			missing = append(missing, in)
		case s.wanted(in):
		case exists && (s.settled() || s.Spec.Replicas == 0):
			done.merge(result(kube.IgnoreNotFound(r.pods.Delete(ctx, in.pod.Key))))
		case !exists && s.maySpare(in.name): // with no replicas at all, the claims stay
			done.merge(result(r.retire(ctx, s, in)))
		}
	}
	done.merge(result(r.spawn(ctx, s, missing)))
	done.merge(r.dropSlots(ctx, s))
	return done
}

// spawn creates as many of the missing Pods as the spec has room for. While a scale-down
// is unfinished, those that are to go still take up that room.
func (r *reconciler) spawn(ctx *client.Context, s snapshot, missing []instance) error {
	if len(missing) == 0 {
		return nil
	}
	room, err := r.room(ctx, s)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(missing, s.isPrimary); i >= 0 && room <= i { // it must not wait for the others
		missing = missing[i:][:1]
		if room <= 0 {
			return r.makeRoom(ctx, s)
		}
	}
	for _, in := range missing[:min(len(missing), max(room, 0))] {
		err = errors.Join(err, kube.IgnoreAlreadyExists(r.pods.Create(ctx, api.NumberedPod(s.Cluster, in.ordinal))))
	}
	return err
}

// room returns how many more Pods there may be. It asks the API server, since a cache may
// lack the Pods that a larger spec asked for, and that spec too.
func (r *reconciler) room(ctx *client.Context, s snapshot) (int, error) {
	current, err := r.liveClusters.Get(ctx, s.Key)
	if err != nil || current.UID != s.UID || current.Spec.Replicas != s.Spec.Replicas {
		return 0, cmp.Or(err, errStale)
	}
	pods, err := r.livePods.List(ctx, kube.OwnedBy(s.Meta))
	return s.Spec.Replicas - len(slices.DeleteFunc(pods, func(pod api.Pod) bool { return pod.Terminating() })), err
}

// makeRoom deletes the last Pod, for the sake of a primary that has none. Its claim stays.
// One that is wanted goes only if no failover is to be had.
func (r *reconciler) makeRoom(ctx *client.Context, s snapshot) error {
	for _, in := range slices.Backward(s.instances) {
		if in.pod.UID != 0 && !in.pod.Terminating() && (!s.wanted(in) || s.Status.Failover.Lacks != "") {
			return kube.IgnoreNotFound(r.pods.Delete(ctx, in.pod.Key))
		}
	}
	return nil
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
// One that is not wanted stays: it may yet confirm commits, so elections must count it.
func (r *reconciler) forceOut(ctx *client.Context, s snapshot, in instance) outcome {
	switch pod := in.pod; {
	case pod.Status.Reason != api.NodeLost || !s.wanted(in):
		return outcome{}
	case s.now < pod.Deletion.Deadline:
		return wait(pod.Deletion.Deadline - s.now)
	default:
		return result(kube.IgnoreNotFound(r.pods.ForceDelete(ctx, pod.Meta)))
	}
}

// retire deletes the claim of an instance that has left. Its slot goes first, which
// fails if it still streams, on a node that was given up for lost.
func (r *reconciler) retire(ctx *client.Context, s snapshot, in instance) error {
	if err := r.run(ctx, s.primary(), api.Command{Verb: api.DropSlot, Instance: in.name}); err != nil {
		return err
	}
	return kube.IgnoreNotFound(r.claims.Delete(ctx, in.claim.Key))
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
