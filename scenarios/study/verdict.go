package study

import (
	"fmt"
	"math"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

func seconds(x float64) string { return record.Value(min(x, 1e9)).Format(decl.Seconds) }

func timesTheGain(factor float64) string { return record.Number(factor) + " times the gain" }

func describeMargins(m analysis.Margins) string {
	if m.Marginal {
		return "on the edge of stability: an oscillation neither grows nor decays"
	}
	if !m.Stable {
		return describeRemedies(m)
	}
	gain := timesTheGain(m.GainHigh)
	switch fall := "a fall to " + timesTheGain(m.GainLow); {
	case m.GainLow > 0 && math.IsInf(m.GainHigh, 1):
		gain = fall
	case m.GainLow > 0:
		gain += ", or " + fall
	}
	switch hasGain, hasDelay := !math.IsInf(m.Gain, 1), !math.IsInf(m.Delay, 1); {
	case hasDelay && hasGain:
		return fmt.Sprintf("stable; %s more delay would make it oscillate, as would %s", seconds(m.Delay), gain)
	case hasDelay:
		return fmt.Sprintf("stable; %s more delay would make it oscillate", seconds(m.Delay))
	case hasGain:
		return fmt.Sprintf("stable at any delay; %s would make it unstable", gain)
	default:
		return "stable, at any gain and any delay"
	}
}

// describePredicted describes a stable loop that has a model of its plant. atPlant says how far the plant may differ
// from the model, and atController is of the controller's own gains.
func describePredicted(atPlant, atController analysis.Margins) string {
	var changes []string
	add := func(amount float64, text string) {
		if amount > 0 && !math.IsInf(amount, 1) {
			changes = append(changes, text)
		}
	}
	add(atPlant.Delay, seconds(atPlant.Delay)+" more delay")
	add(atPlant.LessDelay, seconds(atPlant.LessDelay)+" less delay")
	add(atPlant.GainHigh, timesTheGain(atPlant.GainHigh))
	add(atPlant.GainLow, timesTheGain(atPlant.GainLow))
	text := "stable, whatever the plant's gain and delay"
	if changes != nil {
		text = "stable; with the same model, it would oscillate if the plant had " + decl.Or(changes)
	}
	if !math.IsInf(atController.GainHigh, 1) {
		text += ". The controller's own gains may rise " + record.Number(atController.GainHigh) + " times"
	}
	return text
}

func describeRemedies(m analysis.Margins) string {
	var remedies []string
	switch {
	case !m.Stabilizable:
	case m.GainLow == 0:
		remedies = append(remedies, "under "+timesTheGain(m.GainHigh))
	case math.IsInf(m.GainHigh, 1):
		remedies = append(remedies, "over "+timesTheGain(m.GainLow))
	default:
		remedies = append(remedies, "between "+record.Number(m.GainLow)+" and "+timesTheGain(m.GainHigh))
	}
	if m.Delay < 0 {
		remedies = append(remedies, seconds(-m.Delay)+" less delay")
	}
	if remedies == nil {
		return "unstable at any higher or lower gain: check the signs of the gains, and their proportions"
	}
	return "unstable; it would settle with " + strings.Join(remedies, ", or ")
}

func describeLimitCycle(x experiment, stable bool, m *analysis.Motion) string {
	switch {
	case !stable:
		return ". Held by its limits, it " + record.DescribeCycle(m)
	case x.scenario.Has(api.LinearPart):
		return ". With its limits and deadband, though, it " + record.DescribeCycle(m)
	default:
		return ". With whole Pods, though, it " + record.DescribeCycle(m)
	}
}

func describeMotion(m *analysis.Motion) string {
	switch {
	case m.Behaviour == analysis.Cycling:
		return "without a disturbance it " + record.DescribeCycle(m)
	case m.Unstable():
		return "without a disturbance it diverges"
	default:
		return "without a disturbance it settles"
	}
}

func describeNoise(m *analysis.Motion) string {
	return "it would settle, but with its sensor's noise it " + record.DescribeCycle(m)
}
