package postgres

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// onDatabase is embedded by the actions that need a database.
type onDatabase struct{ plant.OnClusters }

func (onDatabase) Part() record.Part { return record.AtPlant }

func (onDatabase) Check(c plant.Config) *decl.Problem {
	return c.Lacking(api.DatabasePart)
}

type importData struct {
	onDatabase
	size int64
	rate float64
}

func (a *importData) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("size", decl.Size(&a.size), "The size of the import. All of it goes through the WAL, and stays on the disk."),
			decl.Option("rate", decl.PositiveRate(&a.rate), "20MB/s", "The speed of the import. It pauses while the database accepts no writes."),
			a.ClustersField(),
		}
	})
}

func (a *importData) Describe() string {
	return fmt.Sprintf("an import of %s begins, at %s", decl.RoundSize(float64(a.size)), decl.FormatRate(a.rate))
}

func (a *importData) Apply(s plant.Stage) {
	*s.Hits++
	FleetOf(s.Plant).Of(s.Cluster).Import(float64(a.size), a.rate)
}

type changeLoad struct {
	onDatabase
	change decl.Patch[Load]
	lasts  time.Duration
}

func (a *changeLoad) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append(a.change.Fields((*Load).Fields), decl.Option("for", plant.Span(&a.lasts), "forever", "How long until the load returns to its previous level."), a.ClustersField())
	}).Checked(func() *decl.Problem { return a.change.Given("writeRate: 5MB/s") })
}

func (a *changeLoad) Describe() string {
	return "the clients' " + a.change.String() + plant.UnlessEndless(a.lasts)
}

func (a *changeLoad) Apply(s plant.Stage) {
	*s.Hits++
	FleetOf(s.Plant).Of(s.Cluster).ChangeLoad(a.change.Apply, a.lasts)
}

// onInstance is embedded by the actions that disturb some of a database's instances.
type onInstance struct{ pods.Disturbance }

func (a *onInstance) Check(c plant.Config) *decl.Problem {
	if problem := (onDatabase{}).Check(c); problem != nil {
		return problem
	}
	return a.Disturbance.Check(c)
}

// instances returns the targeted Pods that have a data directory.
func (a *onInstance) instances(s plant.Stage) []nodes.Pod {
	return pods.Of(s.Plant).Pick(a.Aim(s), func(pod nodes.Pod) bool { return FleetOf(s.Plant).Of(s.Cluster).HasData(pod.UID) })
}

type slowReplica struct {
	onInstance
	Slowness
}

func (a *slowReplica) Type() decl.Type {
	stage := decl.OneOf(&a.Replay, decl.Choice[bool]{Word: "network"}, decl.Choice[bool]{Word: "replay", Value: true})
	t := a.Declare(pods.Replica, "Which instance.",
		decl.Option("lag", decl.Duration(&a.Lag), "", "How far behind the standby runs. It pauses until it is that far behind."),
		decl.Option("rate", decl.PositiveRate(&a.Rate), "", "The maximum rate of WAL that it can process."),
		decl.Option("stage", stage, "network", "Which step is slow: receiving WAL, which a failover then loses, or replaying it, which a promotion waits for."),
		decl.Option("for", plant.Span(&a.Lasts), "forever", "How long it stays slow."))
	counted := t.Check
	return t.Checked(func() *decl.Problem {
		if a.Lag == 0 && a.Rate == 0 {
			return &decl.Problem{What: "this slows nothing", Hint: "give a lag, such as 30s, or a rate, such as 1MB/s"}
		}
		return counted()
	})
}

func (a *slowReplica) Describe() string {
	what, many := a.Words()
	what += plant.Either(a.Replay, " replay", " receive") + plant.Either(many, "", "s") + " WAL"
	if a.Lag > 0 {
		what += " " + decl.FormatDuration(a.Lag) + " late"
	}
	if a.Rate > 0 {
		what += " at " + decl.FormatRate(a.Rate)
	}
	return what + plant.UnlessEndless(a.Lasts)
}

func (a *slowReplica) Apply(s plant.Stage) {
	for _, pod := range a.instances(s) {
		FleetOf(s.Plant).Of(s.Cluster).Slow(pod.UID, a.Slowness, a.Lasts)
	}
}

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
	return a.Declare(pods.Primary, "Which instance.",
		decl.Required("parameters", parameters, "The new values."),
		decl.Option("then", then, "reload", "What the person does after the edit."))
}

func (a *editConfig) Describe() string {
	what, _ := a.Words()
	return fmt.Sprintf("by hand, in %s, %s, with %s", what, &a.edit, plant.Either(a.then == "", "no reload", "a "+string(a.then)))
}

func (a *editConfig) Apply(s plant.Stage) {
	for _, pod := range a.instances(s) {
		FleetOf(s.Plant).Of(s.Cluster).Edit(pod.UID, a.edit.Apply, a.then)
	}
}
