package controllers

import (
	"embed"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Design is a type of controller, with its options.
type Design interface {
	// Fields declares the options.
	Fields() []decl.Field
	// Setup builds the controller. It is called again after each crash, and
	// by lanes that run in parallel, so it must leave the Design as it is.
	Setup(m *manager.Manager, sensors api.Sensors)
	// Loop describes the controller.
	Loop() Loop
}

// Optional methods of a [Design].
type (
	// Keeper is a design that does more when its plant is a database.
	Keeper interface{ DatabaseLoop() Loop }
	// Owner is a design that cannot do without a database.
	Owner interface{ Needs() api.Needs }
	// Autoscaler is a design that sets the replicas by the load, and makes no Pod.
	Autoscaler interface{ Aim() api.Aim }
	// Regulator is a design that can drive a transfer function.
	Regulator interface{ LinearLoop() Loop }
	// Specialist is a design that makes no Pods, and looks after some parts of the plant instead.
	Specialist interface{ Parts() api.Parts }
	// Tenant is a design that undertakes something in the cloud, which it adds to a lane's.
	Tenant interface{ Tenant(*api.Tenancy) }
	// Roller is a design that makes its Pods through ReplicaSets, and promises bounds.
	Roller interface{ Strategy() api.Strategy }
	// Syncer is a design that applies what is in Git.
	Syncer interface{ Ignored() []api.SpecKey }
	// Bringer is a design that needs some parts of the plant, and may make Pods too.
	Bringer interface{ Brings() api.Parts }
	// Composite is a design whose optional methods depend on its options. Each role has some of them.
	Composite interface{ Roles() []any }
	// Fussy is a design with options that must go together.
	Fussy interface{ Check() *decl.Problem }
)

// As returns a design's optional methods, if it or one of its roles has them.
func As[T any](d Design) (T, bool) {
	if composite, ok := d.(Composite); ok {
		for _, role := range composite.Roles() {
			if t, ok := role.(T); ok {
				return t, true
			}
		}
	}
	t, ok := d.(T)
	return t, ok
}

// Loop is a controller's place in its control loop, for a reader.
type Loop struct {
	Wakes, Decides string
	// Acts is what it does to the plant, if that is not to create and delete Pods.
	Acts     string
	Feedback Feedback
	// Commands means that it gives commands to Postgres.
	Commands bool
	// Period is that of its resync or its rounds, or zero.
	Period time.Duration
	// MaxSize is the most bytes that it grows a disk to, or zero if it grows none.
	MaxSize int64
	// Tuning are its options that are worth trying if its loop does not settle.
	Tuning []record.Option
	// Files are where its code is, for [Source].
	Files []string
	// Script is its code if it is a script, and ScriptFile the name of that.
	Script, ScriptFile string
}

//go:embed *.go */*.go
var files embed.FS

// Source returns the text of one of a [Loop]'s files, or "".
func Source(name string) string {
	text, _ := files.ReadFile(name) // a recording from another release may name one that we lack
	return string(text)
}

// Feedback is the way by which a controller learns what its actions did.
type Feedback int

// The ways.
const (
	NoFeedback Feedback = iota
	ByEvents
	ByLiveReads
	ByCache
	ByReadySensor
	ByProbes
	BySnapshot
	ByCPU
	ByOutput
	ByCloud
)
