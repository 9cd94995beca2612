package classic

import (
	"errors"
	"math"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// replicas presents a cluster as a process. The actuator is the spec's replicas, and the
// measurement is the number of spare Pods.
//
// CPU would be the obvious measurement. But one more Pod changes the CPU of two Pods by a
// third, and that of a hundred Pods by a hundredth, so no single gain would suit both.
// Measured in Pods, the plant's gain is 1 at any size.
type replicas struct {
	clusters api.ClusterClient
	pods     api.PodClient
	cpu      api.CPU
	target   float64

	cluster api.Cluster // as listed by the current reconcile
}

var (
	podLimits     = api.Limits{Min: 1, Max: api.MaxReplicas}
	errUnmeasured = errors.New("no ready Pod has a metric")
)

// loops runs a separate controller for each cluster, so that clusters do not share an
// integral.
type loops struct {
	replicas
	build func(api.Process) manager.Reconciler
	each  map[kube.UID]*loop
}

type loop struct {
	replicas
	manager.Reconciler
}

func newLoops(m *manager.Manager, cpu api.CPU, target float64, build func(api.Process) manager.Reconciler) *loops {
	m.Inform(api.Pods.Kind)
	return &loops{replicas{clusters: client.For(api.Clusters, client.Live), pods: client.For(api.Pods, m.Cache), cpu: cpu, target: target}, build, map[kube.UID]*loop{}}
}

func (l *loops) Reconcile(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	clusters, err := l.clusters.List(ctx, kube.Selector{})
	for _, cluster := range clusters {
		one := l.each[cluster.UID]
		if one == nil {
			one = &loop{replicas: l.replicas}
			one.Reconciler, l.each[cluster.UID] = l.build(&one.replicas), one
		}
		one.cluster = cluster
		if !cluster.Terminating() {
			_, failed := one.Reconcile(ctx, cluster.Key)
			err = errors.Join(err, failed)
		}
	}
	return manager.Result{}, manager.Terminal(err) // the next tick is the retry
}

func (r *replicas) Sense(ctx *client.Context) (api.Measurement, error) {
	pods, listErr := r.pods.List(ctx, api.Labelled(r.cluster.Key))
	usage, err := r.cpu.Read(r.cluster.Key)
	err = errors.Join(listErr, err)
	if err != nil {
		return api.Measurement{}, err
	}
	serving, total := 0, int64(0)
	for _, pod := range pods {
		if used, measured := usage.Millicores[pod.Name]; measured && pod.Status.Ready && !pod.Terminating() {
			serving, total = serving+1, total+used
		}
	}
	r.cpu.ReportUsage(ctx, usage, total, serving)
	if serving == 0 {
		return api.Measurement{}, errUnmeasured
	}
	spare := float64(serving) - float64(total)/(r.target*api.Request)
	return api.Measurement{Value: spare, Control: float64(r.cluster.Spec.Replicas), Sample: int64(usage.Taken)}, nil
}

// Load returns how many Pods the current traffic needs.
func (r *replicas) Load() float64 { return r.cpu.Demand(r.cluster.Key) / r.target }

// Reach does not treat rounding as a limit. Otherwise anti-windup would discard each fraction
// of a Pod that the integral had accumulated.
func (*replicas) Reach() api.Limits { return podLimits }

func (r *replicas) Drive(ctx *client.Context, control float64) error {
	spec := r.cluster.Spec
	spec.Replicas = int(math.Round(podLimits.Clamp(control)))
	if spec == r.cluster.Spec {
		return nil
	}
	return r.clusters.Patch(ctx, r.cluster, spec)
}
