package runbook

import (
	"errors"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/controllers/internal/collector"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// watchdog works like a shell script: every few seconds, it visits each instance and fixes
// what is wrong there. That much is level-triggered, and correct. But it keeps the primary's
// name and the count of failures in variables. A crash loses them, and a second copy of the
// script has its own.
type watchdog struct {
	admin
	maxFailures int
	memory      map[kube.UID]*clusterState
}

// clusterState is what the watchdog keeps in memory about one cluster.
type clusterState struct {
	primary  string
	failures int
}

// Reconcile checks every cluster once.
func (w *watchdog) Reconcile(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	clusters, err := w.clusters.List(ctx, kube.Selector{})
	for _, cluster := range clusters {
		if w.memory[cluster.UID] == nil {
			w.memory[cluster.UID] = new(clusterState)
		}
		if !cluster.Terminating() {
			err = errors.Join(err, w.round(ctx, cluster, w.memory[cluster.UID]))
		}
	}
	return manager.Result{}, manager.Terminal(err) // the next round is the retry
}

func (w *watchdog) round(ctx *client.Context, cluster api.Cluster, state *clusterState) (err error) {
	if state.primary == "" {
		state.primary, err = w.setUp(ctx, cluster)
		if err != nil {
			return err
		}
	}
	err = w.scale(ctx, cluster)
	for i := range cluster.Spec.Replicas {
		name := api.InstanceName(cluster, i)
		health, unreachable := w.db.Health(ctx, name, timeout)
		if unreachable == nil {
			err = errors.Join(err, w.fix(ctx, cluster, name, health))
		}
		if name == state.primary && health.Up {
			state.failures = -1 // the increment below makes it zero
		}
	}
	state.failures++
	if state.failures < w.maxFailures {
		return err
	}
	promoted, failed := w.failOver(ctx, cluster, state.primary)
	if promoted != "" {
		state.primary, state.failures = promoted, 0
	}
	return errors.Join(err, failed)
}

func (w *watchdog) fix(ctx *client.Context, cluster api.Cluster, name string, health api.Health) error {
	disk, err := w.db.Disk(ctx, name, timeout)
	if err == nil && (disk.Usage() >= w.growth.Threshold || disk.Size < cluster.Spec.Storage) {
		err = w.grow(ctx, cluster, name, disk.Usage() >= w.growth.Threshold)
	}
	if health.Data < api.PrimaryData {
		return err
	}
	if !health.Up {
		return errors.Join(err, w.run(ctx, name, api.Command{Verb: api.Start}))
	}
	settings, unanswered := w.db.Settings(ctx, name, timeout)
	if unanswered != nil || settings.InEffect == cluster.Spec.Parameters {
		return errors.Join(err, unanswered)
	}
	// It moves on to the next instance without waiting, and ignores which one is the primary.
	return errors.Join(err, w.run(ctx, name, api.Command{Verb: api.Configure, Parameters: cluster.Spec.Parameters}, api.Command{Verb: api.Restart}))
}

func (w *watchdog) scale(ctx *client.Context, cluster api.Cluster) error {
	pods, err := w.pods.List(ctx, kube.OwnedBy(cluster.Meta))
	if err != nil {
		return err
	}
	exists := make([]bool, cluster.Spec.Replicas)
	for _, pod := range pods {
		if i := api.Ordinal(pod.Name); i >= 0 && i < len(exists) {
			exists[i] = true
		} else if !pod.Terminating() {
			err = errors.Join(err, kube.IgnoreNotFound(w.pods.Delete(ctx, pod.Key)))
		}
	}
	for i := range exists {
		if !exists[i] {
			err = errors.Join(err, w.create(ctx, cluster, i))
		}
	}
	return err
}

// Watchdog is the design of the polling controller for a database.
type Watchdog struct {
	// OnPods is the design for Pods, whose period applies here too.
	OnPods      *controllers.Watchdog
	growth      collector.Growth
	maxFailures int
}

// Fields declares the options that only apply to a database.
func (d *Watchdog) Fields() []decl.Field {
	return append(d.growth.Fields(), decl.Option("failures", decl.Count(&d.maxFailures, 1, 1_000_000), "3", "The number of consecutive checks that the primary must fail before a standby is promoted."))
}

// Setup runs the script on a timer.
func (d *Watchdog) Setup(m *manager.Manager, sensors api.Sensors) {
	w := &watchdog{admin: newAdmin(sensors.Database(), d.growth), maxFailures: d.maxFailures, memory: map[kube.UID]*clusterState{}}
	m.Reconcile(w, manager.Options{}).Poll(d.OnPods.Period)
}

// Role says what the controller needs and what it looks after.
func (d *Watchdog) Role() api.Role { return d.OnPods.Role() }

// Loop describes the controller.
func (d *Watchdog) Loop() controllers.Loop {
	loop := d.OnPods.Loop()
	loop.Decides, loop.Feedback = "fixes what it finds", api.ByProbes
	loop.Acts, loop.MaxSize = controllers.CommandsPostgres, d.growth.MaxSize()
	loop.Files = []string{"runbook/watchdog.go", "runbook/commands.go"}
	return loop
}
