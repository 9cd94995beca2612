package api

import (
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// Sensors are a controller's access to the parts of the plant, other than through the
// API server. The function returns what a part offers, or nil if the plant lacks that part.
// A sensor starts when it is first asked for.
type Sensors func(Part) any

// Ready counts each cluster's ready Pods.
func (s Sensors) Ready() Sensor { return offered[Sensor](s, PodsPart) }

func offered[T any](s Sensors, part Part) T {
	t, _ := s(part).(T)
	return t
}

// Sensor measures one quantity for each cluster. Readings may be delayed and noisy.
type Sensor interface {
	// Read returns the latest reading, and takes no time.
	Read(ctx *client.Context, cluster kube.UID) Reading
	// Samples calls wake with a cluster's key whenever the cluster has a new reading, until stop
	// is called.
	Samples(wake func(kube.Key)) (stop func())
}

// Reading is a measured value.
type Reading struct {
	Value float64
	// Sample numbers the measurements from 1, so that a controller can tell a new measurement from
	// an old one with the same value.
	Sample int64
}
