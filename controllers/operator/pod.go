package operator

import (
	"cmp"
	"errors"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// pod maintains a Pod for each wanted instance, and deletes the other Pods.
func (r *operator) pod(ctx *client.Context, s snapshot) (done outcome) {
	var missing []instance
	for _, in := range s.instances {
		switch exists := in.pod.UID != 0; {
		case in.pod.Terminating():
			done.merge(r.forceDelete(ctx, s, in))
		case s.wanted(in) && !exists && s.mayCreatePod(in):
			missing = append(missing, in)
		case s.wanted(in):
		case exists && (s.settled() || s.Spec.Replicas == 0):
			done.merge(result(kube.IgnoreNotFound(r.pods.Delete(ctx, in.pod.Key))))
		case !exists && s.mayRetire(in.name): // with no replicas at all, the claims stay
			done.merge(result(r.retire(ctx, s, in)))
		}
	}
	done.merge(result(r.createPods(ctx, s, missing)))
	done.merge(r.dropSlots(ctx, s))
	return done
}

// createPods creates as many of the missing Pods as the spec has room for. During a
// scale-down, the Pods that are not yet deleted still count against that room.
func (r *operator) createPods(ctx *client.Context, s snapshot, missing []instance) error {
	if len(missing) == 0 {
		return nil
	}
	room, err := r.room(ctx, s)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(missing, s.isPrimary); i >= 0 && room <= i { // the primary must not wait for the standbys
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

// room returns how many more Pods may be created. It asks the API server, because the cache
// may lack both a larger spec and the Pods that were created for it.
func (r *operator) room(ctx *client.Context, s snapshot) (int, error) {
	current, err := r.liveClusters.Get(ctx, s.Key)
	if err != nil || current.UID != s.UID || current.Spec.Replicas != s.Spec.Replicas {
		return 0, cmp.Or(err, errStale)
	}
	pods, err := r.livePods.List(ctx, kube.OwnedBy(s.Meta))
	return s.Spec.Replicas - len(slices.DeleteFunc(pods, func(pod api.Pod) bool { return pod.Terminating() })), err
}

// makeRoom deletes the last Pod, so that a primary without a Pod can get one. The claim stays.
// A wanted instance's Pod is deleted only if no failover is possible.
func (r *operator) makeRoom(ctx *client.Context, s snapshot) error {
	for _, in := range slices.Backward(s.instances) {
		if in.pod.UID != 0 && !in.pod.Terminating() && (!s.wanted(in) || s.Status.Failover.Lacks != "") {
			return kube.IgnoreNotFound(r.pods.Delete(ctx, in.pod.Key))
		}
	}
	return nil
}

// mayCreatePod holds back a primary that would start with an empty disk while other instances
// have the data. It would initialize a new database, and the Service would send every client
// to it. After the failover it can join as a standby.
func (s snapshot) mayCreatePod(in instance) bool {
	othersRun := slices.ContainsFunc(s.instances, func(other instance) bool {
		return other.pod.UID != 0 && (!other.answered || other.Data >= api.PrimaryData)
	})
	addressed := s.isPrimary(in) || s.service().Spec.Target == in.name
	return s.service().UID != 0 && (!s.Spec.Ephemeral || !addressed || !othersRun)
}

// forceDelete frees the name of a Pod whose node will never confirm that it has stopped. The
// Pod may still be running; its attached volume keeps a second copy from starting. An unwanted
// Pod is left alone: it may still acknowledge commits, so elections must count it.
func (r *operator) forceDelete(ctx *client.Context, s snapshot, in instance) outcome {
	switch pod := in.pod; {
	case pod.Status.Reason != api.NodeLost || !s.wanted(in):
		return outcome{}
	case s.now < pod.Deletion.Deadline:
		return wait(pod.Deletion.Deadline - s.now)
	default:
		return result(kube.IgnoreNotFound(r.pods.ForceDelete(ctx, pod.Meta)))
	}
}

// retire deletes the claim of an instance that was scaled away. It drops the replication slot
// first, which fails if the instance is still streaming from a node that was considered lost.
func (r *operator) retire(ctx *client.Context, s snapshot, in instance) error {
	if !s.Spec.Follower { // a follower has no slots
		if err := r.run(ctx, s.primary(), api.Command{Verb: api.DropSlot, Instance: in.name}); err != nil {
			return err
		}
	}
	return kube.IgnoreNotFound(r.claims.Delete(ctx, in.claim.Key))
}

// mayRetire reports whether the remaining standbys have all the WAL that a removed standby
// ever acknowledged. Until they do, an election must count the removed standby.
func (s snapshot) mayRetire(name string) bool {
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

// dropSlots drops the replication slots of instances that no longer exist, which frees their
// WAL.
func (r *operator) dropSlots(ctx *client.Context, s snapshot) (done outcome) {
	for _, slot := range s.primary().Slots {
		if s.settled() && !slices.ContainsFunc(s.instances, func(in instance) bool { return in.name == slot.Instance }) {
			done.merge(result(r.run(ctx, s.primary(), api.Command{Verb: api.DropSlot, Instance: slot.Instance})))
		}
	}
	return done
}
