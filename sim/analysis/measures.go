package analysis

import (
	"math"
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/sim/decl"
)

// Measure is a number of a [Finding] that is reported as a metric.
type Measure struct {
	decl.Metric
	// Unbounded means that +Inf is a margin with no end. Otherwise it means that there is no such number.
	Unbounded bool
	// OfRange marks the ends of the stable range of gains. They add nothing to the gain margin if the lower one is 0.
	OfRange bool
	// ByTrial marks a measure that is also found by running a loop that has no spectrum.
	ByTrial bool
	value   func(*Margins) float64
}

// Measures are the margins, and then their frequencies.
var Measures = []Measure{
	{Metric: decl.Metric{Name: "gainMargin", Unit: decl.Factor, Doc: "The nearest factor on the loop's gain at which it oscillates."},
		Unbounded: true, value: func(m *Margins) float64 { return m.Gain }},
	{Metric: decl.Metric{Name: "gainMarginLow", Unit: decl.Factor, Doc: "The least factor on the gain at which the loop is stable. It is 0 unless the loop needs some gain, as it does around an unstable plant."},
		OfRange: true, value: func(m *Margins) float64 { return m.GainLow }},
	{Metric: decl.Metric{Name: "gainMarginHigh", Unit: decl.Factor, Doc: "The greatest factor on the gain at which the loop is stable."},
		OfRange: true, value: func(m *Margins) float64 { return m.GainHigh }},
	{Metric: decl.Metric{Name: "phaseMargin", Unit: decl.Degrees, Doc: "How much more phase lag the loop can take where its gain is 1."},
		Unbounded: true, value: func(m *Margins) float64 { return m.Phase }},
	{Metric: decl.Metric{Name: "delayMargin", Unit: decl.Seconds, Doc: "How much more delay the loop can take. It is negative if the loop must lose some."},
		Unbounded: true, ByTrial: true, value: func(m *Margins) float64 { return m.Delay }},
	{Metric: decl.Metric{Name: "sensitivityPeak", Unit: decl.Ratio, Doc: "One over the least distance from the Nyquist curve to −1. Under 2 is robust."},
		value: func(m *Margins) float64 { return m.Sensitivity }},
	{Metric: decl.Metric{Name: "gainCrossover", Unit: decl.AngularFrequency, Doc: "The frequency at which the loop's gain is 1."},
		value: func(m *Margins) float64 { return m.GainCrossover }},
	{Metric: decl.Metric{Name: "phaseCrossover", Unit: decl.AngularFrequency, Doc: "The frequency at which the loop's phase is −180°."},
		value: func(m *Margins) float64 { return m.PhaseCrossover }},
}

// MeasureNamed returns a measure, or nil.
func MeasureNamed(name string) *Measure {
	if i := slices.IndexFunc(Measures, func(m Measure) bool { return m.Name == name }); i >= 0 {
		return &Measures[i]
	}
	return nil
}

// Of returns the measure of a finding, and whether the finding has it. If not, the value is +Inf.
func (m *Measure) Of(f *Finding) (value float64, known bool) {
	if f.Spectrum == nil && (!f.Tried || !m.ByTrial) {
		return math.Inf(1), false
	}
	return RoundSignificant(m.value(&f.Margins)), true
}

// RoundSignificant rounds to six significant figures. Further digits of a measurement are noise.
func RoundSignificant(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 6, 64), 64) // what was just formatted parses
	return x
}
