package stack

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// noDependency is a mistake: every child is created at once, and crashes until what it needs is
// there. That converges, but each failed start lengthens a backoff, which continues after the
// dependency is ready.
type noDependency struct{}

func (noDependency) ready(*client.Context, api.Cluster, api.SecretSpec) (bool, error) {
	return true, nil
}
