package operator

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/controllers/internal/collector"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// longestBackoff is low because all steps share it. A step that keeps failing must not delay
// the next check of a failover by minutes.
const longestBackoff = "10s"

// operator holds the clients and options that the steps use. Nothing in it changes once it is
// built.
type operator struct {
	tuning
	db api.Database
	// archive is nil if the plant has no bucket.
	archive api.Archive
	disks   *collector.Disks

	clusters, liveClusters api.ClusterClient
	pods, livePods         api.PodClient
	claims                 api.ClaimClient
	configMaps             plainClient[api.ConfigSpec]
	services               plainClient[api.ServiceSpec]
	leases                 plainClient[api.LeaseSpec]
	poolers                plainClient[api.PoolerSpec]
	certificates           plainClient[api.CertificateSpec]
	backups                plainClient[api.BackupSpec]

	// hasProbes means that the kubelet probes the Pods.
	hasProbes bool
	// drainable means that the plant's nodes can be drained. Otherwise these clients are not used.
	drainable bool
	nodes     client.Client[api.NodeSpec, api.NodeStatus]
	budgets   api.BudgetClient
}

// tuning holds the options that the steps read.
type tuning struct {
	growth                                   collector.Growth
	probeTimeout, failoverDelay              time.Duration
	rank                                     ranking
	rollout                                  rollout
	fencing, quorumCheck, observedGeneration bool
	keepsBudgets, switchover                 bool
}

// Design is the operator's options.
type Design struct {
	tuning
	options  manager.Options
	resync   time.Duration
	forecast collector.Forecast
	// Each of these selects a broken variant.
	trustConfig, giveUp, runbook, restartFirst, snapshotPerStep bool
}

// mistake declares an option with a right value and a wrong one. The wrong value sets *p.
func mistake(p *bool, right, wrong string) decl.Type {
	return decl.OneOf(p, decl.Choice[bool]{Word: right}, decl.Choice[bool]{Word: wrong, Value: true})
}

// Fields declares the options.
func (d *Design) Fields() []decl.Field {
	rank := decl.OneOf(&d.rank, decl.Choice[ranking]{Word: "wal", Value: byWAL{}}, decl.Choice[ranking]{Word: "name", Value: byName{}})
	order := decl.OneOf(&d.rollout, decl.Choice[rollout]{Word: "safe", Value: safeOrder{}},
		decl.Choice[rollout]{Word: "standbys-first", Value: fixedOrder{}}, decl.Choice[rollout]{Word: "primary-first", Value: fixedOrder{primaryFirst: true}})
	queue := d.options.FieldsUpTo(longestBackoff, api.Clusters.Kind, api.Pods.Kind, api.Claims.Kind)
	return append(slices.Concat(d.growth.Fields(), queue),
		decl.Option("forecast", d.forecast.Type(), "", "A Kalman filter estimates each disk's fill rate from the samples, so that the disk is expanded before it reaches the threshold."),
		decl.Option("resync", decl.DurationOrOff(&d.resync), "1m", "A timer that queues every cluster, to recover from lost events."),
		decl.Option("probeTimeout", decl.Period(&d.probeTimeout), "1s", "How long it waits for an instance to answer."),
		decl.Option("failoverDelay", decl.Duration(&d.failoverDelay), "10s", "How long the primary must have failed before it is replaced."),
		decl.Option("fencing", decl.Bool(&d.fencing), "true", "The primary accepts writes only while it renews a Lease, and a promotion waits until that Lease is free."),
		decl.Option("quorumCheck", decl.Bool(&d.quorumCheck), "true", "With synchronous commit, promote only if enough standbys answer to guarantee that one of them has every commit."),
		decl.Option("budgets", decl.Bool(&d.keepsBudgets), "true", "Where nodes can be drained, it keeps PodDisruptionBudgets that refuse the primary's eviction, and let one standby go at a time."),
		decl.Option("switchover", decl.Bool(&d.switchover), "true", "When the primary's node is cordoned, it switches over to a standby on a node that is not."),
		decl.Option("rank", rank, "wal", "How it picks the standby to promote: by its position in the WAL, or the first by name."),
		decl.Option("restartOrder", order, "safe", "The order of restarts for max_connections: whichever the change needs, or always the same."),
		decl.Option("noteRestart", mistake(&d.restartFirst, "before", "after"), "before", "Whether the status records a planned restart of the primary before the restart, or after it."),
		decl.Option("config", mistake(&d.trustConfig, "ask", "trust"), "ask", "Whether it reads each server's parameters, or assumes that they still match the spec that it applied."),
		decl.Option("onSensorError", mistake(&d.giveUp, "degrade", "give-up"), "degrade", "Whether a reconcile continues when a sensor fails, or returns an error."),
		decl.Option("upgrade", mistake(&d.runbook, "resumable", "runbook"), "resumable", "Whether a major upgrade takes one step in each reconcile, or all its steps in one reconcile."),
		decl.Option("snapshot", mistake(&d.snapshotPerStep, "once", "per-step"), "once", "Whether a reconcile reads the state once, or again before each step."),
		decl.Option("observedGeneration", decl.Bool(&d.observedGeneration), "true", "Whether the status records the generation of the spec that it describes."))
}

// Role says what the controller needs and what it looks after.
func (d *Design) Role() api.Role {
	return api.Role{
		LooksAfter: []api.Part{api.PodsPart}, Needs: []api.Part{api.DatabasePart},
		Database: api.DatabaseSetup{Status: true, Undated: !d.observedGeneration, Lease: d.fencing, Budgets: d.keepsBudgets},
	}
}

// Setup wires the reconciler to the cluster, all that it owns, and its collectors.
func (d *Design) Setup(m *manager.Manager, sensors api.Sensors) {
	r := d.operator(m, sensors.Database())
	r.drainable, r.hasProbes = sensors.HasMaintenance(), sensors.HasProbes()
	r.archive = sensors.Archive()
	c := m.Reconcile(d.variant(r), d.options).
		For(api.Clusters.Kind).
		Owns(api.Pods.Kind).Owns(api.Claims.Kind).Owns(api.ConfigMaps.Kind).Owns(api.Services.Kind).
		Owns(api.Poolers.Kind).Owns(api.Certificates.Kind).Owns(api.Backups.Kind).
		Listen(r.disks.Crossings).Listen(collector.HealthChanges(m, r.db)).
		Resync(d.resync)
	if r.drainable {
		watchMaintenance(m, c)
	}
	r.disks.Start(m, r.db)
}

func (d *Design) operator(m *manager.Manager, db api.Database) *operator {
	return &operator{
		tuning: d.tuning, db: db, disks: collector.WatchDisks(m, d.growth.Threshold).WithForecast(d.forecast),
		clusters: client.For(api.Clusters, m.Cache), pods: client.For(api.Pods, m.Cache), claims: client.For(api.Claims, m.Cache),
		configMaps: client.For(api.ConfigMaps, m.Cache), services: client.For(api.Services, m.Cache), poolers: client.For(api.Poolers, m.Cache),
		certificates: client.For(api.Certificates, m.Cache), backups: client.For(api.Backups, m.Cache),
		nodes: client.For(api.Nodes, m.Cache), budgets: client.For(api.Budgets, m.Cache),
		liveClusters: client.For(api.Clusters, client.Live), livePods: client.For(api.Pods, client.Live), leases: client.For(api.Leases, client.Live),
	}
}

// variant returns the correct reconciler, or the broken variant that the options select.
// Mistakes can be combined, since each wraps the steps so far.
func (d *Design) variant(r *operator) manager.Reconciler {
	var s steps = r
	if d.trustConfig {
		s = trustConfig{r}
	}
	if d.giveUp {
		s = giveUpOnSensorError{s}
	}
	if d.runbook {
		s = runbookUpgrade{s, r}
	}
	if d.restartFirst {
		s = restartFirst{s, r}
	}
	if d.snapshotPerStep {
		return snapshotPerStep{reconciler{s}}
	}
	return reconciler{s}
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
	if d.snapshotPerStep {
		loop.Decides = "reads again before each step"
	}
	files := []string{"reconcile", "snapshot", "role", "election", "database", "rollout", "upgrade", "volume", "pod", "config", "status", "adopt", "drain", "archive", "follower"}
	for _, m := range []struct {
		made bool
		file string
	}{
		{d.rank == byName{}, "byname"}, {d.trustConfig, "trustconfig"}, {d.giveUp, "giveup"}, {d.runbook, "runbook"},
		{d.restartFirst, "restartfirst"}, {d.snapshotPerStep, "snapshotperstep"}, {d.rollout != safeOrder{}, "fixedorder"},
	} {
		if m.made {
			files = slices.Insert(files, 0, "mistake_"+m.file)
		}
	}
	for _, file := range files {
		loop.Files = append(loop.Files, "operator/"+file+".go")
	}
	return loop
}
