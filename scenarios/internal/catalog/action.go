package catalog

import (
	"math/rand/v2"
	"time"

	"github.com/loopsim/loopsim/plant"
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

// Stage is the lane that an action is applied to.
type Stage struct {
	Server *kube.Server
	Plant  *plant.Plant
	// Cluster is the one to act on, for an action that embeds onClusters.
	Cluster kube.Key
	// Subject is the controller under test.
	Subject *manager.Group
	// Senses are its sensors.
	Senses *plant.Senses
	// Commanded are all the lane's controllers, the subject among them.
	Commanded []*manager.Group
	// Random is the entry's own stream.
	Random *rand.Rand
	// Hits is raised for each thing that the action affects, now or later.
	Hits *int
}

// Optional methods of an [Action].
type (
	// Fussy is an action that does not apply to every plant.
	Fussy interface {
		Check(plant.Config) *decl.Problem
	}
	// Preparer is an action for which a world must keep something from the start.
	Preparer interface{ Prepare(*kube.Server) }
	// Editor is an action that edits the spec.
	Editor interface{ Edit(*api.ClusterSpec) }
	// Analog is an action that can apply to a transfer function. No other does.
	Analog interface{ analog() }
	// Retargeter is an action that may set a transfer function's target.
	Retargeter interface{ Target() (float64, bool) }
	// Portable is an action that needs no plant, and so can be for any kinds of object.
	Portable interface{ Among([]*kube.Kind) }
	// Idler is an action that can be told to hit nothing, with count: 0.
	Idler interface{ Idle() bool }
)

// portable is embedded by a [Portable] action.
type portable struct{ kinds []*kube.Kind }

func (p *portable) Among(kinds []*kube.Kind) { p.kinds = kinds }

// kindType is that of an option which names one of the usual kinds, unless there are others.
func (p *portable) kindType(kind **kube.Kind, usual []*kube.Kind) decl.Type {
	if p.kinds != nil {
		usual = p.kinds
	}
	return kube.KindType(kind, usual)
}

func (p *portable) kindField(kind **kube.Kind, usual []*kube.Kind) decl.Field {
	return decl.Option("kind", p.kindType(kind, usual), "any", "Of which kind of object.")
}

// Misfit says why an action does not apply to a plant, or returns nil.
func Misfit(a Action, c plant.Config) *decl.Problem {
	if _, ok := a.(Analog); c.Analog && !ok {
		return &decl.Problem{What: "this plant is " + c.String(), Cure: "use set, disturb, sensorOutage, crashController or pauseController"}
	}
	if on, ok := a.(scoped); ok {
		if problem := on.clusters().checkClusters(c); problem != nil {
			return problem
		}
	}
	if fussy, ok := a.(Fussy); ok {
		return fussy.Check(c)
	}
	return nil
}

// lacking refuses a plant that has not all of a shape.
func lacking(c plant.Config, needs plant.Shape) *decl.Problem {
	if cure := c.Lacks(needs); cure != "" {
		return &decl.Problem{What: "this plant is " + c.String(), Cure: cure}
	}
	return nil
}

// lasting words a duration that may be endless.
func lasting(d time.Duration) string {
	if d == sim.Never {
		return " from now on"
	}
	return " for " + decl.FormatDuration(d)
}

// kindWord is a kind's name and a space, or nothing for every kind.
func kindWord(kind *kube.Kind) string {
	if kind == nil {
		return ""
	}
	return kind.Name + " "
}

// span is a duration that may be endless, written "forever".
func span(p *time.Duration) decl.Type {
	return decl.Duration(p).OrWord("forever", func() { *p = sim.Never })
}
