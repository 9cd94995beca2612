package cloud

import (
	"cmp"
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
		return []decl.Field{decl.Required("size", decl.Count(&a.size, 0, api.MaxReplicas), "The balancer's new size. The correct size is its cluster's replicas."), a.ClustersField()}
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
	id    string
}

func (a *deleteResource) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("type", decl.Word(&a.which, api.CloudTypes...), string(api.Balancer), "Which of the cluster's resources to delete. Resources that depend on it are deleted too."),
			decl.Option("id", decl.Text(&a.id), "", "Instead of type: the one resource with this ID, such as balancer-2."),
			a.ClustersField(),
		}
	}).Short("type")
}

func (a *deleteResource) Describe() string {
	return fmt.Sprintf("someone deletes %s, in the cloud's console", cmp.Or(a.id, "the "+string(a.which)))
}

func (a *deleteResource) Apply(s plant.Stage) {
	if a.id != "" {
		*s.Hits += serviceOf(s.Plant).deleteByID(s.Cluster, api.CloudID(a.id))
		return
	}
	*s.Hits += serviceOf(s.Plant).DeleteByHand(s.Cluster, a.which)
}
