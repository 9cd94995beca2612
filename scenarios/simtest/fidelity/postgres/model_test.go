//go:build fidelity && linux

package postgres

import (
	"slices"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/parts"
	"github.com/loopsim/loopsim/plant/pods"
	model "github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// rest is long enough for a start, a rewind and a stream's next try.
	rest        = 15 * time.Second
	callTimeout = time.Second
)

// modelPair is a plant with no controller. Its methods run in a simulated process,
// where a test may not stop, so they note errors and go on.
type modelPair struct {
	t       *testing.T
	ctx     *client.Context
	config  plant.Config
	plant   *plant.Plant
	cluster *model.Cluster
	agents  api.Database
	server  *kube.Server
	lane    *record.Lane
}

type unobserved struct{}

func (unobserved) Read(*kube.Kind, kube.Selector, []*kube.Object) {}
func (unobserved) Sensed(kube.UID, float64)                       {}
func (unobserved) Committed(client.Call, *kube.Object)            {}

// simulate runs a function on a pair whose clients are idle.
func simulate(t *testing.T, parameters api.Parameters, use func(pair)) {
	config := plant.Config{Shape: parts.All.Shape(api.DatabasePart)}
	decl.SetDefaults(config.Sections(parts.All))
	config.Spec.Replicas, config.Spec.Parameters = 2, parameters
	plant.OptionsOf[pods.Options](&config).Nodes.PodStart, plant.OptionsOf[model.Options](&config).Clients.Load = sim.Fixed(200*time.Millisecond), model.Load{Connections: 1}

	k, lane, finished := sim.New(1), new(record.Lane), false
	defer k.Close()
	server := kube.NewServer(k, record.NewRecorder(k, lane, record.Full, sim.MaxDuration, 0), kube.Config{})
	p := plant.New(server, config, api.Role{}, sim.MaxDuration)
	k.Go(func(process *sim.Process) {
		ctx := client.NewConn(server, "person", "person", unobserved{}).NewContext(process)
		use(&modelPair{t, ctx, config, p, model.FleetOf(p).Clusters[0], api.Sensors(p.ControllerView(true).Of).Database(), server, lane})
		finished = true
	})
	if err := k.Run(24 * time.Hour); err != nil || !finished {
		t.Fatalf("the simulation did not finish: %v", err)
	}
}

func (m member) pod() string { return [...]string{"db-0", "db-1"}[m] }

func (p *modelPair) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Errorf("the model, at %s: %v", p.ctx.Now(), err)
	}
}

func (p *modelPair) aim(m member) pods.Aim {
	return pods.Aim{Cluster: p.cluster.Key(), Target: m.pod(), Count: 1, Hits: new(int)}
}

func (p *modelPair) health(m member) api.Health {
	h, err := p.agents.Health(p.ctx, m.pod(), callTimeout)
	p.check(err)
	return h
}

func (p *modelPair) edit(m member, change func(*api.Parameters)) {
	p.cluster.Edit(p.uid(m), change, "")
}

func (p *modelPair) command(m member, verb api.Verb) bool {
	return p.agents.Run(p.ctx, m.pod(), callTimeout, api.Command{Verb: verb, Instance: m.other().pod()}) != nil
}

// hold keeps the kubelet from starting a server again: the real ones have none.
func (p *modelPair) hold(m member) {
	p.check(p.agents.Run(p.ctx, m.pod(), callTimeout, api.Command{Verb: api.Stop}))
}

func (p *modelPair) crash() {
	all := pods.Of(p.plant)
	all.Kill(all.Postgres, p.aim(first), 0)
	p.hold(first)
}

func (p *modelPair) delayReplay() {
	p.cluster.Slow(p.uid(second), model.Slowness{Replay: true, Lag: time.Hour}, sim.Never)
}

func (p *modelPair) commit(n int) bool {
	p.cluster.ChangeLoad(func(l *model.Load) { l.Writes = 1 }, time.Duration(n)*time.Second)
	p.ctx.Sleep(time.Duration(n) * time.Second)
	return p.cluster.Vitals.Writable == 0
}

func (p *modelPair) load(bytes int64) {
	p.cluster.Import(float64(bytes), float64(bytes)/rest.Seconds())
	p.ctx.Sleep(rest)
}

// checkpoint waits until just after the next timed one, so no other comes in the steps that follow.
func (p *modelPair) checkpoint() {
	period := plant.OptionsOf[model.Options](&p.config).Checkpoint
	p.ctx.Sleep(period - p.ctx.Now()%period + time.Second)
}

func (p *modelPair) lost() int {
	cluster := api.Clusters.View(p.server.Get(api.Clusters.Kind, p.cluster.Key()))
	service := api.Services.View(p.server.Get(api.Services.Kind, api.PrimaryService(cluster, "").Key))
	service.Spec.Target = second.pod()
	_, err := p.server.Update(record.User, api.Services.Object(service), kube.Main)
	p.check(err)
	p.ctx.Sleep(rest)
	totals, _ := p.cluster.Finish()
	return totals.LostWrites
}

func (p *modelPair) measure() (s sizes) {
	h := p.health(first)
	for _, slot := range h.Slots {
		if !slot.Lost {
			s.Retained += float64(h.Flushed - slot.Position)
		}
	}
	in := p.lane.Entity(record.Ref{Kind: "Postgres", Name: first.pod()})
	s.WAL = in.Gauges[p.lane.EntityKind(in.Kind).GaugeIndex("WAL")].At(record.Time(p.ctx.Now()))
	return s
}

func (p *modelPair) look() [2]state {
	p.ctx.Sleep(rest)
	return [2]state{p.state(first), p.state(second)}
}

func (p *modelPair) state(m member) state {
	h := p.health(m)
	if !h.Up {
		p.hold(m)
		return state{Trouble: h.Trouble}
	}
	settings, err := p.agents.Settings(p.ctx, m.pod(), callTimeout)
	p.check(err)
	s := state{
		Up: true, Standby: h.Data == api.StandbyData, Streaming: h.Streaming, Trouble: h.Trouble,
		Slot:           slices.ContainsFunc(h.Slots, func(s api.Slot) bool { return s.Instance == second.pod() }),
		MaxConnections: settings.InEffect.MaxConnections, WorkMem: settings.InEffect.WorkMem, PendingRestart: settings.PendingRestart,
	}
	if !s.Standby || s.Streaming {
		s.Timeline = h.Timeline
	}
	return s
}

func (p *modelPair) uid(m member) kube.UID {
	return p.server.Get(api.Pods.Kind, kube.Key{Namespace: p.cluster.Key().Namespace, Name: m.pod()}).UID
}
