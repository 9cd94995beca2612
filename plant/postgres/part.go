package postgres

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Part makes the Pods a database.
var Part = &plant.Part{
	Name: api.DatabasePart,
	Keys: []string{
		"cluster.storage", "cluster.ephemeral", "cluster.version", "cluster.synchronous", "cluster.parameters", "cluster.pooler",
		"cluster.certificates", "cluster.backup", "cluster.archive", "plant.bucket", "remote",
		"clients", "plant.postgres", "plant.storage", "plant.network", "plant.initial",
		"sensors.disk", "sensors.health", "load.writes", "load.writeRate", "load.connections",
	},
	Hint: "make it a database: give cluster a storage, such as 10Gi, or add an operator",
	Noun: "a database", Output: "writable", PodMaker: []string{"type", "operator"},
	Options: plant.Options{Top: topFields, Plant: plantFields, Sensors: sensorFields},
	Check:   check, CheckStart: checkLag, CheckAim: checkAim, Describe: describe,
	Spec: copySpec, Attach: attach, Settle: setInitialStatus, Seed: seedCluster, Start: func(p *plant.Plant) { FleetOf(p).Start() },
	Offer: offer, Sensors: []plant.Sensor{failableSensor(diskSensor), failableSensor(healthSensor)},
	Loads: loads, SetLoads: setLoads, Calls: api.Postgres, Commanded: true,
	Actions: []plant.ActionType{
		{Name: "bulkImport", New: plant.NewAction[importData], Example: "{size: 5Gi, rate: 20MB/s}",
			Doc: "A client loads data into the database."},
		{Name: "changeLoad", New: plant.NewAction[changeLoad], Example: "{writeRate: 5MB/s, for: 10m}",
			Doc: "Changes the load that the clients put on the database."},
		{Name: "slowReplica", New: plant.NewAction[slowReplica], Example: "{lag: 30s}", Offers: offerSlowness,
			Doc: "A standby falls behind."},
		{Name: "editConfig", New: plant.NewAction[editConfig], Example: "{parameters: {work_mem: 1GB}}",
			Doc: "Someone edits an instance's postgresql.conf by hand."},
	},
	Signals: signals, Metrics: metrics, Observe: observe,
	Invariants: []decl.Invariant{
		{Name: OnePrimary, Doc: "No two instances would accept a write at the same time."},
		{Name: NoLostWrites, Doc: "No acknowledged commit is lost."},
		{Name: DiskNotFull, Doc: "No disk becomes full."},
		{Name: HonestStatus, Doc: "While the current spec is not met, the status never says Ready for an earlier spec without showing which generation it describes."},
	},
}

const (
	primaries plant.Signal = iota
	writable
	healthy
	drifted
	connections
	replicationLag
	diskUsage
	diskUsed
	diskSize
	reportedReady
	signalCount
)

var signals = []decl.Signal{
	primaries:      {Name: "primaries", Heading: "primaries", Summed: true, Unit: decl.Pods, Doc: "The instances that run as a primary and are not fenced: each would accept a write."},
	writable:       {Name: "writable", Heading: "share of clients that can write", Label: "clients", Phrase: "can write", Fleet: 3, Unit: decl.Share, Doc: "The share of the clients that can commit: 1 is all of them, and 0 none."},
	healthy:        {Name: "healthy", Heading: "healthy instances", Summed: true, Unit: decl.Pods, Setpoint: "desired", Doc: "The primary, if it accepts writes, and the standbys that have caught up with its stream, and whose replay is neither paused nor over a minute behind."},
	drifted:        {Name: "drifted", Heading: "instances with old settings", Summed: true, Unit: decl.Pods, Doc: "The running instances whose parameters in effect are not the spec's."},
	connections:    {Name: "connections", Summed: true, Unit: decl.Connections, Doc: "The connections that clients, or their pooler, have to Postgres."},
	replicationLag: {Name: "replicationLag", Unit: decl.Seconds, Doc: "The age of the oldest write that some running standby has not replayed."},
	diskUsage:      {Name: "diskUsage", Heading: "disk usage", Unit: decl.Percent, Doc: "How full the fullest disk is."},
	diskUsed:       {Name: "diskUsed", Heading: "data on disk", Ceiling: "diskSize", Unit: decl.Bytes, Doc: "The space used on the fullest disk: tables and WAL."},
	diskSize:       {Name: "diskSize", Unit: decl.Bytes, Doc: "The size of the fullest disk's filesystem."},
	reportedReady:  {Name: "reportedReady", Heading: "status says Ready", Unit: decl.Share, Doc: "1 while the status says Ready and has no out-of-date observedGeneration, so that a careful reader would trust it."},
}

func checkAim(c *plant.Config, aim api.Aim) (problem, warning *decl.Problem) {
	if k := c.Spec.Parameters.Synchronous; aim.Least <= k {
		problem = &decl.Problem{
			What: fmt.Sprintf("this autoscaler may go down to %d, and a commit waits for %d standbys", aim.Least, k), Hint: fmt.Sprintf("set its minimum count to %d or more", k+1),
		}
	}
	return problem, nil
}

func describe(c *plant.Config, by plant.Design, loop *record.Loop) {
	loop.Plant, loop.Hears = "Postgres, its disks and its clients", "failures and crossings"
	if by.MaxSize > 0 {
		loop.Guides = []record.Guide{{Signal: "diskSize", Value: float64(by.MaxSize), Label: "maxSize"}}
	}
	if loop.EdgeTriggered { // the events that it handles are not a measurement
		loop.Measures = nil
	}
	switch by.Feedback {
	case api.BySnapshot:
		loop.Sensor, loop.SensorDelay, loop.Cached = "cache, probes and collector", "disks "+plant.OptionsOf[Options](c).Disk.Describe(), true
	case api.ByProbes:
		loop.Sensor, loop.SensorDelay = "live list and probes", loop.ActuatorDelay
	default:
	}
}
