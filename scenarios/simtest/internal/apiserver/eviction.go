package apiserver

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim/kube"
)

// HasEviction reports whether the kind has the eviction subresource.
func (k *Kind) HasEviction() bool { return k.BuiltIn && k.Name == "Pod" }

// Evict deletes a Pod if its PodDisruptionBudget allows that. It counts the Pods itself, and neither reads nor writes
// the budget's status.
func (s *Server) Evict(by Author, k *Kind, key kube.Key, eviction *policyv1.Eviction) (*kube.Object, error) {
	if !k.HasEviction() {
		return nil, kube.ErrNotFound
	}
	if eviction.Name != key.Name {
		return nil, Refuse(ErrBadRequest, "the name of the Eviction is not that of its Pod")
	}
	options := cmp.Or(eviction.DeleteOptions, new(metav1.DeleteOptions))
	by.DryRun = by.DryRun || len(options.DryRun) > 0
	if s.hasWebhooks(k, admissionv1.Create, "eviction") {
		eviction.SetGroupVersionKind(policyv1.SchemeGroupVersion.WithKind("Eviction"))
		if err := s.review(&AdmissionRequest{By: by, Kind: k, Key: key, Operation: admissionv1.Create, Subresource: "eviction", Object: eviction}); err != nil {
			return nil, err
		}
	}
	pod, err := s.Find(k, key)
	if pod == nil {
		return nil, cmp.Or(err, error(kube.ErrNotFound))
	}
	if err := nodes.MayEvict(evictionView(pod), s.budgetsOf); err != nil {
		return nil, evictionRefusal(err)
	}
	return s.delete(by, k, key, options, true)
}

func evictionView(o *kube.Object) nodes.Pod {
	phase := Status[*corev1.Pod](o).Status.Phase
	// Only the phase says whether a Pod is Pending, so it counts as bound even if it has no nodeName.
	pod := nodes.Pod{Object: o, Node: "any", Ended: phase == corev1.PodSucceeded || phase == corev1.PodFailed, Status: api.PodStatus{Ready: PodReady(o)}}
	if phase == corev1.PodPending {
		pod.Node = ""
	}
	return pod
}

// evictionRefusal has the real server's words, which kubectl drain and operators look for.
func evictionRefusal(err error) error {
	refusal, byBudget := errors.AsType[nodes.RefusalError](err)
	if !byBudget {
		return RefuseWith(&apierrors.StatusError{ErrStatus: metav1.Status{
			Status: metav1.StatusFailure, Code: http.StatusInternalServerError,
			Message: "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.",
		}})
	}
	status := apierrors.NewTooManyRequests("Cannot evict pod as it would violate the pod's disruption budget.", 0)
	status.ErrStatus.Details.Causes = []metav1.StatusCause{{
		Type: policyv1.DisruptionBudgetCause, Message: fmt.Sprintf("The disruption budget %s %s", refusal.Budget.Name, refusal.Shortage()),
	}}
	return RefuseWith(status)
}

func (s *Server) budgetsOf(pod nodes.Pod) (budgets []nodes.Budget) {
	for _, o := range s.Append(nil, &s.BuiltIn(new(policyv1.PodDisruptionBudget)).Kind, kube.Selector{Namespace: pod.Namespace}) {
		spec := &Spec[*policyv1.PodDisruptionBudget](o).Spec
		selector, err := metav1.LabelSelectorAsSelector(spec.Selector)
		if err != nil || !selector.Matches(labels.Set(pod.Labels)) {
			continue
		}
		picked := Selection{Namespace: pod.Namespace, Labels: selector}
		pods := picked.From(s.Index(pod.Kind))
		budget := nodes.Budget{Name: o.Name, Spec: api.BudgetSpec{
			MinAvailable: s.desiredHealthy(spec, pods), MaxUnavailable: api.NoLimit,
			AlwaysEvictUnhealthy: ptr.Deref(spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow,
		}}
		for _, each := range pods {
			budget.Pods = append(budget.Pods, evictionView(each))
		}
		budgets = append(budgets, budget)
	}
	return budgets
}

// desiredHealthy returns how many Pods a budget needs. One that needs its Pods' scale, and cannot learn it, allows no
// disruption.
func (s *Server) desiredHealthy(spec *policyv1.PodDisruptionBudgetSpec, pods []*kube.Object) int {
	if least := spec.MinAvailable; least != nil && least.Type == intstr.Int {
		return least.IntValue()
	}
	expected := s.expectedPods(pods)
	bound, err := intstr.GetScaledValueFromIntOrPercent(cmp.Or(spec.MaxUnavailable, spec.MinAvailable), expected, true)
	switch {
	case err != nil || expected == 0:
		return len(pods) + 1
	case spec.MaxUnavailable != nil:
		return max(expected-bound, 0)
	default:
		return bound
	}
}

// expectedPods adds up the replicas of some Pods' controllers. It returns 0 if one of those has no scale.
func (s *Server) expectedPods(pods []*kube.Object) (expected int) {
	var counted []*kube.Object
	for _, pod := range pods {
		if pod.Controller().UID == 0 {
			continue
		}
		owner := s.controllerOf(pod)
		if owner != nil && owner.Kind.Name == "ReplicaSet" && owner.Controller().Kind == "Deployment" {
			owner = cmp.Or(s.controllerOf(owner), owner)
		}
		if owner != nil && slices.Contains(counted, owner) {
			continue
		}
		scale, err := s.ScaleOf(owner, true)
		if err != nil {
			return 0
		}
		expected, counted = expected+int(scale.Spec.Replicas), append(counted, owner)
	}
	return expected
}

func (s *Server) controllerOf(o *kube.Object) *kube.Object {
	ref := o.Controller()
	if kind := s.ownerKind(o, ref); kind != nil {
		if owner := s.Get(kind, kube.Key{Namespace: o.Namespace, Name: ref.Name}); owner != nil && owner.UID == ref.UID {
			return owner
		}
	}
	return nil
}

func checkBudget(budget, _ *policyv1.PodDisruptionBudget) (errs field.ErrorList) {
	spec := &budget.Spec
	if spec.MinAvailable != nil && spec.MaxUnavailable != nil {
		errs = append(errs, field.Invalid(specPath, "", "minAvailable and maxUnavailable cannot be both set"))
	}
	for name, bound := range map[string]*intstr.IntOrString{"minAvailable": spec.MinAvailable, "maxUnavailable": spec.MaxUnavailable} {
		if n, err := intstr.GetScaledValueFromIntOrPercent(bound, 100, true); bound != nil && (err != nil || n < 0 || bound.Type == intstr.String && n > 100) {
			errs = append(errs, field.Invalid(specPath.Child(name), bound, "must be a count, or a percentage of at most 100%"))
		}
	}
	return errs
}
