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

// groups are a cluster's Pods by what is known of them, and the CPU that the measured ones use in all.
type groups struct {
	measured, unready, missing int
	// used is in the sensor's unit, of which a Pod requests api.Request. Compared is
	// the same CPU in the unit of the target's type.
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

// starting reports whether a Pod's CPU may be that of its start-up. Counted as
// load, that would have each new Pod call for another.
func (d *Design) starting(now sim.Time, pod api.Pod, usage api.Usage) bool {
	ready, since := pod.Status.Ready, time.Duration(pod.Status.Since)
	switch {
	case pod.Created == 0: // it has run since before time began
		return false
	case now < pod.Created+d.warmUp:
		return !ready || usage.Taken < since+usage.Window
	default: // it has never been ready
		return !ready && since < pod.Created+d.readinessDelay
	}
}

// recommend is the one rule: ceil(Pods measured × utilization ÷ target). It is
// of the Pods measured, and not of the spec, so Pods that are ordered and yet to
// come are not ordered again.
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

	// What is not known is taken to be whatever argues against the move.
	pods, used := g.measured, g.compared
	if first > 1 {
		pods += g.unready + g.missing
	} else if first < 1 {
		pods, used = pods+g.missing, used+int64(g.missing)*d.missingUsage()
	}
	ratio := d.ratio(used, pods)
	wanted := int(min(math.Ceil(ratio*float64(pods)), math.MaxInt32))
	inDoubt := pods > g.measured || g.missing > 0
	if inDoubt && (d.tolerates(ratio) || (first-1)*(ratio-1) < 0 || (ratio-1)*float64(wanted-current) < 0) {
		out.restraint = record.Unmeasured
		return out, nil
	}
	out.recommended, out.replicas = wanted, wanted
	return out, nil
}

func (d *Design) tolerates(ratio float64) bool {
	return 1-d.down.toleranceOr(d.tolerance) <= ratio && ratio <= 1+d.up.toleranceOr(d.tolerance)
}
