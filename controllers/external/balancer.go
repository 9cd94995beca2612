package external

import "github.com/loopsim/loopsim/plant/api"

// balancer keeps a load balancer for each cluster, sized for its replicas.
type balancer struct{ *resources }

// converge compares, and only then acts. With nothing wrong it is one read.
func (b balancer) converge(p *pass) error {
	want := p.cluster.Spec.Replicas
	have, err := b.ensure(p, &p.ledger.Steps[0], api.Order{Type: api.Balancer, Size: want})
	if err != nil || have.Size == want {
		return err
	}
	return b.cloud.Resize(p.Context, have.ID, want)
}
