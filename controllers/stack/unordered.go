package stack

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// atOnce makes every child straight away, and leaves the order to their crashes.
// It gets there, but each false start adds to a backoff that runs on after
// what it lacked has come.
func atOnce(*client.Context, api.Cluster, api.SecretSpec) (bool, error) { return true, nil }
