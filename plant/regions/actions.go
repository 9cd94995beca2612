package regions

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const home = "home"

// needsRemote is embedded by every action of the part.
type needsRemote struct{}

func (needsRemote) Part() record.Part { return record.AtPlant }

func (needsRemote) Check(c plant.Config) *decl.Problem {
	return c.LackingNamed(api.RegionsPart, "remote region")
}

type failRegion struct {
	needsRemote
	region string
	lasts  time.Duration
}

func (a *failRegion) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("region", decl.Word(&a.region, home, postgres.RemoteRegion), home, "Which region."),
			decl.Option("for", plant.Span(&a.lasts), "forever", "How long it is down. Its disks survive."),
		}
	}).Short("region")
}

func (a *failRegion) Describe() string {
	return "the " + a.region + " region is down" + plant.Lasting(a.lasts)
}

func (a *failRegion) Apply(s plant.Stage) {
	*s.Hits++
	if a.region == postgres.RemoteRegion {
		postgres.FleetOf(s.Plant).FailRemoteRegion(a.lasts)
		return
	}
	pool, cause := pods.Of(s.Plant).Pool, s.Server.Kernel.Cause()
	s.Server.Fail(a.lasts)
	for _, node := range pool.Names() {
		s.Server.Kernel.SetCause(cause)
		pool.Fail(node, a.lasts)
	}
}

type cutRegions struct {
	needsRemote
	lasts time.Duration
}

func (a *cutRegions) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Option("for", plant.Span(&a.lasts), "forever", "How long the link is down.")}
	})
}

func (a *cutRegions) Describe() string {
	return "the regions are cut off from each other" + plant.UnlessEndless(a.lasts)
}

func (a *cutRegions) Apply(s plant.Stage) {
	*s.Hits++
	remote, others := []string{postgres.RemoteRegion}, []string{network.OtherNodes, network.Controller, network.API}
	span := record.Span{Affects: remote, Others: others, Text: "the remote region is cut off from the home region"}
	network.PartitionsOf(s.Plant).Add(&network.Cut{A: remote, B: others}, a.lasts, span)
}

type commandRemote struct {
	needsRemote
	plant.OnClusters
	verb api.Verb
}

func (a *commandRemote) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return []decl.Field{a.ClustersField()} })
}

func (a *commandRemote) Describe() string {
	return plant.Either(a.verb == api.Promote, "the remote replica is promoted", "the remote primary is demoted")
}

func (a *commandRemote) Apply(s plant.Stage) {
	if postgres.FleetOf(s.Plant).Of(s.Cluster).CommandRemote(a.verb) {
		*s.Hits++
	}
}

// isRemote reports whether an entity is the remote region, or is in it.
func isRemote(p plant.Pick, ref record.Ref) bool {
	e := p.Lane.Entity(ref)
	return e != nil && (ref.Kind == postgres.RegionKind.Name || e.At(record.EndOf(p.At)).Parent.Kind == postgres.RegionKind.Name)
}

func offerFailure(p plant.Pick) []plant.Offer {
	if !p.IsEntity() || !isRemote(p, p.Entity) {
		return nil
	}
	return p.Offer("region", postgres.RemoteRegion, "for", p.Awhile)
}

func offerCut(p plant.Pick) []plant.Offer {
	if !isRemote(p, p.Entity) && !isRemote(p, p.To) {
		return nil
	}
	return p.Offer("for", p.Awhile)
}

func offerOnInstance(p plant.Pick) []plant.Offer {
	if !p.IsEntity() || !isRemote(p, p.Entity) {
		return nil
	}
	return p.Offer()
}
