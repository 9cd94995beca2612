package git

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// Part is a repository that holds the clusters' manifest.
var Part = &plant.Part{
	Name: api.GitPart, Keys: []string{"git"}, Hint: "add a gitops controller", Duty: "syncs from Git",
	Options: plant.Options{Top: func(c *plant.Config) []decl.Field {
		return []decl.Field{decl.Section("git", decl.Mapping(plant.OptionsOf[Config](c).Fields), "A repository that holds the cluster's manifest. At time 0 that is its spec.")}
	}},
	Start: func(p *plant.Plant) {
		p.Add(New(p.Server, *plant.OptionsOf[Config](p.Config), p.Config.InitialSpec(), p.StoredClusters()))
	},
	Calls:  api.GitKind,
	Offer:  func(s *plant.ControllerView) any { return plant.Model[*Repository](s.Plant) },
	Script: &api.Binding{InNeeds: true},
	Actions: []plant.ActionType{
		{Name: "commit", New: plant.NewAction[commit], Example: "{replicas: 5}", Offers: offerCommit,
			Doc: "Edits the manifest in Git, for every cluster. This sends no event."},
	},
	Signals: signals, Metrics: metrics, Observe: observe,
}

// offerCommit offers a harmful commit on the repository.
func offerCommit(p plant.Pick) []plant.Offer {
	if !p.IsEntity() || p.Entity.Kind != repositoryKind.Name {
		return nil
	}
	return p.Offer("replicas", "0")
}

const gitDrift plant.Signal = 0

var signals = []decl.Signal{
	gitDrift: {Name: "gitDrift", Heading: "clusters that differ from Git", Unit: decl.Clusters, Doc: "The clusters whose spec differs from the newest commit, in a key that the manifest has and the syncer does not ignore."},
}
