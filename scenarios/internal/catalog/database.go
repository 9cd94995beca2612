package catalog

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// onDatabase is an action that needs one.
type onDatabase struct{ onClusters }

func (onDatabase) Part() record.Part { return record.AtPlant }

func (onDatabase) Check(c plant.Config) *decl.Problem {
	return lacking(c, plant.Shape{Database: true})
}

// unlessEndless words a duration, and nothing for one that has no end.
func unlessEndless(d time.Duration) string {
	if d == sim.Never {
		return ""
	}
	return "," + lasting(d)
}

type bulkImport struct {
	onDatabase
	size int64
	rate float64
}

func (a *bulkImport) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("size", decl.Size(&a.size), "How much. All of it goes through the WAL, and stays on the disk."),
			decl.Option("rate", decl.PositiveRate(&a.rate), "20MB/s", "How fast. It waits while the database takes no writes."),
			a.clustersField(),
		}
	})
}

func (a *bulkImport) Describe() string {
	return fmt.Sprintf("an import of %s begins, at %s", decl.RoundSize(float64(a.size)), decl.FormatRate(a.rate))
}

func (a *bulkImport) Apply(s Stage) {
	*s.Hits++
	s.Plant.Postgres.Of(s.Cluster).Import(float64(a.size), a.rate)
}

type changeLoad struct {
	onDatabase
	change decl.Patch[postgres.Load]
	lasts  time.Duration
}

func (a *changeLoad) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append(a.change.Fields((*postgres.Load).Fields), decl.Option("for", span(&a.lasts), "forever", "How long until the load is as it was."), a.clustersField())
	}).Checked(func() *decl.Problem { return a.change.Given("writeRate: 5MB/s") })
}

func (a *changeLoad) Describe() string {
	return "the clients' " + a.change.String() + unlessEndless(a.lasts)
}

func (a *changeLoad) Apply(s Stage) {
	*s.Hits++
	s.Plant.Postgres.Of(s.Cluster).ChangeLoad(a.change.Apply, a.lasts)
}

// onInstance is a disturbance of a database's instances.
type onInstance struct{ disturbance }

func (a *onInstance) Check(c plant.Config) *decl.Problem {
	if problem := (onDatabase{}).Check(c); problem != nil {
		return problem
	}
	return a.disturbance.Check(c)
}

type slowReplica struct {
	onInstance
	postgres.Slowness
}

func (a *slowReplica) Type() decl.Type {
	stage := decl.OneOf(&a.Replay, decl.Choice[bool]{Word: "network"}, decl.Choice[bool]{Word: "replay", Value: true})
	t := a.declare(plant.Replica, "Which instance.",
		decl.Option("lag", decl.Duration(&a.Lag), "", "How far behind it runs. It gets there by standing still."),
		decl.Option("rate", decl.PositiveRate(&a.Rate), "", "The most WAL that it can take."),
		decl.Option("stage", stage, "network", "Where it is slow: in receiving WAL, which a failover then loses, or in replaying it, which a promotion waits for."),
		decl.Option("for", span(&a.lasts), "forever", "How long it stays slow."))
	counted := t.Check
	return t.Checked(func() *decl.Problem {
		if a.Lag == 0 && a.Rate == 0 {
			return &decl.Problem{What: "this slows nothing", Cure: "give a lag, such as 30s, or a rate, such as 1MB/s"}
		}
		return counted()
	})
}

func (a *slowReplica) Describe() string {
	what, many := a.pods()
	what += pick(a.Replay, " replay", " receive") + pick(many, "", "s") + " WAL"
	if a.Lag > 0 {
		what += " " + decl.FormatDuration(a.Lag) + " late"
	}
	if a.Rate > 0 {
		what += " at " + decl.FormatRate(a.Rate)
	}
	return what + unlessEndless(a.lasts)
}

func (a *slowReplica) Apply(s Stage) { s.Plant.SlowReplicas(a.aim(s), a.Slowness, a.lasts) }

type editConfig struct {
	onInstance
	edit decl.Patch[api.Parameters]
	then api.Verb
}

func (a *editConfig) Type() decl.Type {
	then := decl.OneOf(&a.then, decl.Choice[api.Verb]{Word: "reload", Value: api.Reload}, decl.Choice[api.Verb]{Word: "restart", Value: api.Restart},
		decl.Choice[api.Verb]{Word: "nothing", Also: []string{"none"}})
	parameters := decl.Mapping(func() []decl.Field { return a.edit.Fields(plant.ParameterFields) }).
		Checked(func() *decl.Problem { return a.edit.Given("max_connections: 50") })
	return a.declare(plant.Primary, "Which instance.",
		decl.Required("parameters", parameters, "The new values."),
		decl.Option("then", then, "reload", "What the person does next."))
}

func (a *editConfig) Describe() string {
	what, _ := a.pods()
	return fmt.Sprintf("by hand, in %s, %s, with %s", what, &a.edit, pick(a.then == "", "no reload", "a "+string(a.then)))
}

func (a *editConfig) Apply(s Stage) { s.Plant.EditConfig(a.aim(s), a.edit.Apply, a.then) }

type failVolumes struct {
	onDatabase
	operation        storage.Operation
	count            int
	lasts            time.Duration
	hasCount, hasEnd bool
}

func (a *failVolumes) Type() decl.Type {
	operation := decl.Word(&a.operation, storage.Operations...).OrWord("any", func() { a.operation = "" })
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("operation", operation, "any", "Which. A resize is that of the device."),
			decl.Option("count", decl.Count(&a.count, 1, 1_000_000).Noticed(func() { a.hasCount = true }), "", "How many tries fail. It is 1 if for is not given."),
			decl.Option("for", span(&a.lasts).Noticed(func() { a.hasEnd = true }), "", "How long the fault lasts."),
			a.clustersField(),
		}
	})
}

func (a *failVolumes) extent() *extent {
	return &extent{count: a.count, lasts: a.lasts, hasCount: a.hasCount, hasEnd: a.hasEnd}
}

func (a *failVolumes) Describe() string {
	return a.extent().describe("volume "+pick(a.operation == "", "operation", string(a.operation)), "fails halfway", "fail halfway")
}

func (a *failVolumes) Apply(s Stage) {
	f := storage.Fault{Operation: a.operation, Count: a.extent().limit(), Until: sim.Never, Hits: s.Hits}
	if a.hasEnd {
		f.Until = s.Server.Kernel.Later(a.lasts)
	}
	s.Plant.Postgres.Storage().Arm(s.Cluster, f)
}

type sensorOutage struct {
	sensor plant.Sensor
	silent bool
	lasts  time.Duration
}

func (a *sensorOutage) Type() decl.Type {
	mode := decl.OneOf(&a.silent, decl.Choice[bool]{Word: "error"}, decl.Choice[bool]{Word: "timeout", Value: true})
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("sensor", decl.Word(&a.sensor, plant.DiskSensor, plant.HealthSensor, plant.ReadySensor, plant.CPUSensor, plant.OutputSensor),
				"Which. With health, every question about an instance's health or settings fails too; with disk, df. With cpu, reads fail. The ready and output sensors keep their last value."),
			decl.Option("mode", mode, "error", "Whether a question fails at once, or waits for its timeout."),
			decl.Required("for", span(&a.lasts), "How long it lasts."),
		}
	})
}

func (a *sensorOutage) Check(c plant.Config) *decl.Problem {
	isDatabase := a.sensor == plant.DiskSensor || a.sensor == plant.HealthSensor
	return lacking(c, plant.Shape{Database: isDatabase, Loaded: a.sensor == plant.CPUSensor, Analog: a.sensor == plant.OutputSensor})
}

func (*sensorOutage) analog() {}

func (*sensorOutage) Part() record.Part { return record.AtSensor }

func (a *sensorOutage) Describe() string {
	return "the " + string(a.sensor) + " sensor " + pick(a.silent, "times out", "fails") + lasting(a.lasts)
}

func (a *sensorOutage) Apply(s Stage) {
	if s.Senses.Fail(a.sensor, a.silent, a.lasts) {
		*s.Hits++
	}
}
