package controllers

import (
	"math"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// readyCounter counts only the Pods that a sensor reports as ready. That sounds careful, but a
// Pod takes time to start and the measurement takes time to arrive. Until then the gap looks
// unchanged, so each sample creates more Pods.
type readyCounter struct {
	sensor  api.Sensor
	actedOn map[kube.UID]int64 // the last sample, by cluster
}

func (c readyCounter) count(ctx *client.Context, cluster api.Cluster, pods []api.Pod) (seen, missing int) {
	reading := c.sensor.Read(ctx, cluster.UID)
	ready, desired := max(int(math.Round(reading.Value)), 0), cluster.Spec.Replicas
	switch {
	case ready >= desired:
		return ready, min(desired-len(pods), 0)
	case c.actedOn[cluster.UID] == reading.Sample:
		// Each create triggers another reconcile, which would create more Pods from the same sample.
		return ready, 0
	default:
		c.actedOn[cluster.UID] = reading.Sample
		return ready, desired - ready
	}
}
