package experiment

import (
	"slices"

	"github.com/loopsim/loopsim/scenarios/spec"
)

// SliderValue returns the scenario's own value for the slider of a path, or "" if there is no such slider.
func (b *Base) SliderValue(path string) string {
	for _, s := range b.Sliders {
		if s.Path == path {
			return s.Values[s.Current]
		}
	}
	return ""
}

// Sliders returns the scenario's sliders, each at the experiment's value. A value that a slider lacks, which a
// link can give, is added at its end.
func (t *Trial) Sliders() []spec.Slider {
	sliders := slices.Clone(t.Base.Sliders)
	for i := range sliders {
		s := &sliders[i]
		value, changed := t.Experiment.Value(s.Path)
		if !changed {
			continue
		}
		if !slices.Contains(s.Values, value) {
			s.Values = append(slices.Clip(s.Values), value)
		}
		s.Current = slices.Index(s.Values, value)
	}
	return sliders
}
