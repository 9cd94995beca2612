package operator

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/controllers/internal/collector"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// longestBackoff is low. All steps share it, and one that keeps failing must not
// put the next look at a failover off for minutes.
const longestBackoff = "10s"

// reconciler is the operator's clients and parts. Nothing in it changes once it is built.
type reconciler struct {
	tuning
	db    api.Database
	disks *collector.Disks

	clusters, liveClusters api.ClusterClient
	pods, livePods         api.PodClient
	claims                 api.ClaimClient
	configMaps             plainClient[api.ConfigSpec]
	services               plainClient[api.ServiceSpec]
	leases                 plainClient[api.LeaseSpec]
	poolers                plainClient[api.PoolerSpec]
	certificates           plainClient[api.CertificateSpec]
	backups                plainClient[api.BackupSpec]

	observe  func(*client.Context, kube.Key) (snapshot, error)
	settings func(*client.Context, api.Cluster, string) (api.Settings, error)
	upgrade  func(*client.Context, snapshot) outcome
	fence    func(*client.Context, snapshot) error
	quorum   func(s snapshot, candidates int) bool
	stamp    func(generation int64) int64

	restartPrimary func(*client.Context, snapshot) outcome
}

// tuning is the options that the steps read.
type tuning struct {
	growth                      collector.Growth
	probeTimeout, failoverDelay time.Duration
	rank                        func(a, b instance) int
	rollout                     rollout
}

// Design is the operator's options.
type Design struct {
	tuning
	options                           manager.Options
	resync                            time.Duration
	fencing, quorumCheck, dated       bool
	trusting, givingUp, runbook, torn bool
	notingLate                        bool
}

// mistake is an option that picks the right way, or a wrong one.
func mistake(p *bool, right, wrong string) decl.Type {
	return decl.OneOf(p, decl.Choice[bool]{Word: right}, decl.Choice[bool]{Word: wrong, Value: true})
}

// Fields declares the options.
func (d *Design) Fields() []decl.Field {
	rank := decl.OneOf(&d.rank, decl.Choice[func(a, b instance) int]{Word: "wal", Value: byWAL}, decl.Choice[func(a, b instance) int]{Word: "name", Value: byName})
	order := decl.OneOf(&d.rollout, decl.Choice[rollout]{Word: "safe", Value: safeOrder{}},
		decl.Choice[rollout]{Word: "standbys-first", Value: fixedOrder{}}, decl.Choice[rollout]{Word: "primary-first", Value: fixedOrder{primaryFirst: true}})
	queue := d.options.FieldsUpTo(longestBackoff, api.Clusters.Kind, api.Pods.Kind, api.Claims.Kind)
	return append(slices.Concat(d.growth.Fields(), queue),
		decl.Option("resync", decl.DurationOrOff(&d.resync), "1m", "A timer that queues every cluster: the net under a lost event."),
		decl.Option("probeTimeout", decl.Period(&d.probeTimeout), "1s", "How long it waits for an instance to answer."),
		decl.Option("failoverDelay", decl.Duration(&d.failoverDelay), "10s", "How long the primary must have failed before it is replaced."),
		decl.Option("fencing", decl.Bool(&d.fencing), "true", "The primary takes writes only while it renews a Lease, and a promotion waits until that is free."),
		decl.Option("quorumCheck", decl.Bool(&d.quorumCheck), "true", "With synchronous commit, promote only if enough standbys answer that one must have every commit."),
		decl.Option("rank", rank, "wal", "How it picks the standby to promote: by its position in the WAL, or the first by name."),
		decl.Option("restartOrder", order, "safe", "The order of restarts for max_connections: whichever the change needs, or always the same."),
		decl.Option("noteRestart", mistake(&d.notingLate, "before", "after"), "before", "Whether the status says that the primary restarts on purpose before it is restarted, or after."),
		decl.Option("config", mistake(&d.trusting, "ask", "trust"), "ask", "Whether it asks each server for its parameters, or trusts that a spec once applied still holds."),
		decl.Option("onSensorError", mistake(&d.givingUp, "degrade", "give-up"), "degrade", "Whether a pass goes on without a sensor that fails, or ends in an error."),
		decl.Option("upgrade", mistake(&d.runbook, "resumable", "runbook"), "resumable", "Whether a major upgrade is a step in each pass, or all of them in one."),
		decl.Option("snapshot", mistake(&d.torn, "once", "per-step"), "once", "Whether a pass looks once, or again before each step."),
		decl.Option("observedGeneration", decl.Bool(&d.dated), "true", "Whether the status says which spec it is about."))
}

// Role says what the controller needs and what it looks after.
func (d *Design) Role() api.Role {
	return api.Role{
		LooksAfter: []api.Part{api.PodsPart}, Needs: []api.Part{api.DatabasePart},
		Database: api.DatabaseSetup{Status: true, Undated: !d.dated, Lease: d.fencing},
	}
}

// Setup wires the reconciler to the cluster, all that it owns, and its collectors.
func (d *Design) Setup(m *manager.Manager, sensors api.Sensors) {
	r := d.reconciler(m, sensors.Database())
	var top manager.Reconciler = r
	if d.torn {
		top = torn{r}
	}
	m.Reconcile(top, d.options).
		For(api.Clusters.Kind).
		Owns(api.Pods.Kind).Owns(api.Claims.Kind).Owns(api.ConfigMaps.Kind).Owns(api.Services.Kind).
		Owns(api.Poolers.Kind).Owns(api.Certificates.Kind).Owns(api.Backups.Kind).
		Listen(r.disks.Crossings).Listen(collector.Pulses(m, r.db)).
		Resync(d.resync)
	r.disks.Start(m, r.db)
}

func (d *Design) reconciler(m *manager.Manager, db api.Database) *reconciler {
	r := &reconciler{
		tuning: d.tuning, db: db, disks: collector.WatchDisks(m, d.growth.Threshold),
		clusters: client.For(api.Clusters, m.Cache), pods: client.For(api.Pods, m.Cache), claims: client.For(api.Claims, m.Cache),
		configMaps: client.For(api.ConfigMaps, m.Cache), services: client.For(api.Services, m.Cache), poolers: client.For(api.Poolers, m.Cache),
		certificates: client.For(api.Certificates, m.Cache), backups: client.For(api.Backups, m.Cache),
		liveClusters: client.For(api.Clusters, client.Live), livePods: client.For(api.Pods, client.Live), leases: client.For(api.Leases, client.Live),
		quorum: overlaps, stamp: func(generation int64) int64 { return generation },
	}
	r.observe, r.settings, r.upgrade, r.fence = r.gather, r.askSettings, r.resumeUpgrade, r.createLease
	r.restartPrimary = r.noteThenRestart
	if d.notingLate {
		r.restartPrimary = r.restartThenNote
	}
	if d.givingUp {
		r.observe = r.gatherOrGiveUp
	}
	if d.trusting {
		r.settings = r.trustLastWrite
	}
	if d.runbook {
		r.upgrade = r.runbookUpgrade
	}
	if !d.fencing {
		r.fence = func(*client.Context, snapshot) error { return nil }
	}
	if !d.quorumCheck {
		r.quorum = func(snapshot, int) bool { return true }
	}
	if !d.dated {
		r.stamp = func(int64) int64 { return 0 }
	}
	return r
}

// Loop describes the controller. The file of its mistake, if it has one, comes first.
func (d *Design) Loop() controllers.Loop {
	loop := controllers.Loop{
		Wakes: "on events", Decides: "one snapshot, then small steps", Feedback: api.BySnapshot, Acts: controllers.CommandsPostgres, Period: d.resync,
		MaxSize: d.growth.MaxSize(),
	}
	if d.resync > 0 {
		loop.Wakes += " and every " + decl.FormatDuration(d.resync)
	}
	if d.torn {
		loop.Decides = "a new look before each step"
	}
	files := []string{"reconcile", "snapshot", "role", "election", "database", "rollout", "upgrade", "volume", "pod", "config", "status", "adopt"}
	for _, m := range []struct {
		made bool
		file string
	}{{d.trusting, "lastwrite"}, {d.givingUp, "giveup"}, {d.runbook, "runbook"}, {d.notingLate, "latenote"}, {d.torn, "torn"}, {d.rollout != safeOrder{}, "fixedorder"}} {
		if m.made {
			files = slices.Insert(files, 0, m.file)
		}
	}
	for _, file := range files {
		loop.Files = append(loop.Files, "operator/"+file+".go")
	}
	return loop
}
