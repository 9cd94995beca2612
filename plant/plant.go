package plant

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// MaxReplicas is the most that a spec may ask for.
const MaxReplicas = 1000

// Config is the plant at time zero.
type Config struct {
	Name     string
	Replicas int
	Nodes    nodes.Config
	Ready    sensor.Config
}

// ClusterFields declares the cluster section.
func (c *Config) ClusterFields() []decl.Field {
	return []decl.Field{
		decl.Option("replicas", decl.Count(&c.Replicas, 0, MaxReplicas), "1", "How many Postgres instances are wanted, and running."),
		decl.Option("name", decl.Text(&c.Name).Where(validName), "db", "The cluster's name. Its first Pods are NAME-0, NAME-1 and so on."),
	}
}

func validName(name string) *decl.Problem {
	if name == "" || len(name) > 57 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || name == "node" {
		return &decl.Problem{What: fmt.Sprintf("%q cannot name a cluster", name), Cure: "use up to 57 lower-case letters, digits and hyphens, such as orders-db"}
	}
	return nil
}

// SensorFields declares the sensors section.
func (c *Config) SensorFields() []decl.Field {
	return []decl.Field{
		decl.Section("ready", decl.Mapping(c.Ready.Fields), "Counts the cluster's ready Pods, for a controller with counts: ready."),
	}
}

// Plant is one lane's cluster and machines.
type Plant struct {
	Census *Census

	config  Config
	server  *kube.Server
	pool    *nodes.Pool
	cluster kube.Meta
	ready   *sensor.Sensor
}

// New builds a plant whose cluster has already converged.
func New(server *kube.Server, config Config) *Plant {
	p := &Plant{Census: newCensus(server.Store), config: config, server: server}
	p.pool = nodes.NewPool(server, config.Nodes, p.Census.serving)
	cluster := api.Clusters.View(server.Seed(api.Clusters.Object(api.Cluster{
		Meta:   kube.Meta{Key: kube.Key{Namespace: "default", Name: config.Name}},
		Spec:   api.ClusterSpec{Replicas: config.Replicas},
		Status: api.ClusterStatus{ObservedGeneration: 1, Replicas: config.Replicas},
	})))
	p.cluster = cluster.Meta
	for i := range config.Replicas {
		p.pool.SeedPod(api.NumberedPod(cluster, i))
	}
	return p
}

// Ready returns the sensor that counts ready Pods.
func (p *Plant) Ready() api.Sensor {
	if p.ready == nil {
		p.ready = sensor.New(p.server.Kernel, p.server.Recorder, "ready", p.config.Ready)
		p.Census.Follow(func(t *Tally) { p.ready.Set(t.Cluster, t.UID, float64(t.Ready)) })
	}
	return p.ready
}

// Edit changes the cluster's spec as a user would, and gives done the cluster
// before and after. In an outage the user keeps trying.
func (p *Plant) Edit(edit func(*api.ClusterSpec), done func(before, after *kube.Object)) {
	p.server.WhenUp(func() {
		before := p.server.Get(api.Clusters.Kind, p.cluster.Key)
		cluster := api.Clusters.View(before)
		edit(&cluster.Spec)
		if after, err := p.server.Update(record.User, api.Clusters.Object(cluster), kube.Main); err == nil {
			done(before, after)
		}
	})
}
