package exercises

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec"
)

// load returns one of the exercise's scenarios, with a script as its lane. The script must
// compile. load rejects a script whose controller() call declares something different from the
// starter's, because that decides which controllers run alongside it and which invariants
// apply.
func (e *Exercise) load(name string, script spec.Script) (*spec.Scenario, error) {
	withStarter, err := e.parse(name, spec.Script{File: e.Script(), Data: []byte(e.Starter())})
	if err != nil {
		return nil, err
	}
	s, err := e.parse(name, script)
	var change string
	if problems, ok := errors.AsType[spec.Problems](err); ok {
		change = "is not valid for this exercise: " + problems[0].What
	} else {
		change = changedDeclaration(withStarter, s)
		if change == "" {
			return s, nil
		}
	}
	return nil, spec.Problems{{File: script.File, What: "its controller() " + change, Hint: e.declarationHint}}
}

func (e *Exercise) parse(name string, script spec.Script) (*spec.Scenario, error) {
	script.Lane = Lane
	return spec.Parse(name+".yaml", []byte(e.Scenario(name)), spec.Options{With: []spec.Script{script}})
}

// changedDeclaration describes how a script has changed a scenario, compared with the starter,
// or returns "".
func changedDeclaration(withStarter, s *spec.Scenario) string {
	want, got := &withStarter.Lanes[0], &s.Lanes[0]
	switch wanted, declared := cloudDuties(want), cloudDuties(got); {
	case len(got.Alongside) > len(want.Alongside):
		return "leaves the work to a built-in controller"
	case s.Has(api.DatabasePart) != withStarter.Has(api.DatabasePart):
		return "asks for a database, but this exercise has none"
	case got.Steers != want.Steers || got.Aim != want.Aim:
		return "changes the autoscaling target that the script is graded on"
	case wanted.Balancer && !declared.Balancer:
		return "does not declare a load balancer"
	case len(wanted.Finalizers) > 0 && len(declared.Finalizers) == 0:
		return "does not declare a finalizer"
	}
	return ""
}

func cloudDuties(lane *spec.Lane) api.CloudDuties { return lane.Design.Role().Cloud }
