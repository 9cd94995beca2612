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
	// Role says what the controller needs and what it looks after.
	Role() api.Role
	// Loop describes the controller.
	Loop() Loop
}

// Loop is a controller's place in its control loop, for a reader.
type Loop struct {
	Wakes, Decides string
	// Acts is what it does to the plant, if that is not to create and delete Pods.
	Acts     string
	Feedback api.Feedback
	// Aims and Holds are words for its setpoint and its output, if it does not hold the count of Pods to the spec.
	Aims, Holds string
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
	// On has the loop of a design that works differently on a plant with some part.
	On map[api.Part]Loop
}

// CommandsPostgres is what a controller that looks after a database does to the plant.
const CommandsPostgres = "write objects, command Postgres"

//go:embed *.go */*.go workload/rollout/*.go
var files embed.FS

// Source returns the text of one of a [Loop]'s files, or "".
func Source(name string) string {
	text, _ := files.ReadFile(name) // a recording from another release may name one that we lack
	return string(text)
}
