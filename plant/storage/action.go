package storage

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

type failVolumes struct {
	plant.OnClusters
	plant.Extent
	operation Operation
}

func (*failVolumes) Part() record.Part { return record.AtPlant }

func (*failVolumes) Check(c plant.Config) *decl.Problem { return c.Lacking(api.DatabasePart) }

func (a *failVolumes) Type() decl.Type {
	operation := decl.Word(&a.operation, Operations...).OrWord("any", func() { a.operation = "" })
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("operation", operation, "any", "Which operation fails. A resize means the resize of the device."),
			decl.Option("count", decl.Count(&a.Count, 1, 1_000_000).OnSet(func() { a.HasCount = true }), "", "How many attempts fail. It is 1 if for is not given."),
			decl.Option("for", plant.Span(&a.Lasts).OnSet(func() { a.HasEnd = true }), "", "How long the fault lasts."),
			a.ClustersField(),
		}
	})
}

func (a *failVolumes) Describe() string {
	return a.Words("volume "+plant.Either(a.operation == "", "operation", string(a.operation)), "fails halfway", "fail halfway")
}

func (a *failVolumes) Apply(s plant.Stage) {
	f := Fault{Operation: a.operation, Count: a.Limit(), Until: sim.Never, Hits: s.Hits}
	if a.HasEnd {
		f.Until = s.Server.Kernel.Later(a.Lasts)
	}
	plant.Model[*System](s.Plant).Arm(s.Cluster, f)
}
