package regions

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim/decl"
)

// Part is a replica cluster of one instance, in a remote region.
var Part = &plant.Part{
	Name: api.RegionsPart, Keys: []string{"remote", "cluster.follower"},
	Hint:    "add a remote region, such as remote: {latency: 80ms}",
	Options: plant.Options{Top: topFields},
	Check:   check,
	Attach: func(p *plant.Plant) {
		postgres.FleetOf(p).AddRemoteRegion(*plant.OptionsOf[postgres.RemoteConfig](p.Config))
	},
	Actions: []plant.ActionType{
		{Name: "failRegion", New: plant.NewAction[failRegion], Example: "{region: home, for: 10m}", Offers: offerFailure,
			Doc: "A whole region is down. At home, that is every node and the API server."},
		{Name: "cutRegions", New: plant.NewAction[cutRegions], Example: "{for: 10m}", Offers: offerCut,
			Doc: "The link between the regions is down. The clients and the bucket can still reach both."},
		{Name: "promoteRemote", New: func() plant.Action { return &commandRemote{verb: api.Promote} }, Example: "{}", Offers: offerOnInstance,
			Doc: "A person promotes the remote replica, and redirects the clients to it. Nothing stops this region's primary."},
		{Name: "demoteRemote", New: func() plant.Action { return &commandRemote{verb: api.Demote} }, Example: "{}",
			Doc: "A person makes the remote primary a standby again, and redirects the clients home."},
	},
	Faults:  []plant.FaultClass{{Name: "cut-regions", Action: "cutRegions", Doc: "cuts between the regions"}},
	Signals: signals, Observe: observe,
}

func topFields(c *plant.Config) []decl.Field {
	o := plant.OptionsOf[postgres.RemoteConfig](c)
	fields := func() []decl.Field {
		follows := decl.OneOf(&o.FromArchive, decl.Choice[bool]{Word: "stream", Also: []string{"streaming"}}, decl.Choice[bool]{Word: "archive", Value: true})
		return []decl.Field{
			decl.Option("follows", follows, "stream", "Whether it streams from the primary, with no slot, or fetches each segment of WAL from the bucket."),
			decl.Option("latency", decl.Duration(&o.Latency), "50ms", "How much longer WAL takes to reach a standby in the other region."),
			decl.Option("bandwidth", decl.PositiveRate(&o.Bandwidth), "50MB/s", "The highest rate of a stream between the regions."),
			decl.Option("redirect", decl.Duration(&o.Redirect), "30s", "How long after its promotion new connections go to it, as a DNS record expires."),
		}
	}
	return []decl.Field{decl.Section("remote", decl.Mapping(fields), "A replica of each database in another region. It is one instance, named NAME-remote, which this region's controller does not manage.")}
}

func check(c *plant.Config) *decl.Problem {
	switch {
	case !c.Has(api.DatabasePart):
		return &decl.Problem{Key: "remote", What: "only a database can have a remote replica", Hint: c.Lacks(api.DatabasePart)}
	case plant.OptionsOf[postgres.RemoteConfig](c).FromArchive && !c.Has(api.ArchivePart):
		return &decl.Problem{Key: "remote.follows", What: "there is no archive to follow", Hint: c.Lacks(api.ArchivePart)}
	case c.Spec.Follower:
		return &decl.Problem{Key: "cluster.follower", What: "this region has the primary at time 0", Hint: "set follower in the timeline, with set: {follower: true}"}
	}
	return nil
}
