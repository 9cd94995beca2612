package operator

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// trustLastWrite is a mistake: once this spec has been applied, it saves itself
// the question. That compares the spec with a memory of the spec, which always
// agrees. The loop is open, and nothing that changes the server is ever seen.
func (r *reconciler) trustLastWrite(ctx *client.Context, cluster api.Cluster, name string) (api.Settings, error) {
	if cluster.Status.ObservedGeneration == cluster.Generation && cluster.Status.Conditions.Configured.True {
		ctx.HoldBack(&notAsking)
		return api.Settings{OnDisk: cluster.Spec.Parameters, InEffect: cluster.Spec.Parameters}, nil
	}
	return r.askSettings(ctx, cluster, name)
}

var notAsking = record.Hold{Code: "not-asking", Text: "had stopped asking Postgres for its settings"}
