package operator

import (
	"cmp"
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// status writes the status from the snapshot and the steps' edits. It uses an update, not a
// patch, so the write conflicts if the cluster has changed since the snapshot.
func (r *operator) status(ctx *client.Context, s snapshot, edits []statusEdit) outcome {
	status := s.Status
	status.ObservedGeneration, status.Replicas = 0, 0
	if r.observedGeneration {
		status.ObservedGeneration = s.Generation
	}
	for _, in := range s.instances {
		if in.pod.UID != 0 && !in.pod.Terminating() {
			status.Replicas++
		}
	}
	if primary := s.primary(); primary.Up && primary.Data == api.PrimaryData {
		status.Version, status.Synchronous, status.RestartedAt = primary.Version, primary.InEffect.Synchronous, 0
	}
	for _, edit := range edits {
		edit(&status)
	}
	status.Conditions = api.Conditions{
		Ready:      api.Unless(cmp.Or(s.unreadyReason(), s.drift())),
		Configured: api.Unless(s.drift()),
		Observed:   api.Unless(s.sensorFailure()),
		DiskSpace:  api.Unless(s.diskPressure(r.growth.Threshold)),
		Archiving:  status.Conditions.Archiving, Restored: status.Conditions.Restored,
	}
	if status == s.Status {
		return outcome{} // a needless write would trigger another reconcile
	}
	return result(r.clusters.UpdateStatus(ctx, s.Cluster, status))
}

// The messages below contain no changing numbers, which would change the status in every
// reconcile.

func (s snapshot) unreadyReason() string {
	if s.needsRestore() {
		return "a restore has not ended"
	}
	if s.Spec.Replicas > 0 && !s.settled() {
		return "there is no primary"
	}
	for _, in := range s.instances {
		switch {
		case !s.wanted(in) && in.pod.UID != 0:
			return in.name + " has not been removed yet"
		case !s.wanted(in):
		case !in.healthy():
			return in.name + " is not healthy"
		case in.unready:
			return "the Pod " + in.name + " is not ready"
		case in.Version != s.Spec.Version:
			return fmt.Sprintf("%s runs version %d", in.name, in.Version)
		case !s.Spec.Ephemeral && in.claim.Status.Capacity < s.Spec.Storage:
			return "the disk of " + in.name + " has not been expanded yet"
		}
	}
	return ""
}

func (s snapshot) drift() string {
	for _, in := range s.instances {
		if in.Up && in.PendingRestart {
			return in.name + " needs a restart"
		}
		if in.Up && in.InEffect != s.Spec.Parameters {
			return in.name + " runs with different parameters"
		}
	}
	return ""
}

// sensorFailure describes a sensor that should have answered and did not, or returns "".
func (s snapshot) sensorFailure() string {
	for _, in := range s.instances {
		if !in.answered && in.pod.Status.Ready && !in.pod.Terminating() {
			return in.name + " does not answer"
		}
	}
	if s.disks.Failing {
		return "the disk sensor has failed"
	}
	return ""
}

func (s snapshot) diskPressure(threshold float64) string {
	for _, disk := range s.disks.Disks {
		if disk.Usage() >= threshold {
			return "the disk of " + disk.Instance + " is above the threshold"
		}
	}
	return ""
}
