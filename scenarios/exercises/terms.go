package exercises

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec"
)

// load returns one of the exercise's scenarios, with a script that compiles as its lane.
// It refuses a script that declares itself to be something other than the starter: what
// a script declares decides who works beside it, and what it is held to.
func (e *Exercise) load(name string, script spec.Script) (*spec.Scenario, error) {
	fair, err := e.parse(name, spec.Script{File: e.Script(), Data: []byte(e.Starter())})
	if err != nil {
		return nil, err
	}
	s, err := e.parse(name, script)
	var change string
	if problems, ok := errors.AsType[spec.Problems](err); ok {
		change = "does not suit this exercise: " + problems[0].What
	} else {
		change = changedTerms(fair, s)
		if change == "" {
			return s, nil
		}
	}
	return nil, spec.Problems{{File: script.File, What: "its controller() " + change, Hint: e.declares}}
}

func (e *Exercise) parse(name string, script spec.Script) (*spec.Scenario, error) {
	script.Lane = Lane
	return spec.Parse(name+".yaml", []byte(e.Scenario(name)), spec.Options{With: []spec.Script{script}})
}

// changedTerms says how a script has changed a scenario from what it is with the starter, or returns "".
func changedTerms(fair, s *spec.Scenario) string {
	want, got := &fair.Lanes[0], &s.Lanes[0]
	switch wanted, undertaken := tenancy(want), tenancy(got); {
	case len(got.Alongside) > len(want.Alongside):
		return "leaves the work to a built-in controller"
	case s.Has(api.DatabasePart) != fair.Has(api.DatabasePart):
		return "asks for a database, and this exercise has none"
	case got.Steers != want.Steers || got.Aim != want.Aim:
		return "changes the aim that it is judged by"
	case wanted.Balancer && !undertaken.Balancer:
		return "undertakes no balancer"
	case len(wanted.Finalizers) > 0 && len(undertaken.Finalizers) == 0:
		return "names no finalizer"
	}
	return ""
}

func tenancy(lane *spec.Lane) api.Tenancy { return lane.Design.Role().Cloud }
