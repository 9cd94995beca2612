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
	// Setup builds the controller. It is called again after each crash, and by lanes that run in
	// parallel, so it must not modify the Design.
	Setup(m *manager.Manager, sensors api.Sensors)
	// Role says what the controller needs and what it looks after.
	Role() api.Role
	// Loop describes the controller.
	Loop() Loop
}

// Loop describes a controller as a control loop, for diagrams and the stepper.
type Loop struct {
	Wakes, Decides string
	// Acts says what the controller does to the plant. It is empty if that is to create and delete
	// Pods.
	Acts     string
	Feedback api.Feedback
	// Aims names the setpoint and Holds names the output. Both are empty if the controller keeps
	// the number of Pods at the spec's.
	Aims, Holds string
	// Period is the resync or polling interval, or zero.
	Period time.Duration
	// MaxSize is the largest size that the controller grows a disk to, in bytes, or zero if it
	// grows no disks.
	MaxSize int64
	// Tuning lists option changes that are worth trying if the loop does not settle.
	Tuning []record.Option
	// Files are the controller's source files, for [Source].
	Files []string
	// Script and ScriptFile are the source and file name of a Starlark controller.
	Script, ScriptFile string
	// On holds the description to use instead when the plant has a certain part.
	On map[api.Part]Loop
}

// CommandsPostgres is what a controller that looks after a database does to the plant.
const CommandsPostgres = "write objects, command Postgres"

//go:embed *.go */*.go workload/rollout/*.go
var files embed.FS

// Source returns the text of one of a [Loop]'s files, or "".
func Source(name string) string {
	text, _ := files.ReadFile(name) // a recording from another release may name a file that this release lacks
	return string(text)
}
