package catalog

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// lackingPart refuses a plant that has not a part.
func lackingPart(c plant.Config, part api.Parts, what string) *decl.Problem {
	problem := lacking(c, plant.Shape{Parts: part})
	if problem != nil {
		problem.What = "this plant has no " + what
	}
	return problem
}

type rollBack struct{ onCluster }

func (a *rollBack) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return []decl.Field{a.clustersField()} })
}

func (*rollBack) Check(c plant.Config) *decl.Problem { return lackingPart(c, api.Rollouts, "images") }

func (*rollBack) Describe() string { return "the image is rolled back" }

func (*rollBack) Apply(s Stage) {
	s.Plant.Edit(s.Cluster, func(spec *api.ClusterSpec) { spec.Image = s.Plant.PreviousImage(s.Cluster) }, func(before, after *kube.Object) {
		if before != after {
			*s.Hits++
		}
	})
}

type commit struct{ decl.Patch[api.ClusterSpec] }

func (a *commit) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return a.Fields(plant.SpecFields) }).Checked(func() *decl.Problem { return a.Given("replicas: 3") })
}

func (a *commit) Check(c plant.Config) *decl.Problem {
	if problem := lackingPart(c, api.Git, "Git repository"); problem != nil {
		return problem
	}
	return checkSpecKeys(c, a.Values)
}

func (a *commit) Describe() string { return "in Git, " + a.String() }

func (*commit) Part() record.Part { return record.AtSetpoint }

func (a *commit) Apply(s Stage) {
	given := func(key api.SpecKey) bool {
		return slices.ContainsFunc(a.Values, func(v decl.PatchValue) bool { return v.Path[0] == key.String() })
	}
	if s.Plant.Commit(a.Patch.Apply, given) {
		*s.Hits++
	}
}

type rotateSecret struct{}

func (rotateSecret) Type() decl.Type { return decl.Mapping(func() []decl.Field { return nil }) }

func (rotateSecret) Check(c plant.Config) *decl.Problem { return lackingPart(c, api.Access, "Secret") }

func (rotateSecret) Describe() string { return "the Secret is given a new password" }

func (rotateSecret) Part() record.Part { return record.AtSetpoint }

func (rotateSecret) Apply(s Stage) {
	s.Server.WhenUp(func() {
		*s.Hits++
		s.Plant.Access.Rotate()
	})
}
