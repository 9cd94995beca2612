package api

import "reflect"

// Binding declares what a script can use of a part. The script's ctx, the values that needs
// accepts and the script reference are all derived from it. Existing scripts depend on its
// names.
type Binding struct {
	// Part is filled in from the part's declaration.
	Part Part
	// InNeeds lets a script ask for the part with controller(needs = [NAME]). A script
	// must then do so before it uses the part.
	InNeeds bool
	// Noun and Hint make up the error for a script that uses the part without having it: what the
	// script needs, and how to get it. The defaults suit a part that is InNeeds.
	Noun, Hint string

	// Sensors are in ctx.sensors.
	Sensors []Function
	// Calls are in ctx.GROUP, which Doc describes. With no Group they are in ctx itself.
	Group, Doc string
	Calls      []Function
	// Values are the structs that the functions return.
	Values []Value
}

// Function is a Go function that a script can call.
type Function struct {
	Name, Doc string
	// Params lists the parameters as a Starlark def would. A default is True, False, a whole
	// number or a string.
	Params string
	// Words holds the allowed values of each parameter that takes only certain strings.
	Words map[string][]string
	// Returns is the name of the result in the script reference, if there is a result.
	Returns string
	// Slow marks a call that takes time, and counts against a script's limit of calls.
	Slow bool
	// Func takes the part's interface, a *client.Context, and then one argument for each of the
	// Params: a string, bool, int, float64, time.Duration or [Cluster]. So it can be a method
	// expression, such as Linear.Drive. It returns a result, an error, or both. A result is a
	// string, bool, number or time, one of the binding's Values, or a slice of any of these.
	Func any
}

// Value is a struct that a script can read. Its fields are found by reflection.
type Value struct {
	Name, Doc string
	Type      reflect.Type
}
