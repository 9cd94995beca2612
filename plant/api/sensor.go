package api

import (
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// Sensors are the plant's sensors. Each starts when it is first asked for.
type Sensors interface {
	// Ready counts each cluster's ready Pods.
	Ready() Sensor
	// Database reaches the instances, or is nil if the plant is Pods alone.
	Database() Database
	// CPU measures the Pods under load, or is nil if there is none.
	CPU() CPU
	// Linear is nil unless the plant is a transfer function.
	Linear() Linear
	// Cloud returns a client of the cloud, which a design must have among its Parts.
	Cloud(CloudOptions) Cloud
	// Git is nil unless the plant has a repository.
	Git() Repository
}

// Sensor measures one thing of each cluster, perhaps late and roughly.
type Sensor interface {
	// Read returns the latest reading, and takes no time.
	Read(ctx *client.Context, cluster kube.UID) Reading
	// Samples calls wake with a cluster's key whenever there is news of it,
	// until stop is called.
	Samples(wake func(kube.Key)) (stop func())
}

// Reading is a measured value.
type Reading struct {
	Value float64
	// Sample numbers the measurement, from 1, so that one that has been acted
	// on can be told from a new one with the same value.
	Sample int64
}
