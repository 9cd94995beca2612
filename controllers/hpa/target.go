package hpa

import (
	"math"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/record"
)

// convert takes one Pod's CPU from the sensor, and returns it in the unit in which the
// target is compared. For an AverageValue that is millicores of the lane's own request.
func (d *Design) convert(used int64) int64 {
	if d.targetType == averageValue {
		return d.millicores(float64(used) / api.Request)
	}
	return used
}

func (d *Design) millicores(shareOfRequest float64) int64 {
	return int64(math.Round(shareOfRequest * d.request * 1000))
}

func (d *Design) targetMillicores() int64 { return max(d.millicores(d.target), 1) }

// missingUsage returns the CPU that a Pod with no metric is taken to use on a scale-down:
// the target of an AverageValue, and otherwise the larger of the target and the request.
func (d *Design) missingUsage() int64 {
	if d.targetType == averageValue {
		return d.targetMillicores()
	}
	return int64(math.Round(api.Request * max(d.target, 1)))
}

// ratio returns the Pods' mean CPU over the target. As in Kubernetes, the mean is first
// cut to whole millicores for an AverageValue, and otherwise to a whole percent.
func (d *Design) ratio(used int64, pods int) float64 {
	if d.targetType == averageValue {
		return float64(used/int64(pods)) / float64(d.targetMillicores())
	}
	return float64(percent(used, pods)) / record.Tidy(100*d.target)
}

func percent(used int64, pods int) int { return int(used * 100 / (int64(pods) * api.Request)) }
