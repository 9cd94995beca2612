package external

import "github.com/loopsim/loopsim/plant/api"

// balancer keeps a load balancer for each cluster, sized for its replicas.
type balancer struct{ *resources }

// converge compares first, and acts only on a difference. If nothing is wrong, it costs one
// read.
func (b balancer) converge(rec *reconciliation) error {
	want := rec.cluster.Spec.Replicas
	have, err := b.ensure(rec, &rec.ledger.Steps[0], api.Order{Type: api.Balancer, Size: want})
	if err != nil || have.Size == want {
		return err
	}
	return b.cloud.Resize(rec.Context, have.ID, want)
}
