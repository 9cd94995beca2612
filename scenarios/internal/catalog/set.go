package catalog

import (
	"cmp"
	"slices"
	"sync"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// setpoints are all that set can change.
type setpoints struct {
	spec   api.ClusterSpec
	target float64
}

const targetKey = "target"

func (s *setpoints) fields() []decl.Field {
	return append(plant.SpecFields(&s.spec), decl.Option(targetKey, decl.Number(&s.target, -api.MaxLevel, api.MaxLevel), "", "What a linear plant's output should be."))
}

type set struct {
	onClusters
	decl.Patch[setpoints]
	// editors are kept, since a search or a fleet makes one edit thousands of times.
	editors sync.Pool
}

// editor is the patch, bound to a variable.
type editor struct {
	setpoints
	apply func()
}

func (a *set) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return append(a.Fields((*setpoints).fields), a.clustersField()) }).Checked(func() *decl.Problem { return a.Given("replicas: 3") })
}

func (*set) analog() {}

func (a *set) Check(c plant.Config) *decl.Problem {
	return cmp.Or(checkSpecKeys(c, a.Values), a.checkGrowth(&c, a))
}

// checkSpecKeys refuses a key that the plant's spec has not.
func checkSpecKeys(c plant.Config, values []decl.PatchValue) *decl.Problem {
	for _, v := range values {
		key := v.Path[0]
		needs := plant.Shape{Analog: key == targetKey, Database: slices.Contains(plant.DatabaseKeys, "cluster."+key)}
		if key == "image" {
			needs = plant.Shape{Parts: api.Rollouts}
		}
		if problem := lacking(c, needs); problem != nil {
			if problem.Key, problem.What = key, problem.What+", and has no "+key; c.Analog {
				problem.Cure = "set its target, as in set: {target: 1}"
			}
			return problem
		}
	}
	return nil
}

func (a *set) Describe() string { return a.String() }

func (a *set) Edit(spec *api.ClusterSpec) {
	e, _ := a.editors.Get().(*editor)
	if e == nil {
		e = new(editor)
		e.apply = a.Bind(&e.setpoints)
	}
	e.spec = *spec
	e.apply()
	*spec = e.spec
	a.editors.Put(e)
}

func (a *set) Target() (float64, bool) {
	var edited setpoints
	a.Patch.Apply(&edited)
	return edited.target, len(a.Values) > 0 && a.Values[0].Path[0] == targetKey
}

func (*set) Part() record.Part { return record.AtSetpoint }

func (a *set) Apply(s Stage) {
	if s.Plant.Linear != nil {
		target, _ := a.Target()
		*s.Hits++
		s.Plant.Linear.SetTarget(target)
		return
	}
	s.Plant.Edit(s.Cluster, a.Edit, func(before, after *kube.Object) {
		*s.Hits++
		for _, controller := range s.Commanded {
			controller.Command(before, after)
		}
	})
}
