//go:build fidelity

package controllers

import (
	"context"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/pool"
)

func startServer(t testing.TB) *cluster.Cluster {
	t.Helper()
	return cluster.Start(t, cluster.Options{Scheme: pool.Scheme, CRDs: []string{pool.Definition}})
}

// operate runs an operator in one namespace of a real server, until stop is called.
func operate(t testing.TB, server *rest.Config, namespace string, operator pool.Operator) (stop func()) {
	t.Helper()
	mgr, err := manager.New(server, manager.Options{
		Scheme:     pool.Scheme,
		Cache:      cache.Options{DefaultNamespaces: map[string]cache.Config{namespace: {}}},
		Controller: config.Controller{SkipNameValidation: new(true)},
		Metrics:    metrics.Options{BindAddress: "0"},
	})
	must(t, err)
	must(t, operator.Setup(mgr))
	ctx, cancel := context.WithCancel(t.Context())
	exited := make(chan error)
	go func() { exited <- mgr.Start(ctx) }()
	return func() {
		cancel()
		if err := <-exited; err != nil {
			t.Errorf("the manager: %v", err)
		}
	}
}

func await(t testing.TB, what string, done <-chan struct{}) {
	t.Helper()
	select {
	case <-done:
	case <-time.After(cluster.Patience):
		t.Fatalf("waited %s for %s", cluster.Patience, what)
	}
}

func countPods(t testing.TB, r client.Reader, namespace string) int {
	t.Helper()
	var pods corev1.PodList
	must(t, r.List(t.Context(), &pods, client.InNamespace(namespace)))
	return len(pods.Items)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
