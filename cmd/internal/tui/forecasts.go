package tui

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// This file has the quiz's questions for a loop that answers "how much".

func some(r *record.Recording, is func(*record.Lane) bool) bool {
	return slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return is(&l) })
}

// spread returns the least and the greatest of the lanes' values of a metric.
func spread(r *record.Recording, metric string) (least, greatest float64) {
	least, greatest = math.Inf(1), math.Inf(-1)
	for i := range r.Lanes {
		v, _ := r.Value(&r.Lanes[i], metric)
		least, greatest = min(least, float64(v)), max(greatest, float64(v))
	}
	return least, greatest
}

// aboutTheResponse asks what a linear loop's gravest failing is about: stability,
// then settling at all, then overshoot, then the time that it takes.
func aboutTheResponse(r *record.Recording) func(*record.Lane) question {
	const notable = 5 // percent of overshoot
	unstable := func(l *record.Lane) bool { return l.Motion.Unstable() }
	unsettled := func(l *record.Lane) bool { return slices.Contains(l.Broken(), record.Converges) }
	// All are asked at the first disturbance, since a loop's nature shows in its answer to that.
	whether := func(text string, fails func(*record.Lane) bool) func(*record.Lane) question {
		return func(l *record.Lane) question {
			return question{text: fmt.Sprintf(text, l.Name), answer: yesOrNo(!fails(l)), outcome: l.MeasuredFrom + 1}
		}
	}
	_, overshoot := spread(r, "output.overshoot")
	switch _, settling := spread(r, "output.settlingTime"); {
	case some(r, unstable):
		return whether("Will %s be stable?", unstable)
	case some(r, unsettled):
		return whether("Will %s settle on its target?", unsettled)
	case overshoot >= notable && some(r, func(l *record.Lane) bool { return r.Step(l) != 0 }):
		return func(l *record.Lane) question {
			v, _ := r.Value(l, "output.overshoot")
			return question{text: fmt.Sprintf("By what percentage of the step will %s overshoot?", l.Name), answer: quantity(v, decl.Percent), outcome: l.MeasuredFrom + 1}
		}
	case settling > 0:
		return aboutSettling(r, record.Output)
	default:
		return nil
	}
}

func aboutSettling(r *record.Recording, signal string) func(*record.Lane) question {
	return func(l *record.Lane) question {
		took, _ := r.Value(l, signal+".settlingTime")
		text := fmt.Sprintf("How long will %s take to settle, from %s?", l.Name, r.Short(l.MeasuredFrom))
		return question{text: text, answer: quantity(took, decl.Seconds), outcome: l.MeasuredFrom + record.FromSeconds(min(float64(took), l.End.Seconds()))}
	}
}

// aboutScaling asks for the metric in which the lanes differ most plainly: by half
// as much again. A lane alone is asked for the first that is not zero.
func aboutScaling(r *record.Recording) func(*record.Lane) question {
	metrics := []string{"replicas.peak", "timeOverloaded", "rescales"}
	if i := slices.IndexFunc(metrics, func(name string) bool {
		least, greatest := spread(r, name)
		return greatest > 1.5*least
	}); i >= 0 {
		return aboutAMetric(r, metrics[i])
	}
	for _, name := range metrics[1:] {
		if _, greatest := spread(r, name); greatest > 0 {
			return aboutAMetric(r, name)
		}
	}
	return nil
}
