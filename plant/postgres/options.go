package postgres

import (
	"fmt"
	"math"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// Options holds all the options of a database.
type Options struct {
	Config
	Storage      storage.Config
	Network      network.Config
	Disk, Health sensor.Config
}

func topFields(c *plant.Config) []decl.Field {
	return []decl.Field{decl.Section("clients", decl.Mapping(plant.OptionsOf[Options](c).Clients.Fields), "The clients that write to the database.")}
}

func plantFields(c *plant.Config) []decl.Field {
	o := plant.OptionsOf[Options](c)
	return []decl.Field{
		decl.Section("postgres", decl.Mapping(o.Fields), "How fast Postgres replicates and recovers."),
		decl.Section("storage", decl.Mapping(o.Storage.Fields), "How fast the volume provider is, and how often it allows a resize."),
		decl.Section("network", decl.Mapping(o.Network.Fields), "How clients and standbys find the primary."),
		decl.Section("initial", decl.Mapping(o.Initial.Fields), "The state of the database at time 0."),
	}
}

func sensorFields(c *plant.Config) []decl.Field {
	o := plant.OptionsOf[Options](c)
	disk := func() []decl.Field {
		return []decl.Field{
			decl.Option("period", decl.Period(&o.Disk.Period), "30s", "The time between samples."),
			decl.Option("delay", decl.Delay(&o.Disk.Delay), "0s", "How long a sample takes to reach the controller."),
			decl.Option("noise", decl.Number(&o.Disk.Noise, 0, 100), "0", "The standard deviation of the Gaussian noise on each sample, in percent of the disk."),
			decl.Option("window", decl.Duration(&o.Disk.Window), "0s", "Each sample is the mean of the measurements in this period."),
		}
	}
	health := func() []decl.Field {
		return []decl.Field{
			decl.Option("period", decl.Period(&o.Health.Period), "5s", "The time between samples."),
			decl.Option("delay", decl.Delay(&o.Health.Delay), "0s", "How long a sample takes to reach the controller."),
		}
	}
	return []decl.Field{
		decl.Section("disk", decl.Mapping(disk), "Measures each disk, for a controller's collector."),
		decl.Section("health", decl.Mapping(health), "Checks each instance's health, for the operator's collector. A change triggers a reconcile, in which the operator queries the instance itself."),
	}
}

// loads are the quantities that a CSV file can drive. They have the same limits as in the clients section.
var loads = []plant.Load{
	clientLoad("writes", decl.PerSecond, 1e9, "The rate of commits that the clients attempt. A plain number is per second."),
	clientLoad("writeRate", decl.Bytes, decl.MaxSize, "The rate at which those commits write bytes."),
	clientLoad("connections", decl.Connections, 1e6, "How many connections the clients want, rounded to a whole number and at least one."),
}

func clientLoad(name string, unit decl.Unit, most float64, doc string) plant.Load {
	return plant.Load{Name: name, Unit: unit, Most: most, Doc: doc, Option: "clients." + name, Action: "changeLoad", Start: func(c *plant.Config, value float64) {
		plant.EditOptions[Options](c).Clients.applySamples(plant.LoadSample{Name: name, Value: value})
	}}
}

func (l *Load) applySamples(samples ...plant.LoadSample) {
	for _, s := range samples {
		switch s.Name {
		case "writes":
			l.Writes = s.Value
		case "writeRate":
			l.WriteRate = s.Value
		default:
			l.Connections = max(int(math.Round(s.Value)), 1)
		}
	}
}

func setLoads(p *plant.Plant, samples []plant.LoadSample) {
	for _, c := range FleetOf(p).Clusters {
		c.ChangeLoad(func(l *Load) { l.applySamples(samples...) }, sim.Never)
	}
}

func check(c *plant.Config) *decl.Problem {
	o, machines := plant.OptionsOf[Options](c), plant.OptionsOf[pods.Options](c).Nodes.Count
	initial, size := &o.Initial, decl.RoundSize(float64(c.Spec.Storage))
	switch problem := plant.CheckSpec(c.Spec, c.Spec); {
	case problem != nil:
		problem.Key = "cluster." + problem.Key
		return problem
	case initial.Used(c.Spec.Storage) > float64(c.Spec.Storage):
		return &decl.Problem{
			Key:  "plant.initial.diskUsed",
			What: fmt.Sprintf("%s is used of a disk of %s", decl.RoundSize(initial.Used(c.Spec.Storage)), size), Hint: "use at most " + size + ", or raise cluster.storage",
		}
	case len(initial.Lags) > max(c.Spec.Replicas-1, 0):
		return &decl.Problem{
			Key:  "plant.initial.lag",
			What: fmt.Sprintf("this gives the lag of %d standbys, but there are %d", len(initial.Lags), max(c.Spec.Replicas-1, 0)), Hint: "give fewer, or raise cluster.replicas, which counts the primary too",
		}
	case len(initial.Resizes) > 0 && c.Spec.Ephemeral:
		return &decl.Problem{Key: "plant.initial.resizes", What: "an ephemeral disk has no volume, so it cannot have been resized", Hint: "remove this, or cluster.ephemeral"}
	case machines != nodes.Enough && machines < c.Spec.Replicas:
		return &decl.Problem{
			Key:  "plant.nodes",
			What: fmt.Sprintf("%d instances cannot run on %d nodes, because each needs its own node", c.Spec.Replicas, machines), Hint: "add nodes, or start with fewer replicas",
		}
	}
	return nil
}

// checkLag rejects an initial lag whose WAL would not fit in the used part of the disk. Unlike check, it needs the
// load at time zero to be known.
func checkLag(c *plant.Config) *decl.Problem {
	o := plant.OptionsOf[Options](c)
	lag, needed := o.Backlog(c.Spec)
	used, key := o.Initial.Used(c.Spec.Storage), "plant.initial.lag"
	if needed <= used {
		return nil
	}
	if lag == o.Lag {
		key = "plant.postgres.lag"
	}
	enough := decl.RoundSize(1.01 * needed) // or it might be rounded down
	hint := "shorten the lag, or raise plant.initial.diskUsed to " + enough
	if 1.01*needed >= float64(c.Spec.Storage) {
		hint += ", and cluster.storage above that"
	}
	return &decl.Problem{
		Key: key, Hint: hint,
		What: fmt.Sprintf("with a standby %s behind at this write rate, the primary would hold at least %s, and only %s of its disk is used",
			decl.FormatDuration(lag), decl.RoundSize(needed), decl.RoundSize(used)),
	}
}
