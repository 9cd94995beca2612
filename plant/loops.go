package plant

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/access"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/cron"
	"github.com/loopsim/loopsim/plant/git"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Loops are the parts that other loops than a Pod maker act on. Each is nil in
// a plant that lacks it.
type Loops struct {
	// Needs are what the lane's controllers have said of themselves.
	Needs  api.Needs
	Git    *git.Repository
	Cron   *cron.Controller
	Access *access.System
}

// loopKeys returns a spec with the keys of those parts as the plant has them.
func (c *Config) loopKeys(spec api.ClusterSpec) api.ClusterSpec {
	if spec.Image, spec.Secret = "", ""; c.Parts.Has(api.Rollouts) {
		spec.Image = c.Spec.Image
	}
	if c.Parts.Has(api.Access) {
		spec.Secret = c.Spec.Secret
	}
	return spec
}

// checkLoops refuses those parts where they could not be.
func (c *Config) checkLoops() *decl.Problem {
	switch {
	case c.Parts.Has(api.Rollouts) && c.Database:
		return &decl.Problem{Key: "cluster.image", What: "an image and a deployment are for Pods that are all alike, and this plant is a database", Cure: "remove them, and upgrade by version"}
	case c.Parts.Has(api.Rollouts) && api.BadImage(c.Spec.Image):
		return &decl.Problem{Key: "cluster.image", What: "the cluster starts converged, and this image cannot be pulled", Cure: "set it in the timeline"}
	case c.Parts.Has(api.Cron) && !c.Database:
		return &decl.Problem{Key: "cluster", What: "kopf has no backup schedule to look after", Cure: "give cluster a backup, such as hourly"}
	default:
		return nil
	}
}

// startLoops starts them, once the clusters have been stored.
func (p *Plant) startLoops(needs api.Needs) {
	parts := p.config.Parts
	if p.Needs = needs; needs.Strategy != nil {
		p.server.Watch(api.ReplicaSets.Kind, p.followAdoption)
	}
	if parts&(api.Git|api.Cron|api.Access) == 0 {
		return
	}
	var clusters []api.Cluster
	for _, o := range p.server.Append(nil, api.Clusters.Kind, kube.Selector{}) {
		clusters = append(clusters, api.Clusters.View(o))
	}
	if parts.Has(api.Git) {
		p.Git = git.New(p.server, p.config.Git, p.config.spec(), clusters)
	}
	if parts.Has(api.Cron) {
		p.Cron = cron.Start(p.server)
	}
	if parts.Has(api.Access) {
		p.Access = access.Start(p.server, clusters, func(cluster kube.Key) bool { return p.Census.Named(cluster).Serving > 0 })
	}
}

// Git returns the repository, or nil.
func (s *Senses) Git() api.Repository {
	if s.plant.Git == nil {
		return nil
	}
	return s.plant.Git
}

// seedPods stores the Pods of a cluster that is no database and, under a
// Deployment controller, the ReplicaSet that owns them.
func (p *Plant) seedPods(cluster api.Cluster, strategy *api.Strategy) {
	n, owners := cluster.Spec.Replicas, api.Clusters.Owning(cluster)
	if strategy != nil {
		rs := api.NewReplicaSet(cluster, 1)
		strategy.Size(&rs, n, n)
		rs.Status = api.ReplicaSetStatus{ObservedGeneration: 1, Replicas: n, Ready: n}
		owners = api.ReplicaSets.Owning(api.ReplicaSets.View(p.server.Seed(api.ReplicaSets.Object(rs))))
	}
	for i := range n {
		pod := api.NumberedPod(cluster, i)
		pod.Owners = owners
		p.pool.SeedPod(pod)
	}
}

// followAdoption has a ReplicaSet's Pods count for the cluster that adopts it.
func (p *Plant) followAdoption(e kube.Event) {
	if owner := e.Object.Controller().UID; e.Type == kube.Modified && owner != 0 && owner != e.Old.Controller().UID {
		for _, pod := range p.server.Append(nil, api.Pods.Kind, kube.OwnedBy(e.Object.Meta)) {
			counts := countPod(pod)
			p.Census.add(p.Census.strays[pod.UID], Counts{Replicas: -counts.Replicas, Ready: -counts.Ready})
			p.Census.strays[pod.UID] = owner
			p.Census.add(owner, counts)
			p.pool.Recount(&pod.Meta)
		}
	}
}

// seedBackup stores a cluster's backup schedule, as already handled if there is a handler.
func (p *Plant) seedBackup(cluster api.Cluster) {
	schedule := api.Backup(cluster)
	if p.config.Parts.Has(api.Cron) {
		schedule.Annotations = kube.Labels{api.LastHandled: schedule.Spec.Schedule}
	}
	p.server.Seed(api.Backups.Object(schedule))
}

func validSecret(name string) *decl.Problem {
	if validName(name) != nil {
		return &decl.Problem{What: fmt.Sprintf("%q cannot name a Secret", name), Cure: "use lower-case letters, digits and hyphens, such as credentials"}
	}
	return nil
}

// PreviousImage returns that of a cluster's last revision but one, as kubectl
// rollout undo finds it, or else the one that it has.
func (p *Plant) PreviousImage(key kube.Key) string {
	cluster := api.Clusters.View(p.server.Get(api.Clusters.Kind, key))
	var sets []api.ReplicaSet
	for _, o := range p.server.Append(nil, api.ReplicaSets.Kind, kube.OwnedBy(cluster.Meta)) {
		sets = append(sets, api.ReplicaSets.View(o))
	}
	if len(sets) < 2 {
		return cluster.Spec.Image
	}
	slices.SortFunc(sets, func(a, b api.ReplicaSet) int { return cmp.Compare(api.Revision.Of(b), api.Revision.Of(a)) })
	return sets[1].Spec.Image
}

// Commit edits the manifest in Git, unless that would leave it impossible. Given
// names the keys that the edit writes.
func (p *Plant) Commit(edit func(*api.ClusterSpec), given func(api.SpecKey) bool) bool {
	spec := p.Git.Head.Spec
	if edit(&spec); CheckSpec(spec, spec) != nil {
		return false
	}
	p.Git.Commit(spec, given)
	return true
}

// Meddle has a user change each of a cluster's objects of a kind, or the one with a
// name. The change is a deletion if edit is nil. It calls done for each.
func (p *Plant) Meddle(cluster kube.Key, kind *kube.Kind, name string, edit func(*kube.Object) kube.Object, done func()) {
	p.server.WhenUp(func() {
		which := api.Labelled(cluster)
		if kind == api.Secrets.Kind { // it is no one cluster's
			which.Labels = nil
		}
		for _, o := range p.server.Append(nil, kind, which) {
			var err error
			switch {
			case name != "" && o.Name != name || o.Terminating():
				continue
			case edit == nil:
				_, err = p.server.Delete(record.User, kind, o.Key)
			default:
				_, err = p.server.Update(record.User, edit(o), kube.Main)
			}
			if err == nil {
				done()
			}
		}
	})
}
