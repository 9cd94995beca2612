package star

import (
	"cmp"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Invariant is a compiled function over the true objects. Nothing changes it, so lanes may share it.
type Invariant struct {
	program  *Program
	function *starlark.Function
	world    *group
}

// CompileInvariant checks a script, runs its top level, and finds the function that states the invariant.
func CompileInvariant(file, source, function string, declared []*kube.Kind) (*Invariant, []*record.Failure) {
	p := newProgram(file, source, nil, declared)
	p.isInvariant = true
	globals, failures := p.load()
	if p.Overrun != nil {
		failures = append(failures, p.Overrun)
	}
	if failures != nil {
		return nil, failures
	}
	f, _ := globals[function].(*starlark.Function)
	form := "`def " + function + "(world):`"
	switch {
	case f == nil:
		hint := "add " + form + ", or name another with function:"
		if near := decl.Nearest(function, globals.Keys()); near != "" && near != function {
			hint = "did you mean function: " + near + "?"
		}
		return nil, []*record.Failure{p.failure(newMistake(hint, "the script has no function called %s", function), nil)}
	case !takes(f, 1):
		return nil, []*record.Failure{p.failure(newMistake("write "+form, "%s must take one argument", function), f)}
	}
	return &Invariant{p, f, newGroup("world", worldMembers())}, nil
}

// worldMembers declares what an invariant's argument has.
func worldMembers() []member {
	return []member{
		{name: "get", params: `kind, name, namespace = "default"`, returns: "object", call: getTrue, doc: "One object as the API server has it, or None."},
		{name: "list", params: `kind, owner = None, labels = None, namespace = ""`, returns: "objects", call: listTrue,
			doc: "The objects of a kind, oldest first: all of them, or those with an owner, some labels or a namespace. Terminating objects are listed too."},
		{name: "now", returns: "seconds", call: nowTrue, doc: "The virtual time. The invariant is checked only after a write or at the end, and not because time has passed."},
	}
}

// World explains what an invariant's argument has.
func World() []Entry { return explain(worldMembers()) }

// Checker evaluates an invariant in one lane.
type Checker struct {
	*Invariant
	server  *kube.Server
	process *process
	// kindsRead and readsClock are what the last evaluation depended on.
	kindsRead  []*kube.Kind
	readsClock bool
}

// NewChecker returns the checker for a lane's API server.
func (i *Invariant) NewChecker(server *kube.Server) *Checker {
	c := &Checker{Invariant: i, server: server}
	c.process = &process{Program: i.program, checker: c}
	return c
}

// DependsOn reports whether a write to a kind could change the last result. The function has no
// state, so it returns the same until something that it read changes.
func (c *Checker) DependsOn(kind *kube.Kind) bool {
	return c.readsClock || slices.Contains(c.kindsRead, kind)
}

// Evaluate calls the function, and returns its description of the violation, or "" if there is none.
func (c *Checker) Evaluate() (string, error) {
	c.kindsRead, c.readsClock = c.kindsRead[:0], false
	m := &meter{shared: new(int64)}
	value, err := c.process.call(nil, kube.Key{}, m, c.function, starlark.Tuple{c.world})
	c.server.Kernel.Scanned(int(max(m.steps-freeSteps, 0)))
	if err != nil {
		return "", c.program.failure(err, c.function)
	}
	if text, ok := value.(starlark.String); ok {
		return cmp.Or(shorten(strings.Join(strings.Fields(string(text)), " ")), c.function.Name()+" returned an empty message"), nil
	}
	switch value {
	case starlark.None, starlark.True:
		return "", nil
	case starlark.False:
		return c.function.Name() + " returned False", nil
	default:
		err = newMistake("return nothing or True if the invariant holds, and a message or False if it does not", "%s returned %s", c.function.Name(), aOrAn(value))
		return "", c.program.failure(err, c.function)
	}
}

func (c *Checker) read(k *kind) *kube.Index {
	if !slices.Contains(c.kindsRead, k.Kind) {
		c.kindsRead = append(c.kindsRead, k.Kind)
	}
	return c.server.Inspect(k.Kind)
}

func getTrue(r *request) (starlark.Value, error) {
	k, key := r.kind(), kube.Key{Namespace: r.text("namespace"), Name: r.text("name")}
	if r.err != nil {
		return nil, r.err
	}
	if found := r.process.checker.read(k).Get(key); found != nil {
		return &object{kind: k, stored: found}, nil
	}
	return starlark.None, nil
}

func listTrue(r *request) (starlark.Value, error) {
	k, sel := r.kind(), r.selector()
	if r.err != nil {
		return nil, r.err
	}
	return r.objectList(k, r.process.checker.read(k).Append(nil, sel))
}

func nowTrue(r *request) (starlark.Value, error) {
	c := r.process.checker
	c.readsClock = true
	return seconds(c.server.Kernel.Now()), nil
}
