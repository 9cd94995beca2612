package probes

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

type setProbe struct {
	plant.OnClusters
	probe  string
	change decl.Patch[api.Probe]
}

func typeNamed(name string) api.ProbeType {
	return api.ProbeType(slices.Index(api.ProbeTypes[:], name))
}

func (a *setProbe) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		which := decl.Required("probe", decl.Word(&a.probe, api.ProbeTypes[:]...), "Which probe. One that was off starts from the default settings.")
		return slices.Concat([]decl.Field{which}, a.change.Fields(probeFields), []decl.Field{a.ClustersField()})
	}).Checked(func() *decl.Problem {
		if problem := a.change.Given("failureThreshold: 60"); problem != nil {
			return problem
		}
		var probe api.Probe
		decl.SetDefaults(probeFields(&probe))
		a.change.Apply(&probe)
		return validate(typeNamed(a.probe), probe)
	})
}

func (*setProbe) Check(c plant.Config) *decl.Problem { return c.LackingNamed(api.ProbesPart, "probes") }

func (*setProbe) Part() record.Part { return record.AtPlant }

func (a *setProbe) Describe() string {
	return fmt.Sprintf("the %s probe's %s, in new Pods", a.probe, &a.change)
}

func (a *setProbe) Apply(s plant.Stage) {
	problem := plant.Model[*templates](s.Plant).edit(s.Cluster, typeNamed(a.probe), a.change.Apply)
	if problem == nil {
		*s.Hits++
	}
}
