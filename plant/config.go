package plant

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/cloud"
	"github.com/loopsim/loopsim/plant/git"
	"github.com/loopsim/loopsim/plant/linear"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// MaxReplicas is the most that a spec may ask for.
const MaxReplicas = api.MaxReplicas

// Config is the plant at time zero.
type Config struct {
	Shape
	Fleet
	Name  string
	Spec  api.ClusterSpec
	Nodes nodes.Config
	Ready sensor.Config

	// These are a database's, as is all of Spec but its Replicas.
	Postgres     postgres.Config
	Storage      storage.Config
	Network      network.Config
	Disk, Health sensor.Config

	Traffic traffic.Config
	CPU     sensor.Config

	Cloud cloud.Config

	Linear linear.Config
	Output sensor.Config

	Git git.Config
}

// spec returns the cluster's at time zero, with only the keys that its plant has.
func (c *Config) spec() api.ClusterSpec {
	if c.Database {
		return c.loopKeys(c.Spec)
	}
	return c.loopKeys(api.ClusterSpec{Replicas: c.Spec.Replicas, Memory: c.Spec.Memory, Protected: c.Spec.Protected})
}

// ClusterFields declares the cluster section.
func (c *Config) ClusterFields() []decl.Field {
	return append(append(SpecFields(&c.Spec), c.clusterFields()...),
		decl.Option("ephemeral", decl.Bool(&c.Spec.Ephemeral), "false", "Keeps each instance's data in its Pod, and not on a claim's volume."),
		decl.Option("secret", decl.Text(&c.Spec.Secret).Where(validSecret), "credentials", "Names the Secret that the clusters of a namespace share, and gives each a Login and a Proxy with its password."),
		decl.Option("name", decl.Text(&c.Name).Where(validName), "db", "The cluster's name. Its first Pods are NAME-0, NAME-1 and so on."))
}

// SpecFields declares the keys of a spec that can be edited.
func SpecFields(s *api.ClusterSpec) []decl.Field {
	size := decl.Size(&s.Storage).Where(func(text string) *decl.Problem {
		if bytes, problem := decl.ParseSize(text); problem == nil && bytes < 100*decl.MiB {
			return &decl.Problem{What: text + " is too small for Postgres", Cure: "write 100Mi or more"}
		}
		return nil
	})
	parameters := decl.Mapping(func() []decl.Field { return ParameterFields(&s.Parameters) })
	return []decl.Field{
		decl.Option("replicas", decl.Count(&s.Replicas, 0, MaxReplicas), "1", "How many Postgres instances are wanted, the primary included."),
		decl.Option("memory", s.Memory.Type(), "", "What each Pod asks for, kept as it is written. A reporter replaces the Pods that differ."),
		decl.Option("protected", decl.Bool(&s.Protected), "false", "Asks each protector to hold a finalizer on the cluster."),
		decl.Option("storage", size, "10Gi", "The least size of each instance's disk, which holds its tables and its WAL."),
		decl.Option("version", decl.Count(&s.Version, 10, 99), "17", "Postgres's major version."),
		decl.Option("synchronous", decl.Count(&s.Parameters.Synchronous, 0, MaxReplicas), "0", "How many standbys, any of them, a commit waits for. With 0, replication is asynchronous."),
		decl.Section("parameters", parameters, "Settings of postgresql.conf. Here, as there, 1MB is 1024kB."),
		decl.Option("pooler", decl.Count(&s.Pooler, 1, 100_000).OrWord("off", func() { s.Pooler = 0 }), "off", "Puts a pooler in front, which serves all clients over this many connections."),
		decl.Option("certificates", decl.Bool(&s.Certificates), "false", "Asks for TLS certificates, which are plain owned objects."),
		decl.Option("backup", api.Schedule(&s.Backup).OrWord("off", func() { s.Backup = "" }), "off", "Asks for a backup schedule: hourly, daily, weekly or an interval. It is an owned object, of which kopf makes a CronJob."),
		decl.Option("image", api.Image(&s.Image), "v1", "What the Pods run, if they are no database. One with the word bad in its name, such as v2-bad, cannot be pulled."),
	}
}

// ParameterFields declares the settings of postgresql.conf.
func ParameterFields(p *api.Parameters) []decl.Field {
	commit := decl.OneOf(&p.RemoteApply, decl.Choice[bool]{Word: "on", Also: []string{"true"}}, decl.Choice[bool]{Word: "remote_apply", Value: true})
	unlimited := func() { p.MaxSlotWAL = api.NoLimit }
	return []decl.Field{
		decl.Option("max_connections", decl.Count(&p.MaxConnections, 4, 262_143), "100", "Needs a restart, and a standby's may not be below its primary's. Three are kept for superusers."),
		decl.Option("work_mem", decl.Memory(&p.WorkMem), "4MB", "Needs only a reload. Nothing in the model depends on it."),
		decl.Option("max_wal_size", decl.Memory(&p.MaxWALSize), "1GB", "How much WAL is kept in any case."),
		decl.Option("max_slot_wal_keep_size", decl.Memory(&p.MaxSlotWAL).OrWord("off", unlimited).OrWord("-1", unlimited), "off", "How much WAL a slot may retain before it is given up."),
		decl.Option("synchronous_commit", commit, "on", "Whether a synchronous standby must have flushed a commit, or replayed it."),
	}
}

func validName(name string) *decl.Problem {
	if name == "" || len(name) > 57 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || name == "node" {
		return &decl.Problem{What: fmt.Sprintf("%q cannot name a cluster", name), Cure: "use up to 57 lower-case letters, digits and hyphens, such as orders-db"}
	}
	return nil
}

// Fields declares the plant section.
func (c *Config) Fields() []decl.Field {
	return append(c.Nodes.Fields(), c.otherPodsField(),
		decl.Section("postgres", decl.Mapping(c.Postgres.Fields), "How fast Postgres replicates and recovers."),
		decl.Section("storage", decl.Mapping(c.Storage.Fields), "How fast the volumes' provider is, and how often it lets one be resized."),
		decl.Section("network", decl.Mapping(c.Network.Fields), "How clients and standbys find the primary."),
		decl.Section("initial", decl.Mapping(c.Postgres.Initial.Fields), "How the database stands at time 0."),
		decl.Section("cloud", decl.Mapping(c.Cloud.Fields), "A simulated provider outside Kubernetes, for a provisioner, a saga or a notifier to call."),
		decl.Option("linear", c.Linear.Type(), "", "A transfer function with dead time, in place of the cluster. It starts at rest, with a target of 0."))
}

// SensorFields declares the sensors section.
func (c *Config) SensorFields() []decl.Field {
	disk := func() []decl.Field {
		return []decl.Field{
			decl.Option("period", decl.Period(&c.Disk.Period), "30s", "The time between samples."),
			decl.Option("delay", decl.Delay(&c.Disk.Delay), "0s", "How long a sample takes to reach the controller."),
			decl.Option("noise", decl.Number(&c.Disk.Noise, 0, 100), "0", "The standard deviation of the Gaussian noise on each sample, in percent of the disk."),
			decl.Option("window", decl.Duration(&c.Disk.Window), "0s", "Each sample is the mean of those in this much of the past."),
		}
	}
	health := func() []decl.Field {
		return []decl.Field{
			decl.Option("period", decl.Period(&c.Health.Period), "5s", "The time between samples."),
			decl.Option("delay", decl.Delay(&c.Health.Delay), "0s", "How long a sample takes to reach the controller."),
		}
	}
	cpu := func() []decl.Field {
		return []decl.Field{
			decl.Option("period", decl.Period(&c.CPU.Period), "15s", "The time between samples."),
			decl.Option("delay", decl.Delay(&c.CPU.Delay), "0s", "How long a sample takes to reach the controller."),
			decl.Option("noise", decl.Number(&c.CPU.Noise, 0, 1000), "0", "The standard deviation of the Gaussian noise on each Pod's sample, in percent of its request."),
			decl.Option("window", decl.Duration(&c.CPU.Window), "15s", "Each sample is the mean over this much of the past, or over a younger Pod's life."),
		}
	}
	output := decl.Mapping(c.Output.Fields).Checked(func() *decl.Problem {
		if c.Output.Period == 0 && c.Output.Delay != sim.Fixed(c.Output.Delay.Min) {
			return &decl.Problem{Key: "delay", What: "a delay that varies needs samples to vary over", Cure: "give the sensor a period, or one delay"}
		}
		return nil
	})
	return []decl.Field{
		decl.Section("ready", decl.Mapping(c.Ready.Fields), "Counts the cluster's ready Pods, for a controller with counts: ready."),
		decl.Section("disk", decl.Mapping(disk), "Measures each disk, for a controller's collector."),
		decl.Section("health", decl.Mapping(health), "Takes each instance's pulse, for the operator's collector. A change wakes the operator, which then asks for itself."),
		decl.Section("cpu", decl.Mapping(cpu), "The metrics pipeline, which measures each Pod's CPU for an autoscaler."),
		decl.Section("output", output, "Measures a linear plant's output. In an outage it keeps its last value."),
	}
}

// Check refuses a plant that could not be. The problem's Key is a path of keys,
// with dots between them.
func (c *Config) Check() *decl.Problem {
	if problem := cmp.Or(c.checkFleet(), c.checkLoops()); problem != nil || !c.Database {
		return problem
	}
	initial, size := &c.Postgres.Initial, decl.RoundSize(float64(c.Spec.Storage))
	switch problem := CheckSpec(c.Spec, c.Spec); {
	case problem != nil:
		problem.Key = "cluster." + problem.Key
		return problem
	case initial.Used(c.Spec.Storage) > float64(c.Spec.Storage):
		return &decl.Problem{
			Key:  "plant.initial.diskUsed",
			What: fmt.Sprintf("%s is used of a disk of %s", decl.RoundSize(initial.Used(c.Spec.Storage)), size), Cure: "use at most " + size + ", or raise cluster.storage",
		}
	case len(initial.Lags) > max(c.Spec.Replicas-1, 0):
		return &decl.Problem{
			Key:  "plant.initial.lag",
			What: fmt.Sprintf("this gives the lag of %d, and the standbys are %d", len(initial.Lags), max(c.Spec.Replicas-1, 0)), Cure: "give fewer, or raise cluster.replicas, which counts the primary too",
		}
	case len(initial.Resizes) > 0 && c.Spec.Ephemeral:
		return &decl.Problem{Key: "plant.initial.resizes", What: "an ephemeral disk has no volume to have been resized", Cure: "remove this, or cluster.ephemeral"}
	case c.Nodes.Count != nodes.Enough && c.Nodes.Count < c.Spec.Replicas:
		return &decl.Problem{
			Key:  "plant.nodes",
			What: fmt.Sprintf("%d instances cannot be running on %d nodes, as each needs its own", c.Spec.Replicas, c.Nodes.Count), Cure: "add nodes, or start with fewer replicas",
		}
	}
	return nil
}

// CheckLag refuses standbys that start further behind than the disks have room
// for. Unlike Check, it needs the load of time zero to be known.
func (c *Config) CheckLag() *decl.Problem {
	lag, needed := c.Postgres.Backlog(c.Spec)
	used, key := c.Postgres.Initial.Used(c.Spec.Storage), "plant.initial.lag"
	if !c.Database || needed <= used {
		return nil
	}
	if lag == c.Postgres.Lag {
		key = "plant.postgres.lag"
	}
	enough := decl.RoundSize(1.01 * needed) // or it might be rounded down
	cure := "shorten the lag, or raise plant.initial.diskUsed to " + enough
	if 1.01*needed >= float64(c.Spec.Storage) {
		cure += ", and cluster.storage above that"
	}
	return &decl.Problem{
		Key: key, Cure: cure,
		What: fmt.Sprintf("with a standby %s behind at this write rate, the primary would hold at least %s, and only %s of its disk is used",
			decl.FormatDuration(lag), decl.RoundSize(needed), decl.RoundSize(used)),
	}
}

// CheckSpec refuses a spec, or an edit, that an admission webhook would.
func CheckSpec(before, after api.ClusterSpec) *decl.Problem {
	switch k := after.Parameters.Synchronous; {
	case after.Replicas > 0 && k >= after.Replicas:
		return &decl.Problem{
			Key:  "synchronous",
			What: fmt.Sprintf("a commit would wait for %d of %d standbys, and so for ever", k, after.Replicas-1),
			Cure: fmt.Sprintf("make synchronous at most %d, or replicas at least %d: they count the primary too", after.Replicas-1, k+1),
		}
	case after.Storage < before.Storage:
		return &decl.Problem{Key: "storage", What: "a volume cannot shrink", Cure: "ask for " + decl.RoundSize(float64(before.Storage)) + " or more"}
	case after.Storage > before.Storage && after.Ephemeral:
		return &decl.Problem{Key: "storage", What: "an ephemeral disk cannot be resized", Cure: "remove cluster.ephemeral"}
	case after.Version < before.Version:
		return &decl.Problem{Key: "version", What: "Postgres cannot be downgraded", Cure: fmt.Sprintf("ask for %d or more", before.Version)}
	}
	return nil
}
