package cloud

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// inCloud is embedded by the actions that a person takes in the provider's console.
type inCloud struct{ plant.OnClusters }

func (*inCloud) Part() record.Part { return record.AtPlant }

func (*inCloud) Check(c plant.Config) *decl.Problem {
	return c.Lacking(api.CloudPart)
}

type resizeBalancer struct {
	inCloud
	size int
}

func (a *resizeBalancer) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Required("size", decl.Count(&a.size, 0, api.MaxReplicas), "Its new size. The right one is its cluster's replicas."), a.ClustersField()}
	}).Short("size")
}

func (a *resizeBalancer) Describe() string {
	return fmt.Sprintf("someone resizes the balancer to %d, in the cloud's console", a.size)
}

func (a *resizeBalancer) Apply(s plant.Stage) {
	*s.Hits += serviceOf(s.Plant).ResizeByHand(s.Cluster, a.size)
}

type deleteResource struct {
	inCloud
	which api.CloudType
}

func (a *deleteResource) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Option("type", decl.Word(&a.which, api.CloudTypes...), string(api.Balancer), "Which of the cluster's. What depends on it goes too."), a.ClustersField()}
	}).Short("type")
}

func (a *deleteResource) Describe() string {
	return fmt.Sprintf("someone deletes the %s, in the cloud's console", a.which)
}

func (a *deleteResource) Apply(s plant.Stage) {
	*s.Hits += serviceOf(s.Plant).DeleteByHand(s.Cluster, a.which)
}
