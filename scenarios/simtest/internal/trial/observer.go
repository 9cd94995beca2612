package trial

import (
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// observer receives the process's notifications. Most of them are for a lane's metrics, which a trial does not
// have.
type observer struct{ *world }

func (observer) Read(*kube.Kind, kube.Selector, []*kube.Object) {}
func (observer) Sensed(kube.UID, float64)                       {}
func (observer) Handling(informer.Event)                        {}
func (observer) Acting(_, _ bool)                               {}
func (observer) Meter() manager.Meter                           { return nil }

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
