package archive

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// needsBucket is embedded by every action of the part.
type needsBucket struct{}

func (needsBucket) Part() record.Part { return record.AtPlant }

func (needsBucket) Check(c plant.Config) *decl.Problem {
	return c.LackingNamed(api.ArchivePart, "bucket")
}

type bucketOutage struct {
	needsBucket
	lasts time.Duration
}

func (a *bucketOutage) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Option("for", plant.Span(&a.lasts), "forever", "How long the bucket is down.")}
	})
}

func (a *bucketOutage) Describe() string { return "the bucket is down" + plant.Lasting(a.lasts) }

func (a *bucketOutage) Apply(s plant.Stage) {
	*s.Hits++
	plant.Model[*postgres.Bucket](s.Plant).Limit(0, a.lasts)
}

type slowBucket struct {
	needsBucket
	rate  float64
	lasts time.Duration
}

func (a *slowBucket) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("rate", decl.PositiveRate(&a.rate), "The highest rate of each transfer."),
			decl.Option("for", plant.Span(&a.lasts), "forever", "How long the bucket is slow."),
		}
	})
}

func (a *slowBucket) Describe() string {
	return "the bucket slows to " + decl.FormatRate(a.rate) + plant.UnlessEndless(a.lasts)
}

func (a *slowBucket) Apply(s plant.Stage) {
	*s.Hits++
	plant.Model[*postgres.Bucket](s.Plant).Limit(a.rate, a.lasts)
}

func isOnBucket(p plant.Pick) bool {
	return p.Event == nil && (p.Entity.Kind == bucketKind.Name || p.To.Kind == bucketKind.Name)
}

func offerOutage(p plant.Pick) []plant.Offer {
	if !isOnBucket(p) {
		return nil
	}
	return append(p.Offer("for", p.Awhile), p.Offer()...)
}

func offerSlowness(p plant.Pick) []plant.Offer {
	if !isOnBucket(p) {
		return nil
	}
	return p.Offer("rate", "100kB/s", "for", p.Awhile)
}

type destroyData struct{ plant.OnClusters }

func (a *destroyData) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return []decl.Field{a.ClustersField()} })
}

func (*destroyData) Part() record.Part { return record.AtPlant }

func (*destroyData) Check(c plant.Config) *decl.Problem { return c.Lacking(api.DatabasePart) }

func (*destroyData) Describe() string { return "the data on every disk is destroyed" }

func (*destroyData) Apply(s plant.Stage) {
	if postgres.FleetOf(s.Plant).Of(s.Cluster).DestroyData() {
		*s.Hits++
	}
}

const latest = "latest"

type restore struct {
	plant.OnClusters
	// to is a time as the file has it, since only the scenario's clock can read it.
	to string
}

func (a *restore) Type() decl.Type {
	to := decl.Text(&a.to).OrWord(latest, func() { a.to = latest })
	to.Name = "time or latest"
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Option("to", to, latest, "The time to go back to. The commits after it do not count as lost. With latest, it replays all that the archive has."), a.ClustersField()}
	}).Short("to")
}

func (*restore) Part() record.Part { return record.AtSetpoint }

func (a *restore) Check(c plant.Config) *decl.Problem {
	if problem := (needsBucket{}).Check(c); problem != nil || a.to == latest {
		return problem
	}
	_, problem := c.Clock.Parse(a.to)
	if problem != nil {
		problem.Key = "to"
	}
	return problem
}

func (a *restore) CheckTime(c plant.Config, at time.Duration) *decl.Problem {
	if to, problem := c.Clock.Parse(a.to); problem == nil && to > record.Time(at) {
		return &decl.Problem{Key: "to", What: "the target " + a.to + " is after the request", Hint: "give an earlier time, or latest"}
	}
	return nil
}

func (a *restore) Describe() string {
	return "a user asks for a restore to " + plant.Either(a.to == latest, "the end of the archive", a.to)
}

func (a *restore) Apply(s plant.Stage) {
	request := api.RestoreSpec{RequestedAt: record.Time(max(s.Server.Kernel.Now(), 1)), Latest: a.to == latest}
	if !request.Latest {
		request.To, _ = s.Plant.Config.Clock.Parse(a.to) // Check has read it
	}
	s.Plant.Edit(s.Cluster, func(spec *api.ClusterSpec) { spec.Restore = request }, func(before, after *kube.Object) {
		*s.Hits++
		for _, controller := range s.Commanded {
			controller.Command(before, after)
		}
	})
}
