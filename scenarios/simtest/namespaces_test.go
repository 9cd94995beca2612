package simtest_test

import (
	"context"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func TestANamespaceThatTheTestUsesExists(t *testing.T) {
	namespace := func(name string) *corev1.Namespace {
		return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"declared": "yes"}}}
	}
	s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		equal(t, "one that nobody uses is not found", apierrors.IsNotFound(c.Create(ctx, config("nowhere", "a", "red"))), true)
		return client.IgnoreAlreadyExists(c.Create(ctx, config("seeded", "made", "red")))
	})
	s.Objects = append(s.Objects, config("seeded", "a", "red"), config("late", "a", "red"), namespace("late"), namespace("default"))
	s.Steps = []simtest.Step{simtest.Create(time.Second, config("stepped", "a", "red")), simtest.Create(2*time.Second, namespace("first"))}
	s.Faults = []simtest.Fault{simtest.Crash(time.Second).At(time.Second)}
	left := simtest.Run(t, s).Reader
	equal(t, "all", listed(t.Context(), left, new(corev1.NamespaceList)), "default first kube-node-lease kube-public kube-system late seeded stepped")
	equal(t, "the declared", listed(t.Context(), left, new(corev1.NamespaceList), client.HasLabels{"declared"}), "default first late")
}
