package operator

import (
	"cmp"
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// status reports the snapshot, with the steps' notes. It is an update and no
// patch, so it conflicts unless the cluster is still as this pass saw it.
func (r *reconciler) status(ctx *client.Context, s snapshot, notes []note) outcome {
	status := s.Status
	status.ObservedGeneration, status.Replicas = r.stamp(s.Generation), 0
	for _, in := range s.instances {
		if in.pod.UID != 0 && !in.pod.Terminating() {
			status.Replicas++
		}
	}
	if primary := s.primary(); primary.Up && primary.Data == api.PrimaryData {
		status.Version, status.Synchronous, status.RestartedAt = primary.Version, primary.InEffect.Synchronous, 0
	}
	for _, note := range notes {
		note(&status)
	}
	status.Conditions = api.Conditions{
		Ready:      api.Unless(cmp.Or(s.shortfall(), s.drift())),
		Configured: api.Unless(s.drift()),
		Observed:   api.Unless(s.blindSpot()),
		DiskSpace:  api.Unless(s.crowding(r.growth.Threshold)),
	}
	if status == s.Status {
		return outcome{} // or each pass would wake the next
	}
	return result(r.clusters.UpdateStatus(ctx, s.Cluster, status))
}

// The messages name no number that moves, which would change the status in every pass.

func (s snapshot) shortfall() string {
	if s.Spec.Replicas > 0 && !s.settled() {
		return "there is no primary"
	}
	for _, in := range s.instances {
		switch {
		case !s.wanted(in) && in.pod.UID != 0:
			return in.name + " has yet to go"
		case !s.wanted(in):
		case !in.healthy():
			return in.name + " is not healthy"
		case in.Version != s.Spec.Version:
			return fmt.Sprintf("%s runs version %d", in.name, in.Version)
		case !s.Spec.Ephemeral && in.claim.Status.Capacity < s.Spec.Storage:
			return "the disk of " + in.name + " has yet to grow"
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
			return in.name + " runs with other parameters"
		}
	}
	return ""
}

// blindSpot names a sensor that should have answered, and did not.
func (s snapshot) blindSpot() string {
	for _, in := range s.instances {
		if !in.answered && in.pod.Status.Ready && !in.pod.Terminating() {
			return in.name + " does not answer"
		}
	}
	if s.disks.Failing {
		return "the disk sensor is out"
	}
	return ""
}

func (s snapshot) crowding(threshold float64) string {
	for _, disk := range s.disks.Disks {
		if disk.Usage() >= threshold {
			return "the disk of " + disk.Instance + " is above the threshold"
		}
	}
	return ""
}
