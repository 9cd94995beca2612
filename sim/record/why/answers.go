package why

import "github.com/loopsim/loopsim/sim/record"

// Answer is how a linear plant's output met one action, until the next. A lane's
// Summary tells of the same answers, so a figure that marks them agrees with it.
type Answer struct {
	From, To record.Time
	// Step is from the output to the Target, and zero for a disturbance.
	Target, Step float64
	// Worst is the point furthest past the target or, with no step, from it.
	// Overshoot is how far that is, in percent of the step.
	Worst     record.Point
	Overshoot float64
	// Crossed is when it passed the target, and Settled when it came within 2%
	// for good. They are Never if it did not.
	Crossed, Settled record.Time
}

// Answers returns those to the actions that a lane's metrics cover, or nil for any other plant.
func Answers(r *record.Recording, l *record.Lane) []Answer {
	if !r.IsLinear() {
		return nil
	}
	var all []Answer
	for _, a := range newStory(r, l).answers() {
		all = append(all, Answer{a.from, a.to, a.target, a.step, a.worst, a.overshoot(), a.crossed, a.settled})
	}
	return all
}
