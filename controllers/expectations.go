package controllers

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// expectations is the ReplicaSet controller's guard: record the writes that you are about to
// make, and write nothing more until their events have arrived.
//
// The records are in memory, so a crash loses them. They also expire, because an event may
// never come. A cache that lags by more than the TTL therefore still causes duplicates.
//
// The real controller must check its expectations before it lists, or the
// events could arrive in between. Here a cache read takes no time.
type expectations struct {
	pods      api.PodClient
	ttl       time.Duration
	byCluster map[kube.UID]*expected
}

// Expecting is the reason that a controller gives while its expectations are not met.
var Expecting = record.Hold{Code: "expectations", Text: "waited for the events of its own earlier writes"}

type expected struct {
	creates int
	// deletes is keyed by UID, because one deletion causes several events.
	deletes map[kube.UID]bool
	since   sim.Time
}

func newExpectations(m *manager.Manager, pods api.PodClient, ttl time.Duration) *expectations {
	x := &expectations{pods: pods, ttl: ttl, byCluster: map[kube.UID]*expected{}}
	manager.Notice(m, api.Pods, x.observe)
	return x
}

func (x *expectations) observe(e podEvent) {
	want := x.byCluster[e.New.Controller().UID]
	switch {
	case want == nil:
	case isDeletion(e):
		delete(want.deletes, e.New.UID)
	case e.Type == kube.Added:
		want.creates--
	}
}

// satisfied reports whether the controller may write. It is called only during a reconcile: no
// timer fires when the expectations expire.
func (x *expectations) satisfied(ctx *client.Context, cluster api.Cluster) bool {
	want := x.byCluster[cluster.UID]
	if want == nil || want.creates <= 0 && len(want.deletes) == 0 {
		return true
	}
	if waited := ctx.Now() - want.since; waited > x.ttl {
		ctx.Remark(record.Left, func() string {
			return fmt.Sprintf("has waited %s for the events of its own writes, which is longer than its ttl, and trusts its cache again", record.Time(waited))
		})
		return true
	}
	ctx.HoldBack(&Expecting)
	return false
}

func (x *expectations) create(ctx *client.Context, cluster api.Cluster, _ []api.Pod, n int) error {
	if !x.satisfied(ctx, cluster) {
		return nil
	}
	want := &expected{creates: n, since: ctx.Now()}
	x.byCluster[cluster.UID] = want
	for left := n; left > 0; left-- {
		if err := x.pods.Create(ctx, api.NewPod(cluster)); err != nil {
			// No event will come for the remaining Pods, unless this create succeeded and only its reply
			// was lost. In that case the retry makes a duplicate.
			want.creates -= left
			return err
		}
	}
	return nil
}

func (x *expectations) delete(ctx *client.Context, cluster api.Cluster, victims []api.Pod) error {
	if !x.satisfied(ctx, cluster) {
		return nil
	}
	want := &expected{deletes: map[kube.UID]bool{}, since: ctx.Now()}
	x.byCluster[cluster.UID] = want
	for _, pod := range victims {
		want.deletes[pod.UID] = true
		err := x.pods.Delete(ctx, pod.Key)
		if err != nil {
			delete(want.deletes, pod.UID)
		}
		if kube.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
