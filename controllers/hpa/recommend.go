package hpa

import (
	"errors"
	"math"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

var errUnmeasured = errors.New("no ready Pod has a metric")

// groups counts a cluster's Pods by the state of their metrics, and sums the CPU of the
// measured Pods.
type groups struct {
	measured, unready, missing int
	// used is in the sensor's unit, in which a Pod requests api.Request. compared is the same CPU
	// in the unit of the target's type.
	used, compared int64
}

func (d *Design) group(now sim.Time, pods []api.Pod, usage api.Usage) (g groups) {
	for _, pod := range pods {
		switch used, found := usage.Millicores[pod.Name]; {
		case pod.Terminating():
		case api.Pending(pod), found && d.starting(now, pod, usage):
			g.unready++
		case !found:
			g.missing++
		default:
			g.measured, g.used = g.measured+1, g.used+used
			g.compared += d.convert(used)
		}
	}
	return g
}

// starting reports whether a Pod's CPU may come from its start-up. If that counted as load,
// each new Pod would cause another scale-up.
func (d *Design) starting(now sim.Time, pod api.Pod, usage api.Usage) bool {
	ready, since := pod.Status.Ready, time.Duration(pod.Status.Since)
	switch {
	case pod.Created == 0: // the Pod was running before the simulation began
		return false
	case now < pod.Created+d.warmUp:
		return !ready || usage.Taken < since+usage.Window
	default: // it has never been ready
		return !ready && since < pod.Created+d.readinessDelay
	}
}

// recommend applies the HPA's formula: ceil(measured Pods × utilization ÷ target). It
// multiplies by the measured Pods, not by the spec's replicas, so Pods that are still starting
// are not requested again.
func (d *Design) recommend(current int, g groups) (decision, error) {
	if g.measured == 0 {
		return decision{}, errUnmeasured
	}
	out := decision{current: current, recommended: current, replicas: current, measured: g.measured, utilization: percent(g.used, g.measured)}
	first := d.ratio(g.compared, g.measured)
	if d.tolerates(first) && g.missing == 0 && (g.unready == 0 || first <= 1) {
		out.restraint, out.onTarget = record.Tolerated, first == 1
		return out, nil
	}

	// For Pods with no usable metric, assume the value that argues against scaling.
	pods, used := g.measured, g.compared
	if first > 1 {
		pods += g.unready + g.missing
	} else if first < 1 {
		pods, used = pods+g.missing, used+int64(g.missing)*d.missingUsage()
	}
	ratio := d.ratio(used, pods)
	wanted := int(min(math.Ceil(ratio*float64(pods)), math.MaxInt32))
	assumed := pods > g.measured || g.missing > 0
	if assumed && (d.tolerates(ratio) || (first-1)*(ratio-1) < 0 || (ratio-1)*float64(wanted-current) < 0) {
		out.restraint = record.Unmeasured
		return out, nil
	}
	out.recommended, out.replicas = wanted, wanted
	return out, nil
}

func (d *Design) tolerates(ratio float64) bool {
	return 1-d.down.toleranceOr(d.tolerance) <= ratio && ratio <= 1+d.up.toleranceOr(d.tolerance)
}
