package trial

import (
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// bystander ignores the notifications of a process.
type bystander struct{}

func (bystander) Read(*kube.Kind, kube.Selector, []*kube.Object) {}
func (bystander) Sensed(kube.UID, float64)                       {}
func (bystander) Handling(informer.Event)                        {}
func (bystander) Acting(_, _ bool)                               {}
func (bystander) Meter() manager.Meter                           { return nil }
func (bystander) QueueDepth(int)                                 {}
func (bystander) CacheBehind(sim.Time)                           {}
func (bystander) Committed(client.Call, *kube.Object)            {}

// observer receives a manager's notifications. The others are for a lane's metrics, which a trial does not have.
type observer struct {
	bystander
	*world
}

func (o observer) QueueDepth(n int)           { o.signals.set(queueDepth, n) }
func (o observer) CacheBehind(since sim.Time) { o.signals.lagSince(since) }

func (o observer) Committed(call client.Call, changed *kube.Object) {
	if changed != nil && !call.Kind.Housekeeping {
		o.signals.add(writes, 1)
	}
	if o.Listen > 0 {
		o.LogCall(call, o.Listen)
	}
	o.timeline.Committed(call)
}
