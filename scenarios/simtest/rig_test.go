package simtest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

func pool(name string, replicas int) *Pool {
	return &Pool{ObjectMeta: named(name), Spec: PoolSpec{Replicas: replicas}}
}

func scale(at time.Duration, replicas int) simtest.Step {
	return simtest.Edit(at, pool("web", 0), func(p *Pool) { p.Spec.Replicas = replicas })
}

// pooled is a pool of one that grows to three at 10s.
func pooled(like PoolReconciler) simtest.Scenario {
	return simtest.Scenario{
		Scheme: scheme, Objects: []client.Object{pool("web", 1)}, Steps: []simtest.Step{scale(10*time.Second, 3)}, Parallel: true,
		Setup: func(mgr ctrl.Manager) error {
			r := like
			r.Client = mgr.GetClient()
			return r.SetupWithManager(mgr)
		},
	}
}

// pass is a reconciler that is given its manager, and the pool.
type pass func(context.Context, ctrl.Manager, *Pool) (ctrl.Result, error)

// passing is one pool, under a controller that watches it and its ConfigMaps.
func passing(do pass) simtest.Scenario {
	return simtest.Scenario{Scheme: scheme, Objects: []client.Object{pool("web", 1)}, Setup: func(mgr ctrl.Manager) error {
		return ctrl.NewControllerManagedBy(mgr).For(new(Pool)).Owns(new(corev1.ConfigMap)).Complete(reconcile.AsReconciler(mgr.GetClient(), bound{mgr, do}))
	}}
}

type bound struct {
	mgr ctrl.Manager
	do  pass
}

func (b bound) Reconcile(ctx context.Context, p *Pool) (ctrl.Result, error) {
	return b.do(ctx, b.mgr, p)
}

// doing is like passing, for a reconcile that asks for no other.
func doing(do func(context.Context, client.Client, *Pool) error) simtest.Scenario {
	return passing(func(ctx context.Context, mgr ctrl.Manager, p *Pool) (ctrl.Result, error) {
		return ctrl.Result{}, do(ctx, mgr.GetClient(), p)
	})
}

func pods(ctx context.Context, r client.Reader) int {
	var list corev1.PodList
	if err := r.List(ctx, &list); err != nil {
		panic(err)
	}
	return len(list.Items)
}

func atMost(n int) []simtest.Invariant {
	return []simtest.Invariant{{Name: "few Pods", Check: func(ctx context.Context, r client.Reader) error {
		if have := pods(ctx, r); have > n {
			return fmt.Errorf("there are %d", have)
		}
		return nil
	}}}
}

// elapsed is the virtual time since a trial began.
func elapsed() time.Duration { return time.Since(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)) }

func run(t testing.TB, s simtest.Scenario) *simtest.Result {
	t.Helper()
	r, err := s.Run()
	must(t, err)
	return r
}

func explore(t testing.TB, s simtest.Scenario, search simtest.Search) *simtest.Result {
	t.Helper()
	r, err := s.Explore(search)
	must(t, err)
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func mentions(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// breaks checks that a result is the failure of an invariant, whose report has some words.
func breaks(t testing.TB, r *simtest.Result, invariant string, words ...string) {
	t.Helper()
	if r.Failure == nil || r.Failure.Invariant != invariant {
		t.Fatalf("want a failure of %s, got: %s", invariant, r)
	}
	mentions(t, r.String(), words...)
	if testing.Verbose() {
		t.Log(r)
	}
}
