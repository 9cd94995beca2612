package archive

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Part is a bucket that the databases archive to, and can be restored from.
var Part = &plant.Part{
	Name: api.ArchivePart, Keys: []string{"cluster.archive", "plant.bucket"},
	Hint:    "give cluster an archive, such as archive: {schedule: \"0 2 * * *\"}",
	Options: plant.Options{Plant: plantFields},
	Check:   check,
	Spec:    func(to, from *api.ClusterSpec) { to.Archive = from.Archive },
	Attach:  attach, Settle: settle, Offer: offer, Script: binding,
	Actions: []plant.ActionType{
		{Name: "bucketOutage", New: plant.NewAction[bucketOutage], Example: "{for: 1h}", Offers: offerOutage,
			Doc: "The bucket cannot be reached, so nothing is archived, backed up or restored."},
		{Name: "slowBucket", New: plant.NewAction[slowBucket], Example: "{rate: 1MB/s, for: 1h}", Offers: offerSlowness,
			Doc: "Each transfer to or from the bucket is slow."},
		{Name: "destroyData", New: plant.NewAction[destroyData], Example: "{}",
			Doc: "The data on every disk of the cluster is destroyed. The bucket and a remote region keep theirs."},
		{Name: "restore", New: plant.NewAction[restore], Example: "{to: latest}",
			Doc: "A user edits the spec to ask for a restore from the archive, in place."},
	},
	Faults:  []plant.FaultClass{{Name: "bucket", Action: "bucketOutage", Doc: "bucket outages"}},
	Signals: signals, Metrics: metrics, Observe: observe,
}

// Options are the bucket's speeds, in bytes per second.
type Options struct{ Upload, Download float64 }

func plantFields(c *plant.Config) []decl.Field {
	o := plant.OptionsOf[Options](c)
	rates := func() []decl.Field {
		return []decl.Field{
			decl.Option("uploadRate", decl.PositiveRate(&o.Upload), "50MB/s", "How fast WAL or a base backup is uploaded."),
			decl.Option("downloadRate", decl.PositiveRate(&o.Download), "100MB/s", "How fast a base backup or WAL is downloaded. WAL is replayed no faster than plant.postgres.replayRate."),
		}
	}
	return []decl.Field{decl.Section("bucket", decl.Mapping(rates), "How fast the bucket of cluster.archive is.")}
}

func check(c *plant.Config) *decl.Problem {
	if c.Has(api.DatabasePart) {
		return nil
	}
	return &decl.Problem{Key: "cluster", What: "only a database can be archived", Hint: c.Lacks(api.DatabasePart)}
}

func attach(p *plant.Plant) {
	o := plant.OptionsOf[Options](p.Config)
	p.Add(postgres.FleetOf(p).AddBucket(o.Upload, o.Download))
}

// settle gives a cluster the condition that its operator would have written.
func settle(p *plant.Plant, cluster *api.Cluster) {
	if p.Role.Database.Status && cluster.Spec.Archive.Enabled && cluster.Spec.Replicas > 0 {
		cluster.Status.Conditions.Archiving = api.Unless("")
	}
}

// tool is one controller's [api.Archive].
type tool struct {
	*postgres.Agents
	clock record.Clock
}

func offer(of *plant.ControllerView) any {
	return api.Archive(tool{postgres.AgentsOf(of), of.Plant.Config.Clock})
}

func (t tool) NextBackup(schedule string, after sim.Time) sim.Time {
	return plant.NextDue(t.clock, schedule, after)
}
