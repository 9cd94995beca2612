package postgres_test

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

// fixture is a primary and a standby with no controller. A test sends them commands as a person with a shell
// would.
type fixture struct {
	*testing.T
	*pods.Pods
	ctx    *client.Context
	db     api.Database
	pg     *postgres.Cluster
	server *kube.Server
	lane   *record.Lane
}

type noObserver struct{}

func (noObserver) Read(*kube.Kind, kube.Selector, []*kube.Object) {}
func (noObserver) Sensed(kube.UID, float64)                       {}
func (noObserver) Committed(client.Call, *kube.Object)            {}

// withDatabase runs steps against a database with the default options, as modified by change. Postgres starts in
// 0.2 s, as measured on a real machine.
func withDatabase(t *testing.T, change func(*plant.Config), steps func(fixture)) {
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
		steps(fixture{t, pods.Of(p), client.NewConn(server, "person", "person", noObserver{}).NewContext(process), api.Sensors(p.ControllerView(true).Of).Database(), postgres.FleetOf(p).Clusters[0], server, lane})
		finished = true
	})
	if err := k.Run(100 * time.Hour); err != nil || !finished {
		t.Fatalf("the steps did not finish: %v", err)
	}
}

// do runs commands that must succeed, and waits after each for its effects.
func (r fixture) do(name string, verbs ...api.Verb) {
	r.Helper()
	for _, verb := range verbs {
		if err := r.try(name, api.Command{Verb: verb}); err != nil {
			r.Errorf("%s of %s: %v", verb, name, err)
		}
	}
}

func (r fixture) try(name string, c api.Command) error {
	defer r.ctx.Sleep(7 * time.Second)
	return r.db.Run(r.ctx, name, time.Second, c)
}

func (r fixture) edit(name string, change func(*api.Parameters)) {
	r.Helper()
	file := r.settings(name).OnDisk
	change(&file)
	r.check("writing the file succeeds", r.db.Run(r.ctx, name, time.Second, api.Command{Verb: api.Configure, Parameters: file}) == nil)
}

func (r fixture) setMaxConnections(name string, n int) {
	r.Helper()
	r.edit(name, func(p *api.Parameters) { p.MaxConnections = n })
}

func (r fixture) health(name string) api.Health {
	r.Helper()
	h, err := r.db.Health(r.ctx, name, time.Second)
	if err != nil {
		r.Errorf("the health of %s: %v", name, err)
	}
	return h
}

func (r fixture) settings(name string) api.Settings {
	r.Helper()
	s, err := r.db.Settings(r.ctx, name, time.Second)
	if err != nil {
		r.Errorf("the settings of %s: %v", name, err)
	}
	return s
}

// gauge returns the current value of one of an instance's gauges.
func (r fixture) gauge(instance, name string) float64 {
	series := r.lane.Entity(record.Ref{Kind: "Postgres", Name: instance}).Gauges[r.lane.EntityKind("Postgres").GaugeIndex(name)]
	return series.At(record.Time(r.ctx.Now()))
}

func (r fixture) check(what string, holds bool) {
	r.Helper()
	if !holds {
		r.Errorf("at %s, expected: %s", record.Time(r.ctx.Now()), what)
	}
}

func (r fixture) paused() bool { h := r.health(standby); return h.Up && h.Trouble == api.LowLimit }

func (r fixture) refusesToStart() bool {
	h := r.health(standby)
	return !h.Up && h.Trouble == api.LowLimit
}

func (r fixture) standbyHealthy() bool {
	h := r.health(standby)
	return h.Up && h.Streaming && h.Trouble == "" && r.gauge(standby, "lag") < 0.1
}

func options(c *plant.Config) *postgres.Options { return plant.OptionsOf[postgres.Options](c) }
