package collector

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// HealthChanges returns a channel that gets an event whenever an instance's health changes.
// Kubernetes reports a dead node only after most of a minute, and never reports a standby that
// has stopped replaying.
func HealthChanges(m *manager.Manager, db api.Database) *manager.Channel {
	changes := m.Channel(api.InstanceHealth)
	last := map[kube.Key][]api.HealthSummary{}
	m.OnStop(db.HealthSamples(m.Covers, func(s api.Sample[api.HealthSummary]) {
		if s.Failed {
			return
		}
		if before, known := last[s.Cluster]; known { // a controller reconciles every cluster when it starts anyway
			if name, what := firstChange(before, s.Instances); name != "" {
				changes.Send(manager.Notification{Key: s.Cluster, Part: name, What: what})
			}
		}
		last[s.Cluster] = s.Instances
	}))
	return changes
}

func firstChange(before, after []api.HealthSummary) (instance, what string) {
	for _, was := range before {
		if !slices.ContainsFunc(after, func(p api.HealthSummary) bool { return p.Instance == was.Instance }) {
			return was.Instance, "does not answer"
		}
	}
	for _, now := range after {
		if !slices.Contains(before, now) {
			return now.Instance, "(" + now.State + ")"
		}
	}
	return "", ""
}
