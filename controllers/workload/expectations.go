package workload

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// expectationsTTL is how long expectations last. No timer fires when they expire.
const expectationsTTL = 5 * time.Minute

// expectations are the events that each ReplicaSet's last writes have yet to cause. Until
// those events arrive, the cache still shows the gap that the controller has just closed.
type expectations struct{ bySet map[kube.UID]*expected }

type expected struct {
	creates int
	deletes map[kube.UID]bool
	since   sim.Time
}

func newExpectations(m *manager.Manager) *expectations {
	x := &expectations{map[kube.UID]*expected{}}
	manager.Notice(m, api.Pods, func(e manager.Event[api.PodSpec, api.PodStatus]) {
		switch want := x.bySet[e.New.Controller().UID]; {
		case want == nil:
		case e.Type == kube.Deleted || e.New.Terminating():
			delete(want.deletes, e.New.UID)
		case e.Type == kube.Added:
			want.creates--
		}
	})
	manager.Notice(m, api.ReplicaSets, func(e manager.Event[api.ReplicaSetSpec, api.ReplicaSetStatus]) {
		if e.Type == kube.Deleted {
			delete(x.bySet, e.New.UID)
		}
	})
	return x
}

func (x *expectations) begin(rs api.ReplicaSet, now sim.Time) *expected {
	x.bySet[rs.UID] = &expected{deletes: map[kube.UID]bool{}, since: now}
	return x.bySet[rs.UID]
}

func (x *expectations) met(rs api.ReplicaSet, now sim.Time) bool {
	want := x.bySet[rs.UID]
	return want == nil || want.creates <= 0 && len(want.deletes) == 0 || now-want.since > expectationsTTL
}
