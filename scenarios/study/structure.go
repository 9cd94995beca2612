package study

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/statespace"
)

// addStructure adds to a finding whether a plant in state space is observable and controllable.
func addStructure(x *experiment, f *analysis.Finding) {
	o := x.linear()
	if !o.InStateSpace() {
		return
	}
	system := o.Sensed()
	s := &analysis.Structure{States: system.Order(), Hidden: []analysis.HiddenMode{}}
	var unseen, unmoved []statespace.Mode
	s.ObservabilityRank, unseen = system.Unobservable()
	s.ControllabilityRank, unmoved = system.Uncontrollable()
	s.Observable, s.Controllable = unseen == nil, unmoved == nil
	if o.Filter.Kalman {
		filter, _ := o.Kalman() // it was checked with the scenario
		for _, gain := range filter.Gain {
			s.KalmanGain = append(s.KalmanGain, analysis.RoundSignificant(gain))
		}
	}
	sentences, grows := "", false
	add := func(modes []statespace.Mode, from, opening string) {
		var phrases []string
		for _, mode := range modes {
			hidden := analysis.HiddenMode{From: from, Pole: [2]float64{analysis.RoundSignificant(real(mode.Pole)), analysis.RoundSignificant(imag(mode.Pole))}}
			for _, state := range mode.States {
				hidden.States = append(hidden.States, o.StateName(state))
			}
			s.Hidden, phrases = append(s.Hidden, hidden), append(phrases, describeMode(mode.Pole, hidden.States))
			grows = grows || statespace.Grows(mode.Pole)
		}
		if phrases != nil {
			sentences += ". " + opening + decl.Or(slices.Compact(phrases))
		}
	}
	add(unseen, "sensor", "The plant is not observable: the sensor cannot see ")
	add(unmoved, "actuator", "The plant is not controllable: the actuator cannot move ")
	if grows { // the loop's margins say nothing about a mode outside it
		*f = analysis.Finding{Name: f.Name, Type: f.Type, Position: f.Position, Unstabilizable: true, Verdict: "unstable at any gain, because a hidden mode grows"}
	}
	f.Structure, f.Verdict = s, f.Verdict+sentences
}

// describeMode says which states make up a mode, and what it does by itself.
func describeMode(pole complex128, states []string) string {
	subject := decl.And(states)
	if len(states) > 1 {
		subject = "a mode of " + subject
	}
	behaviour := "never decays"
	if statespace.Grows(pole) {
		behaviour = "doubles every " + seconds(math.Ln2/real(pole))
	} else if statespace.Decays(pole) {
		behaviour = "decays with a time constant of " + seconds(-1/real(pole))
	}
	if imag(pole) != 0 {
		behaviour = "oscillates with a period of " + seconds(2*math.Pi/imag(pole)) + " and " + behaviour
	}
	return subject + ", which " + behaviour
}
