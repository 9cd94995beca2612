package star

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// member is something that ctx has: a function, a group of them, or a value.
type member struct {
	name string
	// params are as a def would list them. Each default is None, False, a whole number or a string.
	params, returns string
	doc             string
	call            func(*request) (starlark.Value, error)
	// slow marks a call that takes time, and counts against the limit of calls.
	slow    bool
	members []member
}

// These describe a function's result in the script reference.
const (
	anError   = "err"
	withError = ", err"
)

func (m *member) signature() string {
	if m.returns == "" {
		return m.name + "(" + m.params + ")"
	}
	return m.name + "(" + m.params + ") → " + m.returns
}

// group is ctx, or a part of it such as ctx.cloud.
type group struct{ bundle }

func newGroup(path string, members []member) *group {
	g := &group{bundle{name: path}}
	for _, m := range members {
		var value starlark.Value
		if m.members != nil {
			value = newGroup(path+"."+m.name, m.members)
		} else if m.call != nil {
			value = newFunction(path+"."+m.name, m)
		}
		g.names, g.values = append(g.names, m.name), append(g.values, value)
	}
	return g
}

func (g *group) String() string { return g.name }

// context is the ctx of one process.
type context struct {
	*group
	memory *starlark.Dict
}

func (c *context) Attr(name string) (starlark.Value, error) {
	if name == memoryName {
		return c.memory, nil
	}
	return c.group.Attr(name)
}

func (c *context) SetField(name string, _ starlark.Value) error {
	if name == memoryName {
		return newMistake("change what it holds; ctx.memory.clear() empties it", "ctx.memory cannot be replaced")
	}
	return newMistake(`keep it in ctx.memory, as in ctx.memory["`+name+`"] = …`, "ctx.%s cannot be set", name)
}

const maxParams = 8

// function is a member that can be called.
type function struct {
	member
	path     string
	names    []string
	defaults []starlark.Value // nil for a parameter that must be given
}

func newFunction(path string, m member) starlark.Value {
	f := &function{member: m, path: path}
	f.names, f.defaults = parseParams(m.params)
	return starlark.NewBuiltin(path, f.invoke)
}

func parseParams(params string) (names []string, defaults []starlark.Value) {
	for param := range strings.SplitSeq(params, ", ") {
		name, byDefault, _ := strings.Cut(param, " = ")
		if name != "" {
			names, defaults = append(names, name), append(defaults, literal(byDefault))
		}
	}
	return names, defaults
}

func literal(source string) starlark.Value {
	switch source {
	case "":
		return nil
	case "None":
		return starlark.None
	case "False", "True":
		return starlark.Bool(source == "True")
	}
	if n, problem := decl.ParseNumber(source); problem == nil {
		return starlark.MakeInt(int(n))
	}
	return starlark.String(strings.Trim(source, `"`))
}

func (f *function) invoke(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	t := taskOf(thread)
	r := &t.request
	*r = request{task: t, function: f, all: args}
	if err := r.bind(args, kwargs); err != nil {
		return nil, err
	}
	if f.slow {
		if err := r.countCall(); err != nil {
			return nil, err
		}
	}
	result, err := f.call(r)
	if err != nil {
		return nil, err
	}
	// A script may keep a result, so the result counts as allocated memory.
	return result, r.meter.alloc(objectSize)
}

// request is one call of a function. Its methods return the argument with a name, and
// keep the first mistake in err, for the function to check before it acts.
type request struct {
	*task
	function *function
	all      starlark.Tuple
	args     [maxParams]starlark.Value
	err      error
}

func (r *request) misuse(format string, args ...any) error {
	f := r.function
	return newMistake("it is "+strings.TrimSuffix(f.path, f.name)+f.signature(), f.path+" "+format, args...)
}

func (r *request) bind(args starlark.Tuple, kwargs []starlark.Tuple) error {
	f := r.function
	named := len(f.names)
	if named > 0 && f.names[named-1][0] == '*' { // the rest are in r.all
		named--
	} else if len(args) > named {
		return r.misuse("got %d arguments, and takes at most %d", len(args), named)
	}
	copy(r.args[:named], args)
	for _, pair := range kwargs {
		name := text(pair[0])
		i := slices.Index(f.names[:named], name)
		if i < 0 {
			if near := decl.Nearest(name, f.names[:named]); near != "" {
				return newMistake("did you mean "+near+"?", "%s has no argument %s", f.path, name)
			}
			return r.misuse("has no argument %s", name)
		}
		if r.args[i] != nil {
			return r.misuse("got %s twice", name)
		}
		r.args[i] = pair[1]
	}
	for i := range named {
		if r.args[i] == nil && f.defaults[i] == nil {
			return r.misuse("needs %s", f.names[i])
		} else if r.args[i] == nil {
			r.args[i] = f.defaults[i]
		}
	}
	return nil
}

func (r *request) countCall() error {
	r.meter.calls++
	if r.meter.calls > maxCalls {
		return errCalls
	}
	return nil
}

func (r *request) value(name string) starlark.Value {
	return r.args[slices.Index(r.function.names, name)]
}

func (r *request) given(name string) bool { return r.value(name) != starlark.None }

func (r *request) note(err error) { r.err = cmp.Or(r.err, err) }

func argument[T any](r *request, name string, as func(string, starlark.Value) (T, error)) T {
	value, err := as(name, r.value(name))
	r.note(err)
	return value
}

func (r *request) text(name string) string { return argument(r, name, asText) }

func (r *request) flag(name string) bool { return argument(r, name, asBool) }

func (r *request) duration(name string) time.Duration { return argument(r, name, asDuration) }

func (r *request) count(name string) int {
	n := argument(r, name, asInt)
	if n < 0 || n > api.MaxLevel {
		r.note(r.misuse("cannot take %d as %s", n, name))
	}
	return int(n)
}

// word returns an argument that must be one of the given words.
func word[T ~string](r *request, name string, words ...T) T {
	i, err := asWord(name, r.value(name), decl.Names(words, func(w T) string { return string(w) }))
	r.note(err)
	return words[i]
}

func (r *request) kind() *kind {
	k, err := r.process.vocabulary.named(r.text("kind"))
	r.note(err)
	return k
}

// object returns nil after a mistake.
func (r *request) object(name string) *object {
	switch v := r.value(name).(type) {
	case *object:
		r.note(v.collect())
		return v
	case starlark.Tuple:
		r.note(newMistake("this call returns a result and an error: write `answer, err = ctx.…`", "%s got a tuple as %s", r.function.path, name))
	default:
		r.note(r.misuse("needs an object as %s, and got %s", name, aOrAn(v)))
	}
	return nil
}

func (r *request) cluster(name string) api.Cluster {
	if o := r.object(name); o != nil {
		if cluster, ok := resourceOf[api.Cluster](o.draft()); ok {
			return *cluster
		}
		r.note(r.misuse("needs a %s, and got %s", api.Clusters.Name, aOrAn(o)))
	}
	return api.Cluster{}
}
