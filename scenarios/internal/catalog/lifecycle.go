package catalog

import (
	"cmp"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

type onCluster struct{ onClusters }

func (onCluster) Part() record.Part { return record.AtSetpoint }

type deleteCluster struct {
	onCluster
	propagation kube.Propagation
}

func (a *deleteCluster) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Option("propagation", decl.Word(&a.propagation, kube.Background, kube.Foreground, kube.Orphan), "background",
			"Whether its dependents are collected after it has gone, or before, or not at all."), a.clustersField()}
	}).Short("propagation")
}

func (a *deleteCluster) Describe() string {
	return "the cluster is deleted" + map[kube.Propagation]string{kube.Foreground: ", its dependents first", kube.Orphan: ", and its dependents orphaned"}[a.propagation]
}

func (a *deleteCluster) Apply(s Stage) {
	s.Plant.DeleteCluster(s.Cluster, a.propagation, func() { *s.Hits++ })
}

type createCluster struct {
	onCluster
	decl.Patch[api.ClusterSpec]
}

func (a *createCluster) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return append(a.Fields(plant.SpecFields), a.clustersField()) })
}

func (*createCluster) creates() {}

func (a *createCluster) Check(c plant.Config) *decl.Problem {
	return cmp.Or(checkSpecKeys(c, a.Values), a.checkGrowth(&c, a))
}

func (a *createCluster) Edit(spec *api.ClusterSpec) { a.Patch.Apply(spec) }

func (a *createCluster) Describe() string {
	if len(a.Values) == 0 {
		return "the cluster is created again"
	}
	return "the cluster is created again, and " + a.String()
}

func (a *createCluster) Apply(s Stage) {
	s.Plant.CreateCluster(s.Cluster, a.Edit, func(created *kube.Object) {
		*s.Hits++
		for _, controller := range s.Commanded {
			controller.Command(nil, created)
		}
	})
}

type removeFinalizer struct {
	onCluster
	name string
}

func (a *removeFinalizer) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Option("name", decl.Text(&a.name), "", "Which one. By default, all of them."), a.clustersField()}
	}).Short("name")
}

func (a *removeFinalizer) Describe() string {
	return "someone removes the cluster's " + pick(a.name == "", "finalizers", "finalizer "+a.name)
}

func (a *removeFinalizer) Apply(s Stage) {
	s.Plant.RemoveFinalizers(s.Cluster, a.name, func() { *s.Hits++ })
}
