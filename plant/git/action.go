package git

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

type commit struct{ decl.Patch[api.ClusterSpec] }

func (a *commit) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return a.Fields(plant.SpecFields) }).Checked(func() *decl.Problem { return a.Given("replicas: 3") })
}

func (a *commit) Check(c plant.Config) *decl.Problem {
	if problem := c.LackingNamed(api.GitPart, "Git repository"); problem != nil {
		return problem
	}
	return c.CheckSpecKeys(a.Values)
}

func (a *commit) Describe() string { return "in Git, " + a.String() }

func (*commit) Part() record.Part { return record.AtSetpoint }

func (a *commit) Apply(s plant.Stage) {
	given := func(key api.SpecKey) bool {
		return slices.ContainsFunc(a.Values, func(v decl.PatchValue) bool { return v.Path[0] == key.String() })
	}
	repo := plant.Model[*Repository](s.Plant)
	spec := repo.Head.Spec
	a.Patch.Apply(&spec)
	if plant.CheckSpec(spec, spec) == nil {
		repo.Commit(spec, given)
		*s.Hits++
	}
}
