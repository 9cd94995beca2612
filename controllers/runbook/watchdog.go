package runbook

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Watchdog is the shell script: every few seconds, go to each machine and fix
// what is wrong there. That much is level-triggered, and sound. But who the
// primary is, and whether a failover is under way, it keeps in variables: a
// crash forgets them, and a second copy has its own.
type Watchdog struct {
	hands
	memory map[kube.UID]*belief
}

// belief is its variables for one cluster.
type belief struct {
	primary  string
	failures int
}

// NewWatchdog returns one that knows nothing yet.
func NewWatchdog(db api.Database, o Options) *Watchdog {
	return &Watchdog{newHands(db, o), map[kube.UID]*belief{}}
}

// Reconcile is one round.
func (w *Watchdog) Reconcile(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	clusters, err := w.clusters.List(ctx, kube.Selector{})
	for _, cluster := range clusters {
		if w.memory[cluster.UID] == nil {
			w.memory[cluster.UID] = new(belief)
		}
		if !cluster.Terminating() {
			err = errors.Join(err, w.round(ctx, cluster, w.memory[cluster.UID]))
		}
	}
	return manager.Result{}, manager.Terminal(err) // the next round is the retry
}

func (w *Watchdog) round(ctx *client.Context, cluster api.Cluster, b *belief) (err error) {
	if b.primary == "" {
		if b.primary, err = w.setUp(ctx, cluster); err != nil {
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
		if name == b.primary && health.Up {
			b.failures = -1
		}
	}
	b.failures++
	if b.failures < w.patience {
		return err
	}
	promoted, failed := w.failOver(ctx, cluster, b.primary)
	if promoted != "" {
		b.primary, b.failures = promoted, 0
	}
	return errors.Join(err, failed)
}

func (w *Watchdog) fix(ctx *client.Context, cluster api.Cluster, name string, health api.Health) error {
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
	// It goes straight on to the next machine, in no particular order.
	return errors.Join(err, w.run(ctx, name, api.Command{Verb: api.Configure, Parameters: cluster.Spec.Parameters}, api.Command{Verb: api.Restart}))
}

func (w *Watchdog) scale(ctx *client.Context, cluster api.Cluster) error {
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
