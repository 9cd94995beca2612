package catalog

import (
	"fmt"
	"math"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/cloud"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// inCloud is the options of an action at the provider's console.
type inCloud struct {
	sort  api.CloudType
	count int
}

func (a *inCloud) countField() decl.Field {
	return decl.Option("count", decl.Count(&a.count, 1, 1_000_000).OrWord("all", func() { a.count = math.MaxInt }), "1", "How many, drawn at random.")
}

func (*inCloud) Part() record.Part { return record.AtPlant }

func (*inCloud) Check(c plant.Config) *decl.Problem {
	return lacking(c, plant.Shape{Parts: api.InCloud})
}

func (a *inCloud) pick(s Stage) cloud.Pick {
	return cloud.Pick{Type: a.sort, Count: a.count, Random: s.Random}
}

func (a *inCloud) describe(verb string) string {
	what := record.Plural(a.count, string(a.sort))
	if a.count == math.MaxInt {
		what = "every " + string(a.sort)
	}
	return "in the cloud's console, someone " + verb + " " + what
}

type resizeBalancer struct {
	inCloud
	size int
}

func newResizeBalancer() Action { return &resizeBalancer{inCloud: inCloud{sort: api.Balancer}} }

func (a *resizeBalancer) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Required("size", decl.Count(&a.size, 0, plant.MaxReplicas), "Its new size. The right one is its cluster's replicas."), a.countField()}
	}).Short("size")
}

func (a *resizeBalancer) Describe() string {
	return fmt.Sprintf("%s to %d", a.describe("resizes"), a.size)
}

func (a *resizeBalancer) Apply(s Stage) { *s.Hits += s.Plant.Cloud.ResizeByHand(a.pick(s), a.size) }

type deleteResource struct{ inCloud }

func (a *deleteResource) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Option("type", decl.Word(&a.sort, api.CloudTypes...), string(api.Balancer), "Which sort. What depends on it goes too."), a.countField()}
	}).Short("type")
}

func (a *deleteResource) Describe() string { return a.describe("deletes") }

func (a *deleteResource) Apply(s Stage) { *s.Hits += s.Plant.Cloud.DeleteByHand(a.pick(s)) }
