package plant

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Plant is one lane's clusters, and the parts around them.
type Plant struct {
	Server *kube.Server
	// Config is the plant as it was at time zero.
	Config *Config
	// Role is the combined role of all the lane's controllers.
	Role api.Role
	// Length is the duration of the run.
	Length time.Duration
	Census *Census
	// Clusters holds the key of every cluster, whether or not it exists now.
	Clusters []kube.Key

	models []any
}

// New builds a plant whose clusters have already converged, for a run of the given length.
func New(server *kube.Server, config Config, role api.Role, length time.Duration) *Plant {
	p := &Plant{Server: server, Config: &config, Role: role, Length: length, models: make([]any, 0, len(config.Parts))}
	server.Register(config.Kinds...)
	if config.Standalone == nil && !config.NoCluster {
		p.nameClusters()
	}
	p.Census = newCensus(server.Store, config.Focus)
	p.each(func(part *Part) func(*Plant) { return part.Build })
	if config.Standalone == nil {
		server.CollectGarbage()
	}
	p.each(func(part *Part) func(*Plant) { return part.Attach })
	spec := config.InitialSpec()
	for _, key := range p.Clusters {
		p.seed(api.NewCluster(key, spec))
	}
	p.each(func(part *Part) func(*Plant) { return part.Start })
	return p
}

// Unmanaged returns a plant with no clusters and no parts, for a test that creates its own objects. The caller
// builds the parts that it needs, and their actions then apply to all objects.
func Unmanaged(server *kube.Server) *Plant {
	return &Plant{Server: server, Config: &Config{Shape: new(Shape)}, Clusters: []kube.Key{{}}}
}

func (p *Plant) each(step func(*Part) func(*Plant)) {
	for _, part := range p.Config.Parts {
		if do := step(part); do != nil {
			do(p)
		}
	}
}

func (p *Plant) nameClusters() {
	c := p.Config
	if c.Count > 1 || c.OtherPods > 0 {
		p.Server.Recorder.Narrow(c.visibility)
	}
	if c.Count > 1 {
		p.Server.SubjectOf = c.clusterIn
	}
	c.seedOtherPods(p.Server)
	for i := range max(c.Count, 1) {
		p.Clusters = append(p.Clusters, c.Key(i))
	}
}

func (p *Plant) seed(cluster api.Cluster) {
	cluster.Status = api.ClusterStatus{ObservedGeneration: 1, Replicas: cluster.Spec.Replicas}
	for _, part := range p.Config.Parts {
		if part.Settle != nil {
			part.Settle(p, &cluster)
		}
	}
	cluster = api.Clusters.View(p.Server.Seed(api.Clusters.Object(cluster)))
	for _, part := range p.Config.Parts {
		if part.Seed != nil {
			part.Seed(p, cluster)
		}
	}
}

// Add registers a part's model: the state that its actions, sensors and observer share.
func (p *Plant) Add(model any) { p.models = append(p.models, model) }

// Model returns the model of type T, or the zero value if the plant has none.
func Model[T any](p *Plant) T {
	model, _ := find[T](p.models)
	return model
}

// StoredClusters returns the clusters that exist in the API server.
func (p *Plant) StoredClusters() (clusters []api.Cluster) {
	for _, o := range p.Server.Append(nil, api.Clusters.Kind, kube.Selector{}) {
		clusters = append(clusters, api.Clusters.View(o))
	}
	return clusters
}

// Edit changes a cluster's spec as a user would, and calls done with the cluster before and after. During an API
// server outage, the edit waits until the server is back.
func (p *Plant) Edit(key kube.Key, edit func(*api.ClusterSpec), done func(before, after *kube.Object)) {
	p.Server.WhenUp(func() {
		before := p.Server.Get(api.Clusters.Kind, key)
		if before == nil {
			return
		}
		cluster := api.Clusters.View(before)
		edit(&cluster.Spec)
		if CheckSpec(api.Clusters.View(before).Spec, cluster.Spec) != nil {
			return
		}
		if after, err := p.Server.Update(record.User, api.Clusters.Object(cluster), kube.Main); err == nil {
			done(before, after)
		}
	})
}

// ControllerView holds the sensors and actuators that the parts offer to one controller. They survive the
// controller's crashes.
type ControllerView struct {
	Plant *Plant
	// UnderTest is set for the controller that faults affect.
	UnderTest bool
	offers    []any
}

// ControllerView returns a new view for one controller.
func (p *Plant) ControllerView(underTest bool) *ControllerView {
	return &ControllerView{Plant: p, UnderTest: underTest, offers: make([]any, len(p.Config.Parts))}
}

// Of returns what a part offers, or nil. It is an [api.Sensors].
func (s *ControllerView) Of(name api.Part) any {
	for i, part := range s.Plant.Config.Parts {
		if part.Name == name && part.Offer != nil {
			if s.offers[i] == nil {
				s.offers[i] = part.Offer(s)
			}
			return s.offers[i]
		}
	}
	return nil
}
