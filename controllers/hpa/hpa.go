package hpa

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// autoscaler sets a cluster's replicas. It creates no Pods: another controller does that.
type autoscaler struct {
	*Design
	clusters  api.ClusterClient
	pods      api.PodClient
	cpu       api.CPU
	histories map[kube.UID]*history
}

func (a *autoscaler) Reconcile(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	now := ctx.Now()
	clusters, err := a.clusters.List(ctx, kube.Selector{})
	for _, cluster := range clusters {
		if !cluster.Terminating() {
			err = errors.Join(err, a.scale(ctx, now, cluster))
		}
	}
	return manager.Result{}, manager.Terminal(err) // the next tick is the retry
}

func (a *autoscaler) scale(ctx *client.Context, now sim.Time, cluster api.Cluster) error {
	spec, current := cluster.Spec, cluster.Spec.Replicas
	past := a.histories[cluster.UID]
	if past == nil { // after a restart this keeps it from scaling down on one sample
		past = &history{recommended: []sample{{now, current}}}
		a.histories[cluster.UID] = past
	}
	d, err := a.decide(ctx, now, cluster, past)
	if err != nil {
		return err
	}
	ctx.HoldBack(d.hold())
	ctx.Log(d.restraint, record.DecisionTerms{Found: float64(d.utilization), Wanted: float64(d.recommended)}, d.String)
	spec.Replicas = d.replicas
	if d.replicas == current {
		return nil
	}
	err = a.clusters.Patch(ctx, cluster, spec)
	if err == nil {
		a.recordScale(past, now, d.replicas-current)
	}
	return err
}

func (a *autoscaler) decide(ctx *client.Context, now sim.Time, cluster api.Cluster, past *history) (decision, error) {
	current := cluster.Spec.Replicas
	if current == 0 { // that is how autoscaling is turned off
		return decision{}, nil
	}
	if within := a.bound(current); within != current {
		return decision{current: current, recommended: current, replicas: within, restraint: record.Saturated, capped: within < current}, nil
	}
	pods, listErr := a.pods.List(ctx, api.Labelled(cluster.Key))
	usage, err := a.cpu.Read(cluster.Key)
	err = errors.Join(listErr, err)
	if err != nil {
		return decision{}, err
	}
	groups := a.group(now, pods, usage)
	a.cpu.ReportUsage(ctx, usage, groups.used, groups.measured)
	d, err := a.recommend(current, groups)
	if err != nil {
		return d, err
	}
	d.restrain(record.Stabilized, a.stabilize(past, now, current, d.recommended))
	d.restrain(record.Throttled, a.throttle(past, now, current, d.replicas))
	d.restrain(record.Saturated, a.bound(d.replicas))
	return d, nil
}

func (d *Design) bound(replicas int) int { return min(max(replicas, d.minReplicas), d.maxReplicas) }

// decision is a replica count, and how the autoscaler arrived at it.
type decision struct {
	current, recommended, replicas int
	// utilization is the mean CPU, in percent, of the measured Pods.
	utilization, measured int
	restraint             record.Reason
	// onTarget means that there was no error to tolerate.
	onTarget bool
	// capped means that the restraint lowered the count.
	capped bool
}

func (d *decision) restrain(why record.Reason, to int) {
	if to != d.replicas {
		d.replicas, d.restraint, d.capped = to, why, to < d.replicas
	}
}

func (d decision) String() string {
	if d.current == 0 {
		return "does not change a count of 0"
	}
	if d.measured == 0 {
		return fmt.Sprintf("brings %d within its bounds, to %d", d.current, d.replicas)
	}
	// A long run formats a decision every 15s, so the most common cases avoid fmt.
	found := "measures " + strconv.Itoa(d.utilization) + "% in " + record.Plural(d.measured, "Pod")
	if d.onTarget && d.restraint == record.Tolerated {
		return found + ", which is its target: stays at " + strconv.Itoa(d.current)
	}
	if d.restraint == record.Tolerated {
		return found + ", which is within its tolerance: stays at " + strconv.Itoa(d.current)
	}
	switch wants := found + ", and wants " + strconv.Itoa(d.recommended); d.restraint {
	case record.Unmeasured:
		return fmt.Sprintf("%s, but others are unready or unmeasured: stays at %d", found, d.current)
	case record.Stabilized:
		return fmt.Sprintf("%s; its window limits that to %d", wants, d.replicas)
	case record.Throttled:
		return fmt.Sprintf("%s; its rate limit allows %d", wants, d.replicas)
	case record.Saturated:
		return fmt.Sprintf("%s; its bounds limit that to %d", wants, d.replicas)
	default:
		return wants
	}
}
