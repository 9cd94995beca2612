package git

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "gitDriftTime", Heading: "time differing from Git", Unit: decl.Seconds, Headline: true, Doc: "The time during which any cluster differed from Git."},
		func(d *driftObserver, _ *manager.Group) float64 { return d.time.Total.Seconds() }),
	plant.MetricOf(decl.Metric{Name: "syncs", Summed: true, Whole: true, Headline: true, Doc: "The writes that a syncer made to a cluster."},
		func(d *driftObserver, _ *manager.Group) float64 { return float64(d.syncs) }),
	plant.MetricOf(decl.Metric{Name: "reverts", Summed: true, Whole: true, Headline: true, Doc: "The syncs that overwrote a value that a person or another controller had set."},
		func(d *driftObserver, _ *manager.Group) float64 { return float64(d.reverts) }),
}

// driftObserver watches how the clusters' specs differ from the head of Git.
type driftObserver struct {
	lane    *plant.Observer
	server  *kube.Server
	repo    *Repository
	ignored []api.SpecKey
	// syncers are the controller processes that have fetched from Git.
	syncers map[*plant.Controller]bool

	clusters       []*clusterDrift
	byKey          map[kube.Key]*clusterDrift
	driftedCount   int
	time           plant.Stopwatch
	syncs, reverts int
	// fetched is the number of the last commit that a syncer has fetched.
	fetched int
	finding plant.Condition
	// undone are the reverts of other controllers' edits, and fight is their finding.
	undone plant.Recurrence
	fight  *record.Episode
}

type clusterDrift struct {
	key kube.Key
	// differs describes how the cluster differs from Git. cause is the event that started the difference.
	differs string
	cause   sim.Cause
	// edited holds the keys that were last set by someone other than a syncer. The keys of the latest write stay in
	// written until its author is known.
	edited, written []api.SpecKey
	// editor is the author of the write before the latest, and author is the author of the latest write.
	editor, author string
}

func observe(o *plant.Observer) any {
	server, p := o.Server, o.Plant
	d := &driftObserver{lane: o, server: server, repo: plant.Model[*Repository](p), ignored: p.Role.Ignored, syncers: map[*plant.Controller]bool{}, byKey: map[kube.Key]*clusterDrift{}}
	d.fetched = d.repo.Head.Number
	d.startFindings()
	o.Plot(gitDrift, 0, 0)
	o.FollowKind(api.Clusters.Kind, d.clusterChanged)
	d.repo.OnCommit = func() {
		for _, c := range d.clusters {
			d.compare(c)
		}
	}
	o.Committed, o.Finish = d.committed, d.finish
	return d
}

func (d *driftObserver) clusterChanged(e kube.Event) {
	c := d.byKey[e.Object.Key]
	if c == nil {
		c = &clusterDrift{key: e.Object.Key}
		d.clusters, d.byKey[c.key] = append(d.clusters, c), c
	}
	switch {
	case e.Type != kube.Modified:
		c.edited, c.written = nil, nil
	case e.Old.Body.SameSpec(e.Object.Body):
		return
	default:
		c.editor, c.author = c.author, d.server.Author()
		all := slices.Sorted(slices.Values(append(c.edited, c.written...)))
		c.edited, c.written = slices.Compact(all), api.Clusters.View(e.Old).Spec.Differences(api.Clusters.View(e.Object).Spec)
	}
	d.compare(c)
}

func (d *driftObserver) compare(c *clusterDrift) {
	was, live := c.differs, d.server.Get(api.Clusters.Kind, c.key)
	if spec := api.Clusters.View(live).Spec; live == nil {
		c.differs = "the cluster is gone"
	} else {
		c.differs = d.repo.Head.Over(spec).Keeping(spec, d.ignored).Against(spec)
	}
	switch {
	case was == "" && c.differs != "":
		d.driftedCount, c.cause = d.driftedCount+1, d.lane.Kernel.Cause()
	case was != "" && c.differs == "":
		d.driftedCount--
	}
	d.time.Set(d.lane.Kernel.Now(), d.driftedCount > 0)
	d.lane.Set(gitDrift, d.driftedCount)
	if d.lane.IsManaged(api.GitPart) {
		d.finding.Set(d.lane.Census.Named(c.key), c.differs != "").SetState(c.differs)
	}
	switch recorder := d.lane.Recorder; {
	case !recorder.KeepsStatus():
	case d.driftedCount == 0:
		recorder.SetStatus("git", fmt.Sprintf("in sync with commit %d", d.repo.Head.Number), false)
	case len(d.clusters) == 1:
		recorder.SetStatus("git", c.differs, true)
	default:
		recorder.SetStatus("git", fmt.Sprintf("%d of %d clusters differ from Git", d.driftedCount, len(d.clusters)), true)
	}
}

func (d *driftObserver) committed(by *plant.Controller, call client.Call, written *kube.Object) {
	if call.Kind == api.GitKind {
		d.syncers[by], d.fetched = true, d.repo.Head.Number
	}
	if call.Kind != api.Clusters.Kind || written == nil || !d.syncers[by] || d.byKey[written.Key] == nil {
		return
	}
	c := d.byKey[written.Key]
	before, keys := len(c.edited), c.written
	c.edited = slices.DeleteFunc(c.edited, func(key api.SpecKey) bool { return slices.Contains(c.written, key) })
	d.syncs, c.written = d.syncs+1, nil
	if len(c.edited) < before {
		d.reverts++
		d.reportRevert(c, keys[0])
	}
}

func (d *driftObserver) finish(lane *record.Lane) (string, sim.Cause) {
	if lane.Loop.Aims == api.GitKind.Peer { // what Git asked for is known only now
		lane.Loop.Aims = d.repo.describe()
	}
	d.time.Set(d.lane.Kernel.Now(), false)
	for _, c := range d.clusters {
		if c.differs != "" {
			return c.key.Name + " is out of sync: " + c.differs, c.cause
		}
	}
	return "", 0
}
