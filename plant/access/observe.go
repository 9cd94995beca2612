package access

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "timeLockedOut", Unit: decl.Seconds, Headline: true, Doc: "The time during which any cluster was locked out."},
		func(d *lockouts, _ *manager.Group) float64 { return d.time.Total.Seconds() }),
	plant.MetricOf(decl.Metric{Name: "falseStarts", Summed: true, Whole: true, Headline: true, Doc: "How often a Login or a Proxy failed to start because a dependency was not ready."},
		func(d *lockouts, _ *manager.Group) float64 { return float64(d.falseStarts) }),
}

// lockouts watches whether an application that has the Secret could connect to each cluster.
type lockouts struct {
	lane           *plant.Observer
	server         *kube.Server
	falseStarts    int
	lockedClusters map[kube.Key]lockout
	time           plant.Stopwatch
	finding        plant.Condition
}

type lockout struct {
	why   string
	cause sim.Cause
}

func observe(o *plant.Observer) any {
	server, p := o.Server, o.Plant
	d := &lockouts{lane: o, server: server, lockedClusters: map[kube.Key]lockout{}}
	d.startFindings()
	o.Plot(lockedOut, 0, 0)
	plant.Model[*System](p).FalseStart = func(cluster kube.Key) {
		if o.Census.Observes(cluster) {
			d.falseStarts++
		}
	}
	for _, kind := range []*kube.Kind{api.Clusters.Kind, api.Logins.Kind, api.Proxies.Kind} {
		server.Watch(kind, func(e kube.Event) { d.check(api.ClusterOf(&e.Object.Meta)) })
	}
	server.Watch(api.Secrets.Kind, func(e kube.Event) {
		for _, cluster := range server.Append(nil, api.Clusters.Kind, kube.Selector{Namespace: e.Object.Namespace}) {
			d.check(cluster.Key)
		}
	})
	o.Recorder.SetStatus("access", "open", false)
	o.Finish = d.finish
	return d
}

func (d *lockouts) check(key kube.Key) {
	if !d.lane.Census.Observes(key) {
		return
	}
	entry, was := d.lockedClusters[key]
	if !was {
		entry.cause = d.lane.Kernel.Cause()
	}
	entry.why = d.obstacle(key)
	if entry.why == "" {
		delete(d.lockedClusters, key)
	} else {
		d.lockedClusters[key] = entry
	}
	d.time.Set(d.lane.Kernel.Now(), len(d.lockedClusters) > 0)
	d.lane.Set(lockedOut, len(d.lockedClusters))
	if d.lane.IsManaged(api.AccessPart) {
		d.finding.Set(d.lane.Census.Named(key), entry.why != "").SetState(entry.why).NoteWrite()
	}
	switch recorder := d.lane.Recorder; {
	case !recorder.KeepsStatus():
	case len(d.lockedClusters) == 0:
		recorder.SetStatus("access", "open", false)
	case len(d.lockedClusters) == 1:
		for _, only := range d.lockedClusters {
			recorder.SetStatus("access", only.why, true)
		}
	default:
		recorder.SetStatus("access", record.Plural(len(d.lockedClusters), "cluster")+" locked out", true)
	}
}

func (d *lockouts) obstacle(key kube.Key) string {
	cluster := api.Clusters.View(d.server.Get(api.Clusters.Kind, key))
	if cluster.UID == 0 || cluster.Terminating() {
		return ""
	}
	secret := api.Secrets.View(d.server.Get(api.Secrets.Kind, api.SecretKey(cluster)))
	if secret.UID == 0 {
		return "the Secret is gone"
	}
	for _, kind := range []api.ChildKind{api.Logins, api.Proxies} {
		switch key := api.ChildKey(kind, key); kind.View(d.server.Get(kind.Kind, key)).Status.Password {
		case secret.Spec.Password:
		case 0:
			return key.Name + " is not running"
		default:
			return fmt.Sprintf("%s has an old password", key.Name)
		}
	}
	return ""
}

func (d *lockouts) finish(*record.Lane) (string, sim.Cause) {
	d.time.Set(d.lane.Kernel.Now(), false)
	for _, t := range d.lane.Census.Tallies {
		if entry, lockedClusters := d.lockedClusters[t.Cluster]; lockedClusters {
			return entry.why, entry.cause
		}
	}
	return "", 0
}

func (d *lockouts) startFindings() {
	f := record.Finding{Code: "locked-out", Name: "lockout", Harm: record.Unavailable, Signal: "lockedOut", Metrics: []string{"timeLockedOut", "falseStarts"}}
	d.finding = d.lane.DriftCondition(api.AccessPart, f, d.hold, plant.OpenOr("has locked applications out since %s: %s", "locked applications out for %s"))
}

func (d *lockouts) hold(p *plant.Problem) record.Hold {
	key := p.Cluster.Cluster
	secret := api.Secrets.View(d.server.Get(api.Secrets.Kind, api.SecretKey(api.Clusters.View(d.server.Get(api.Clusters.Kind, key)))))
	if secret.UID == 0 {
		return record.Hold{Code: "no-secret", Holder: record.User, Trouble: true, Cause: p.Opened, Text: "the Secret was gone"}
	}
	for _, kind := range []api.ChildKind{api.Logins, api.Proxies} {
		switch child := kind.View(d.server.Get(kind.Kind, api.ChildKey(kind, key))); {
		case child.Status.Password == secret.Spec.Password:
		case child.Spec != secret.Spec && p.Cluster.Serving == 0:
			return pods.Hold(p)
		case child.Spec != secret.Spec:
			return p.HoldFor(api.AccessPart)
		case child.Status.Lacks != "":
			return record.Hold{Code: "false-start", Holder: "the children", Text: child.Name + " had started before its dependency was ready, and was backing off"}
		default:
			return record.Hold{Code: "child-start", Holder: "the children", Routine: true, Text: "the Login and the Proxy were starting"}
		}
	}
	return record.Hold{}
}
