package observe

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var accessOutcomes = []Outcome{
	ofPart(api.Access, decl.Metric{Name: "timeLockedOut", Unit: decl.Seconds, Headline: true, Doc: "The time in which some cluster was locked out."},
		func(d *doors, _ *manager.Group) float64 { return d.time.total.Seconds() }),
	ofPart(api.Access, decl.Metric{Name: "falseStarts", Whole: true, Headline: true, Doc: "The times that a Login or a Proxy failed to start, for want of what it depends on."},
		func(d *doors, _ *manager.Group) float64 { return float64(d.falseStarts) }),
}

// doors watches whether an application that has the Secret would get into each cluster.
type doors struct {
	lane        *Observer
	server      *kube.Server
	falseStarts int
	shut        map[kube.Key]shutDoor
	time        stopwatch
	finding     condition
}

type shutDoor struct {
	why   string
	cause sim.Cause
}

func watchAccess(o *Observer, server *kube.Server, p *plant.Plant) watcher {
	d := &doors{lane: o, server: server, shut: map[kube.Key]shutDoor{}}
	d.startFindings()
	o.plot(lockedOut, 0, 0)
	p.Access.FalseStart = func(cluster kube.Key) {
		if o.census.Observes(cluster) {
			d.falseStarts++
		}
	}
	for _, kind := range []*kube.Kind{api.Clusters.Kind, api.Logins.Kind, api.Proxies.Kind} {
		server.Watch(kind, func(e kube.Event) { d.try(api.ClusterOf(&e.Object.Meta)) })
	}
	server.Watch(api.Secrets.Kind, func(e kube.Event) {
		for _, cluster := range server.Append(nil, api.Clusters.Kind, kube.Selector{Namespace: e.Object.Namespace}) {
			d.try(cluster.Key)
		}
	})
	o.recorder.Stand("access", "open", false)
	return d
}

func (d *doors) try(key kube.Key) {
	if !d.lane.census.Observes(key) {
		return
	}
	door, was := d.shut[key]
	if !was {
		door.cause = d.lane.kernel.Cause()
	}
	if door.why = d.obstacle(key); door.why == "" {
		delete(d.shut, key)
	} else {
		d.shut[key] = door
	}
	d.time.set(d.lane.kernel.Now(), len(d.shut) > 0)
	d.lane.set(lockedOut, len(d.shut))
	if d.lane.attends(Access) {
		d.finding.set(d.lane.census.Named(key), door.why != "").stands(door.why).moved()
	}
	switch recorder := d.lane.recorder; {
	case !recorder.Follows():
	case len(d.shut) == 0:
		recorder.Stand("access", "open", false)
	case len(d.shut) == 1:
		for _, only := range d.shut {
			recorder.Stand("access", only.why, true)
		}
	default:
		recorder.Stand("access", record.Plural(len(d.shut), "cluster")+" locked out", true)
	}
}

func (d *doors) obstacle(key kube.Key) string {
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

func (d *doors) finish() (string, sim.Cause) {
	d.time.set(d.lane.kernel.Now(), false)
	for _, t := range d.lane.census.Tallies {
		if door, shut := d.shut[t.Cluster]; shut {
			return door.why, door.cause
		}
	}
	return "", 0
}
