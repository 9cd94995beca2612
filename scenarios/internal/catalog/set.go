package catalog

import (
	"cmp"
	"fmt"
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

func (s *setpoints) fields() []decl.Field {
	return append(plant.SpecFields(&s.spec), decl.Option(plant.TargetKey, decl.Number(&s.target, -api.MaxLevel, api.MaxLevel), "", "What a linear plant's output should be."))
}

type set struct {
	plant.OnClusters
	decl.Patch[setpoints]
	// editors are reused, because a search or a fleet applies one edit thousands of times.
	editors sync.Pool
}

// editor is the patch, bound to a variable.
type editor struct {
	setpoints
	apply func()
}

func (a *set) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return append(a.Fields((*setpoints).fields), a.ClustersField()) }).Checked(func() *decl.Problem { return a.Given("replicas: 3") })
}

func (*set) WithoutCluster() {}

func (a *set) Check(c plant.Config) *decl.Problem {
	return cmp.Or(c.CheckSpecKeys(a.Values), a.CheckGrowth(&c, a))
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
	return edited.target, len(a.Values) > 0 && a.Values[0].Path[0] == plant.TargetKey
}

func (*set) Part() record.Part { return record.AtSetpoint }

func (a *set) Apply(s plant.Stage) {
	if standalone := s.Plant.Config.Standalone; standalone != nil {
		target, _ := a.Target()
		*s.Hits++
		standalone.SetTarget(s.Plant, target)
		return
	}
	s.Plant.Edit(s.Cluster, a.Edit, func(before, after *kube.Object) {
		*s.Hits++
		for _, controller := range s.Commanded {
			controller.Command(before, after)
		}
	})
}

func setExample(s plant.Situation) string {
	if s.Standalone == nil {
		return ""
	}
	return fmt.Sprintf("{target: %s}", record.Number(cmp.Or(s.Now(plant.TargetKey)/2, 1)))
}

func hideFromSet(s *plant.Shape, option string) bool {
	return s.CheckSpecKeys([]decl.PatchValue{{Path: []string{option}}}) != nil
}
