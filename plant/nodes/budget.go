package nodes

import (
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Budget is what the eviction API needs to know about a PodDisruptionBudget.
type Budget struct {
	Name string
	Spec api.BudgetSpec
	// Pods are the Pods that the budget selects, and Scale is how many Pods their controller wants.
	Pods  []Pod
	Scale int
}

// Status counts a budget's Pods, as the disruption controller does.
func (b Budget) Status() api.BudgetStatus {
	status := api.BudgetStatus{DesiredHealthy: b.Spec.MinAvailable}
	if b.Spec.MaxUnavailable != api.NoLimit {
		status.DesiredHealthy = max(b.Scale-b.Spec.MaxUnavailable, 0)
	}
	for _, pod := range b.Pods {
		status.CurrentHealthy += oneIf(pod.Status.Ready && !pod.Terminating())
	}
	status.DisruptionsAllowed = max(status.CurrentHealthy-status.DesiredHealthy, 0)
	return status
}

// RefusalError is the eviction API's answer when a budget does not allow an eviction. It is a TooManyRequests.
type RefusalError struct{ Budget Budget }

func (e RefusalError) Error() string {
	return fmt.Sprintf("%s: the budget %s %s", kube.ErrTooManyRequests, e.Budget.Name, e.Shortage())
}

// Unwrap returns the API server's reason.
func (RefusalError) Unwrap() error { return kube.ErrTooManyRequests }

// Shortage compares what the budget needs with what it has, as a predicate.
func (e RefusalError) Shortage() string {
	status := e.Budget.Status()
	return fmt.Sprintf("needs %s and has %d", record.Plural(status.DesiredHealthy, "healthy Pod"), status.CurrentHealthy)
}

// admitEviction is the eviction API's step of the admission chain. It counts the Pods at the time of the request.
// A real server gets the same result by lowering the budget's status with each eviction.
func (p *Pool) admitEviction(r kube.Request) error {
	if !r.Eviction || r.Old.Kind != p.podKind {
		return nil
	}
	return p.mayEvict(p.objects.View(r.Old))
}

func (p *Pool) mayEvict(pod Pod) error {
	return MayEvict(pod, func(pod Pod) []Budget { return p.maintainer.BudgetsOf(pod) })
}

// MayEvict returns nil if a Pod's budgets allow its eviction. It follows EvictionREST.Create in Kubernetes' API server.
func MayEvict(pod Pod, budgetsOf func(Pod) []Budget) error {
	if pod.Terminating() || pod.Ended || api.Pending(api.Pod{Spec: api.PodSpec{Node: pod.Node}, Status: pod.Status}) {
		return nil
	}
	budgets := budgetsOf(pod)
	if len(budgets) == 0 {
		return nil
	}
	if len(budgets) > 1 {
		return fmt.Errorf("%w: the budgets %s and %s both select it, and the eviction API supports only one", kube.ErrInternal, budgets[0].Name, budgets[1].Name)
	}
	budget := budgets[0]
	status := budget.Status()
	met := status.DesiredHealthy > 0 && status.CurrentHealthy >= status.DesiredHealthy
	if status.DisruptionsAllowed > 0 || !pod.Status.Ready && (met || budget.Spec.AlwaysEvictUnhealthy) {
		return nil
	}
	return RefusalError{budget}
}
