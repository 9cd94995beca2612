package plant

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// DeleteCluster deletes a cluster as a user would, and calls done if there was one.
func (p *Plant) DeleteCluster(key kube.Key, propagation kube.Propagation, done func()) {
	p.server.WhenUp(func() {
		if _, err := p.server.DeleteWith(record.User, api.Clusters.Kind, key, kube.DeleteOptions{Propagation: propagation}); err == nil {
			done()
		}
	})
}

// CreateCluster makes a cluster anew, with the spec of time zero as edit leaves
// it. It calls done unless the name is still taken.
func (p *Plant) CreateCluster(key kube.Key, edit func(*api.ClusterSpec), done func(created *kube.Object)) {
	p.server.WhenUp(func() {
		cluster := api.NewCluster(key, p.config.spec())
		edit(&cluster.Spec)
		if p.config.Database && CheckSpec(cluster.Spec, cluster.Spec) != nil {
			return
		}
		if created, err := p.server.Create(record.User, api.Clusters.Object(cluster)); err == nil {
			done(created)
		}
	})
}

// RemoveFinalizers strips a cluster's, or the one with a name, as a user who has
// tired of waiting would. It calls done if there was one.
func (p *Plant) RemoveFinalizers(key kube.Key, name string, done func()) {
	p.server.WhenUp(func() {
		cluster := api.Clusters.View(p.server.Get(api.Clusters.Kind, key))
		had := len(cluster.Finalizers)
		if cluster.RemoveFinalizer(name); name == "" {
			cluster.Finalizers = nil
		}
		if len(cluster.Finalizers) < had {
			_, _ = p.server.Update(record.User, api.Clusters.Object(cluster), kube.Main) // nothing refuses a fresh copy with fewer finalizers
			done()
		}
	})
}
