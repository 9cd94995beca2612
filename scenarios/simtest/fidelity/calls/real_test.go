//go:build fidelity

package calls

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
)

func TestTheRealServerAnswersAsTheProbesSay(t *testing.T) {
	server := cluster.Start(t, cluster.Options{CRDs: []string{definitions}})
	mgr, err := manager.New(server.Config, manager.Options{Metrics: metrics.Options{BindAddress: "0"}}) // for its config and its recorders
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range probes {
		t.Run(p.name, func(t *testing.T) {
			if got := p.run(t.Context(), mgr, server.Client); got != p.want {
				t.Errorf("\n got %s\nwant %s", got, p.want)
			}
		})
	}
}
