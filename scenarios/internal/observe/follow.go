package observe

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// auditor is a watcher that must know who made a call, which the store does not say.
type auditor interface {
	committed(by *Controller, call client.Call, written *kube.Object)
}

// beforeTime dates the events with which followKind begins.
const beforeTime sim.Time = -1

// followKind tells a watcher of each object of a kind that an observed cluster has,
// and then of each change to one.
func (o *Observer) followKind(server *kube.Server, kind *kube.Kind, watcher func(kube.Event)) {
	observed := func(e kube.Event) {
		if o.census.Observes(api.ClusterOf(&e.Object.Meta)) {
			watcher(e)
		}
	}
	for _, object := range server.Append(nil, kind, kube.Selector{}) {
		observed(kube.Event{Type: kube.Added, Object: object, At: beforeTime})
	}
	server.Watch(kind, observed)
}
