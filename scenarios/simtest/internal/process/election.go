package process

import (
	"cmp"
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/rbac"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// The election is the simulator's, and not client-go's. That one draws its waits from math/rand and names each
// candidate by a random UUID, so no seed could repeat it.

// config returns how a deployment is run: alone, or as a leader and a standby.
func (d *Deployment) config() *manager.Config {
	o := &d.Options
	if !o.LeaderElection {
		return new(manager.Config)
	}
	return &manager.Config{Copies: 2, Election: manager.Election{
		On: true, RunsOnStandby: true,
		LeaseDuration: ptr.Deref(o.LeaseDuration, 15*time.Second), RenewDeadline: ptr.Deref(o.RenewDeadline, 10*time.Second), RetryPeriod: ptr.Deref(o.RetryPeriod, 2*time.Second),
	}}
}

// Names returns the names of a deployment's processes.
func (d *Deployment) Names() []string { return d.config().Names(d.Name) }

func (d *Deployment) checkElection() error {
	e := d.config().Election
	if !e.On {
		return nil
	}
	if problem := e.Check(); problem != nil {
		return fmt.Errorf("in ManagerOptions, %s: %s", problem.What, problem.Hint)
	}
	if e.RetryPeriod <= 0 {
		return fmt.Errorf("in ManagerOptions, RetryPeriod is %s: make it positive", e.RetryPeriod)
	}
	return nil
}

// campaign closes the incarnation's channel when its process is elected.
func (l *incarnation) campaign() error {
	if !l.Options.LeaderElection {
		close(l.elected)
		return nil
	}
	for _, verb := range []string{"get", "create", "update"} {
		namespace := cmp.Or(l.Options.LeaderElectionNamespace, metav1.NamespaceDefault)
		request := rbac.Request{Verb: verb, Group: "coordination.k8s.io", Resource: "leases", Namespace: namespace, Name: l.Options.LeaderElectionID}
		if err := l.policy.Authorize(request); err != nil {
			return fmt.Errorf("it cannot take part in the election: %w. Add the role for leader election to RBAC", err)
		}
	}
	self := gate.Actor{Group: l.firstGroup}
	l.post(self, func() {
		l.guest.WhenElected(func() { l.Gate.Wake(self, func() { close(l.elected) }) })
	})
	return nil
}

// awaitElection blocks a runnable that only the leader runs, and reports false if its context ends first.
func (l *incarnation) awaitElection(ctx context.Context, r ctrl.Runnable) bool {
	if runnable, says := r.(ctrl.LeaderElectionRunnable); says && !runnable.NeedLeaderElection() {
		return true
	}
	select {
	case <-l.elected:
		return true
	case <-ctx.Done():
		return false
	}
}

func (h *simulatedManager) Elected() <-chan struct{} {
	if h.incarnation.Options.LeaderElection {
		return h.incarnation.elected
	}
	return h.Manager.Elected()
}
