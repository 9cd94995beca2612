package plant_test

import (
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/parts"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

const primary, standby = "db-0", "db-1"

// rig is a primary and a standby with no controller, and a shell on each.
type rig struct {
	*testing.T
	*pods.Pods
	ctx    *client.Context
	db     api.Database
	pg     *postgres.Cluster
	server *kube.Server
	lane   *record.Lane
}

type unobserved struct{}

func (unobserved) Read(*kube.Kind, kube.Selector, []*kube.Object) {}
func (unobserved) Sensed(kube.UID, float64)                       {}
func (unobserved) Committed(client.Call, *kube.Object)            {}

// byHand runs a session against a plant of the defaults, as change alters them.
// Postgres starts in 0.2 s, as it did on a bare machine.
func byHand(t *testing.T, change func(*plant.Config), session func(rig)) {
	t.Helper()
	config := plant.Config{Shape: parts.All.Shape(api.DatabasePart)}
	decl.SetDefaults(config.Sections(parts.All))
	config.Spec.Replicas, plant.OptionsOf[pods.Options](&config).Nodes.PodStart = 2, sim.Fixed(200*time.Millisecond)
	if change != nil {
		change(&config)
	}
	k, lane, finished := sim.New(1), new(record.Lane), false
	defer k.Close()
	server := kube.NewServer(k, record.NewRecorder(k, lane, record.Full, sim.MaxDuration, 0), kube.Config{})
	p := plant.New(server, config, api.Role{}, sim.MaxDuration)
	k.Go(func(process *sim.Process) {
		session(rig{t, pods.Of(p), client.NewConn(server, "person", "person", unobserved{}).NewContext(process), api.Sensors(p.ControllerView(true).Of).Database(), postgres.FleetOf(p).Clusters[0], server, lane})
		finished = true
	})
	if err := k.Run(100 * time.Hour); err != nil || !finished {
		t.Fatalf("the session did not finish: %v", err)
	}
}

// do gives commands that must succeed, and leaves time for what they start.
func (r rig) do(name string, verbs ...api.Verb) {
	r.Helper()
	for _, verb := range verbs {
		if err := r.try(name, api.Command{Verb: verb}); err != nil {
			r.Errorf("%s of %s: %v", verb, name, err)
		}
	}
}

func (r rig) try(name string, c api.Command) error {
	defer r.ctx.Sleep(7 * time.Second)
	return r.db.Run(r.ctx, name, time.Second, c)
}

func (r rig) edit(name string, change func(*api.Parameters)) {
	r.Helper()
	file := r.settings(name).OnDisk
	change(&file)
	r.is("writing the file succeeds", r.db.Run(r.ctx, name, time.Second, api.Command{Verb: api.Configure, Parameters: file}) == nil)
}

func (r rig) limit(name string, n int) {
	r.Helper()
	r.edit(name, func(p *api.Parameters) { p.MaxConnections = n })
}

func (r rig) health(name string) api.Health {
	r.Helper()
	h, err := r.db.Health(r.ctx, name, time.Second)
	if err != nil {
		r.Errorf("the health of %s: %v", name, err)
	}
	return h
}

func (r rig) settings(name string) api.Settings {
	r.Helper()
	s, err := r.db.Settings(r.ctx, name, time.Second)
	if err != nil {
		r.Errorf("the settings of %s: %v", name, err)
	}
	return s
}

// gauge returns one of an instance's, as it is now.
func (r rig) gauge(instance, name string) float64 {
	series := r.lane.Entity(record.Ref{Kind: "Postgres", Name: instance}).Gauges[r.lane.EntityKind("Postgres").GaugeIndex(name)]
	return series.At(record.Time(r.ctx.Now()))
}

func (r rig) is(what string, holds bool) {
	r.Helper()
	if !holds {
		r.Errorf("at %s, it is not so that %s", record.Time(r.ctx.Now()), what)
	}
}

func (r rig) paused() bool { h := r.health(standby); return h.Up && h.Trouble == api.LowLimit }

func (r rig) refusesToStart() bool { h := r.health(standby); return !h.Up && h.Trouble == api.LowLimit }

func (r rig) clean() bool {
	h := r.health(standby)
	return h.Up && h.Streaming && h.Trouble == "" && r.gauge(standby, "lag") < 0.1
}

func options(c *plant.Config) *postgres.Options { return plant.OptionsOf[postgres.Options](c) }
