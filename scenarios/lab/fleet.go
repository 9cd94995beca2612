package lab

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// extraEventLimit returns how many kernel events a fleet may use beyond the scenario's limit. For scale, a script that
// sends three probes to each of three instances every few seconds uses 5 events per second.
func extraEventLimit(s *spec.Scenario, lane *spec.Lane) int {
	const atOnce, eachSecond = 1000, 10
	pods := max(lane.Plant.Count-1, 0) * max(lane.Plant.Spec.Replicas, 3)
	return pods * (atOnce + eachSecond*int(min(s.Duration, 24*time.Hour).Seconds()))
}

// findUnwatched records whether the controller under test is unable to see the only cluster or, in a fleet, the
// slowest cluster.
func (w *world) findUnwatched() {
	config := w.plant.Config
	unwatched := func(place int) bool {
		cluster := api.Clusters.Object(api.NewCluster(config.Key(place), api.ClusterSpec{}))
		return !slices.ContainsFunc(w.controllers[0].Hosts, func(h *manager.Host) bool { return h.Conn.Sees(&cluster) })
	}
	if f := w.result.Fleet; f == nil {
		w.result.Loop.Unwatched = w.controllers[0].Hosts[0].Conn.Scope != nil && unwatched(0)
	} else if f.Slowest != nil {
		f.Slowest.Unwatched = unwatched(config.Place(f.Slowest.Cluster))
		w.result.Loop.Unwatched = f.Focus != "" && f.Slowest.Unwatched
	}
}
