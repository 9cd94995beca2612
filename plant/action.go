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

// Action is something that a timeline entry does, with its options. Lanes run in parallel and share the Action, so
// Apply must not modify it.
type Action interface {
	// Type declares the options.
	Type() decl.Type
	// Describe says what happens: "replicas is set to 3".
	Describe() string
	// Part says which part of the control loop the action disturbs.
	Part() record.Part
	Apply(Stage)
}

// ActionType declares an action.
type ActionType struct {
	Name, Doc string
	New       func() Action
	// Example is a sample of the action's options, which the stepper offers.
	Example string
	// ExampleFor, unless nil, returns an example that is scaled to the current run, or "" to use Example.
	ExampleFor func(Situation) string
	// Offers, unless nil, returns the ways to apply the action to a thing that a user has picked in a viewer.
	Offers func(Pick) []Offer
	// Hides, unless nil, reports whether an option does not apply to a plant.
	Hides func(s *Shape, option string) bool
	// Endless means that the action keeps changing the plant for as long as its "for" option says.
	Endless bool
}

// Situation is the state of a run when the stepper offers an action.
type Situation struct {
	*Shape
	// Kinds are the kinds that the scenario declares.
	Kinds []*kube.Kind
	// Now returns the value of a signal of the plant.
	Now func(signal string) float64
	// Awhile is a duration that is scaled to the length of the run.
	Awhile string
}

// NewAction returns an empty action of type T.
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
	// Cluster is the cluster to act on, for an action that embeds [OnClusters].
	Cluster kube.Key
	// Subject is the controller under test.
	Subject *manager.Group
	// ControllerView holds the sensors of the controller under test.
	ControllerView *ControllerView
	// Commanded holds all the lane's controllers, including Subject.
	Commanded []*manager.Group
	// Random is the timeline entry's own random stream.
	Random *rand.Rand
	// Hits is incremented for each thing that the action affects, now or later.
	Hits *int
	// Absent is set to the name of one of several targets, if that one does not exist.
	Absent *string
}

// Optional methods of an [Action].
type (
	// Validator is an action that does not apply to every plant.
	Validator interface{ Check(Config) *decl.Problem }
	// Preparer is an action that needs the API server to keep extra state from the start of the run.
	Preparer interface{ Prepare(*kube.Server) }
	// Editor is an action that edits the spec.
	Editor interface{ Edit(*api.ClusterSpec) }
	// Clusterless is an action that can apply to a standalone part. Other actions need a cluster.
	Clusterless interface{ WithoutCluster() }
	// Retargeter is an action that may set a standalone part's target.
	Retargeter interface{ Target() (float64, bool) }
	// Portable is an action that works in a simtest trial too, on any kinds of object.
	Portable interface{ Among([]*kube.Kind) }
	// KindNamer is an action that can name the kinds that a scenario declares. It gets them before its options are read.
	KindNamer interface{ UseKinds(declared []*kube.Kind) }
	// Idler is an action that can be configured to affect nothing, with count: 0.
	Idler interface{ Idle() bool }
)

// TimeValidator is an action that makes sense only at some times. An entry with a trigger is not checked.
type TimeValidator interface {
	CheckTime(c Config, at time.Duration) *decl.Problem
}

// CheckAction says why an action does not apply to a plant, or returns nil.
func CheckAction(a Action, c Config) *decl.Problem {
	if _, ok := a.(Clusterless); c.Standalone != nil && !ok {
		return &decl.Problem{What: "this plant is " + c.String(), Hint: c.Standalone.ActionHint}
	}
	if on, ok := a.(clusterAction); ok {
		if c.NoCluster {
			return &decl.Problem{What: "this scenario has no PostgresCluster", Hint: "use createCustom, patchCustom or deleteCustom on its own kinds; or add the key cluster"}
		}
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

// UnlessEndless describes a duration, or returns "" if the duration is endless.
func UnlessEndless(d time.Duration) string {
	if d == sim.Never {
		return ""
	}
	return "," + Lasting(d)
}

// Either returns yes if the condition is true, and otherwise no.
func Either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
