package api

import "reflect"

// Binding declares what a script gets of a part. The script's ctx, the values that needs
// takes and the script reference all derive from it. Scripts in use depend on its names.
type Binding struct {
	// Part is filled in from the part's declaration.
	Part Part
	// InNeeds lets a script ask for the part with controller(needs = [NAME]). A script
	// must then do so before it uses the part.
	InNeeds bool
	// Noun and Hint word the error of a script that uses the part and lacks it: what it
	// needs, and how to get that. The defaults suit a part that is InNeeds.
	Noun, Hint string

	// Sensors are in ctx.sensors.
	Sensors []Function
	// Calls are in ctx.GROUP, which Doc describes. With no Group they are in ctx itself.
	Group, Doc string
	Calls      []Function
	// Values are the structs that the functions answer with.
	Values []Value
}

// Function is a Go function that a script can call.
type Function struct {
	Name, Doc string
	// Params are as a def would list them. A default is True, False, a whole number or a string.
	Params string
	// Words, by parameter, are the only strings that it takes.
	Words map[string][]string
	// Returns is what the reference calls its answer, if it has one.
	Returns string
	// Slow marks a call that takes time, and counts against a script's limit of calls.
	Slow bool
	// Func takes what the part offers, a *client.Context, and then one argument for each of
	// the Params: a string, bool, int, float64, time.Duration or [Cluster]. So it can be a
	// method expression, such as Linear.Drive. It returns an answer, an error, or both. An answer
	// is a string, bool, number or time, one of the binding's Values, or a slice of such.
	Func any
}

// Value is a struct that a script can read. It gets the fields by reflection.
type Value struct {
	Name, Doc string
	Type      reflect.Type
}
