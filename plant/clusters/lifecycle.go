package clusters

import (
	"cmp"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

type onCluster struct{ plant.OnClusters }

func (onCluster) Part() record.Part { return record.AtSetpoint }

type deleteCluster struct {
	onCluster
	propagation kube.Propagation
}

func (a *deleteCluster) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Option("propagation", decl.Word(&a.propagation, kube.Background, kube.Foreground, kube.Orphan), "background",
			"Whether the cluster's dependents are deleted after it, before it, or not at all."), a.ClustersField()}
	}).Short("propagation")
}

func (a *deleteCluster) Describe() string {
	return "the cluster is deleted" + map[kube.Propagation]string{kube.Foreground: ", its dependents first", kube.Orphan: ", and its dependents orphaned"}[a.propagation]
}

func (a *deleteCluster) Apply(s plant.Stage) {
	s.Server.WhenUp(func() {
		if _, err := s.Server.DeleteWith(record.User, api.Clusters.Kind, s.Cluster, kube.DeleteOptions{Propagation: a.propagation}); err == nil {
			*s.Hits++
		}
	})
}

type createCluster struct {
	onCluster
	decl.Patch[api.ClusterSpec]
}

func (a *createCluster) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return append(a.Fields(plant.SpecFields), a.ClustersField()) })
}

func (*createCluster) Creates() {}

func (a *createCluster) Check(c plant.Config) *decl.Problem {
	return cmp.Or(c.CheckSpecKeys(a.Values), a.CheckGrowth(&c, a))
}

func (a *createCluster) Edit(spec *api.ClusterSpec) { a.Patch.Apply(spec) }

func (a *createCluster) Describe() string {
	if len(a.Values) == 0 {
		return "the cluster is created again"
	}
	return "the cluster is created again, and " + a.String()
}

func (a *createCluster) Apply(s plant.Stage) {
	s.Server.WhenUp(func() {
		cluster := api.NewCluster(s.Cluster, s.Plant.Config.InitialSpec())
		a.Edit(&cluster.Spec)
		if plant.CheckSpec(cluster.Spec, cluster.Spec) != nil {
			return
		}
		created, err := s.Server.Create(record.User, api.Clusters.Object(cluster))
		if err != nil { // the name is still taken
			return
		}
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
		return []decl.Field{decl.Option("name", decl.Text(&a.name), "", "The finalizer to remove. By default, all of them."), a.ClustersField()}
	}).Short("name")
}

func (a *removeFinalizer) Describe() string {
	return "someone removes the cluster's " + plant.Either(a.name == "", "finalizers", "finalizer "+a.name)
}

func (a *removeFinalizer) Apply(s plant.Stage) {
	s.Server.WhenUp(func() {
		cluster := api.Clusters.View(s.Server.Get(api.Clusters.Kind, s.Cluster))
		had := len(cluster.Finalizers)
		cluster.RemoveFinalizer(a.name)
		if a.name == "" {
			cluster.Finalizers = nil
		}
		if len(cluster.Finalizers) < had {
			_, _ = s.Server.Update(record.User, api.Clusters.Object(cluster), kube.Main) // the copy is current, and removing a finalizer is always allowed
			*s.Hits++
		}
	})
}
