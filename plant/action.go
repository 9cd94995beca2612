package plant

import (
	"math/rand/v2"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Action is something that a timeline entry does, with its options. Lanes run
// in parallel and share it, so applying it must leave it as it is.
type Action interface {
	// Type declares the options.
	Type() decl.Type
	// Describe says what happens: "replicas is set to 3".
	Describe() string
	// Part says where in the loop it strikes.
	Part() record.Part
	Apply(Stage)
}

// ActionType declares an action.
type ActionType struct {
	Name, Doc string
	New       func() Action
	// Example is its options as one might write them. The stepper offers it.
	Example string
	// ExampleFor, unless nil, returns an example in proportion to a run, or "" if Example will do.
	ExampleFor func(Situation) string
	// Hides, unless nil, reports whether an option is of no use on a plant.
	Hides func(s *Shape, option string) bool
	// Endless means that it goes on changing the plant for as long as its option for says.
	Endless bool
}

// Situation is how a run stands when the stepper offers an action.
type Situation struct {
	*Shape
	// Now returns the value of a signal of the plant.
	Now func(signal string) float64
	// Awhile is a duration in proportion to the run.
	Awhile string
}

// NewAction returns an empty action of some type.
func NewAction[T any, P interface {
	*T
	Action
}]() Action {
	return P(new(T))
}

// Stage is the lane that an action is applied to.
type Stage struct {
	Server *kube.Server
	Plant  *Plant
	// Cluster is the one to act on, for an action that embeds [OnClusters].
	Cluster kube.Key
	// Subject is the controller under test.
	Subject *manager.Group
	// ControllerView are its sensors.
	ControllerView *ControllerView
	// Commanded are all the lane's controllers, the subject among them.
	Commanded []*manager.Group
	// Random is the entry's own stream.
	Random *rand.Rand
	// Hits is raised for each thing that the action affects, now or later.
	Hits *int
}

// Optional methods of an [Action].
type (
	// Validator is an action that does not apply to every plant.
	Validator interface{ Check(Config) *decl.Problem }
	// Preparer is an action for which a world must keep something from the start.
	Preparer interface{ Prepare(*kube.Server) }
	// Editor is an action that edits the spec.
	Editor interface{ Edit(*api.ClusterSpec) }
	// Clusterless is an action that can apply to a standalone part. No other does.
	Clusterless interface{ WithoutCluster() }
	// Retargeter is an action that may set a standalone part's target.
	Retargeter interface{ Target() (float64, bool) }
	// Portable is an action that works in a simtest trial too, on any kinds of object.
	Portable interface{ Among([]*kube.Kind) }
	// Idler is an action that can be told to hit nothing, with count: 0.
	Idler interface{ Idle() bool }
)

// CheckAction says why an action does not apply to a plant, or returns nil.
func CheckAction(a Action, c Config) *decl.Problem {
	if _, ok := a.(Clusterless); c.Standalone != nil && !ok {
		return &decl.Problem{What: "this plant is " + c.String(), Hint: c.Standalone.ActionHint}
	}
	if on, ok := a.(scoped); ok {
		if problem := on.clusters().checkClusters(c); problem != nil {
			return problem
		}
	}
	if validator, ok := a.(Validator); ok {
		return validator.Check(c)
	}
	return nil
}

// Lasting describes a duration that may be endless.
func Lasting(d time.Duration) string {
	if d == sim.Never {
		return " from now on"
	}
	return " for " + decl.FormatDuration(d)
}

// Span is a duration that may be endless, written "forever".
func Span(p *time.Duration) decl.Type {
	return decl.Duration(p).OrWord("forever", func() { *p = sim.Never })
}

// UnlessEndless describes a duration, or returns "" for one that has no end.
func UnlessEndless(d time.Duration) string {
	if d == sim.Never {
		return ""
	}
	return "," + Lasting(d)
}

// Either picks one of two wordings.
func Either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
