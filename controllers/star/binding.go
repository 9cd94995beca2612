package star

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/plant/api"
)

// partMembers returns the members of ctx that some of a part's functions become. It panics
// on a function that is declared wrongly.
func (w *vocabulary) partMembers(b api.Binding, functions []api.Function) []member {
	members := make([]member, len(functions))
	for i, f := range functions {
		members[i] = w.partMember(b, f)
	}
	return members
}

// leadingArgs is the number of Go parameters before a script's arguments: the part's offer and the worker.
const leadingArgs = 2

func (w *vocabulary) partMember(b api.Binding, f api.Function) member {
	function, t := reflect.ValueOf(f.Func), reflect.TypeOf(f.Func)
	names, _ := parseParams(f.Params)
	hasError := t.NumOut() > 0 && t.Out(t.NumOut()-1) == reflect.TypeFor[error]()
	hasAnswer := f.Returns != ""
	var returns []string
	if hasAnswer {
		returns = append(returns, f.Returns)
	}
	if hasError {
		returns = append(returns, anError)
	}
	if t.NumIn() != leadingArgs+len(names) || len(names) > maxParams || t.NumOut() != len(returns) || returns == nil {
		panic(fmt.Sprintf("star: %s of the part %s is a %s, which does not fit its Params and Returns", f.Name, b.Part, t))
	}
	readers := make([]func(*request) any, len(names))
	for i, name := range names {
		readers[i] = reader(name, t.In(leadingArgs+i), f.Words[name])
	}
	var convert converter
	if hasAnswer {
		convert = w.converter(b, t.Out(0))
	}
	call := func(r *request) (starlark.Value, error) {
		args := make([]reflect.Value, t.NumIn())
		for i, read := range readers {
			args[leadingArgs+i] = reflect.ValueOf(read(r)).Convert(t.In(leadingArgs + i))
		}
		args[0], args[1] = reflect.ValueOf(r.offer(b)), reflect.ValueOf(r.worker)
		if r.err != nil {
			return nil, r.err
		}
		results := function.Call(args)
		failed, _ := reflect.TypeAssert[error](results[len(results)-1])
		if !hasAnswer {
			return errorValue(failed), nil
		}
		value := convert(r, results[0])
		if !hasError || r.err != nil {
			return value, r.err
		}
		return answer(value, failed)
	}
	return member{name: f.Name, params: f.Params, returns: strings.Join(returns, ", "), doc: f.Doc, slow: f.Slow, call: call}
}

// offer returns what a part offers the script, and notes a mistake if the script lacks the part.
func (r *request) offer(b api.Binding) any {
	offer := r.process.sensors(b.Part)
	if offer == nil || b.InNeeds && !slices.Contains(r.process.settings.neededParts(), b.Part) {
		hint := fmt.Sprintf("ask for it with controller(needs = [%q])", b.Part)
		r.needs(false, cmp.Or(b.Noun, "the part "+string(b.Part)), cmp.Or(b.Hint, hint))
	}
	return offer
}

// reader returns the function that reads an argument for a Go parameter of some type.
func reader(name string, t reflect.Type, words []string) func(*request) any {
	switch {
	case words != nil:
		return func(r *request) any { return word(r, name, words...) }
	case t == reflect.TypeFor[api.Cluster]():
		return func(r *request) any { return r.cluster(name) }
	case t == reflect.TypeFor[time.Duration]():
		return func(r *request) any { return r.duration(name) }
	case t.Kind() == reflect.String:
		return func(r *request) any { return r.text(name) }
	case t.Kind() == reflect.Bool:
		return func(r *request) any { return r.flag(name) }
	case t.Kind() == reflect.Int:
		return func(r *request) any { return r.count(name) }
	case t.Kind() == reflect.Float64:
		return func(r *request) any { return r.number(name) }
	default:
		panic(fmt.Sprintf("star: a script cannot give %s, which is a %s", name, t))
	}
}

func (r *request) number(name string) float64 {
	x, ok := starlark.AsFloat(r.value(name))
	if !ok || math.IsNaN(x) {
		r.note(r.misuse("needs a number"))
	}
	return x
}

// converter turns a Go function's answer into a script's value.
type converter func(*request, reflect.Value) starlark.Value

func (w *vocabulary) converter(b api.Binding, t reflect.Type) converter {
	s := w.shapes.of(t)
	declared := slices.IndexFunc(b.Values, func(v api.Value) bool { return v.Type == t })
	switch {
	case declared >= 0:
		return func(_ *request, v reflect.Value) starlark.Value {
			return &view{shape: s, name: b.Values[declared].Name, fixed: v}
		}
	case t.Kind() == reflect.Slice:
		convert := w.converter(b, t.Elem())
		return func(r *request, v reflect.Value) starlark.Value {
			r.note(r.meter.alloc(times(int64(v.Len()), objectSize)))
			items := make([]starlark.Value, v.Len())
			for i := range items {
				items[i] = convert(r, v.Index(i))
			}
			return starlark.NewList(items)
		}
	case s.isCompound() || t.Kind() == reflect.Map:
		panic(fmt.Sprintf("star: the part %s answers with a %s, which is not among its Values", b.Part, t))
	default:
		return func(_ *request, v reflect.Value) starlark.Value { return s.scalar(v) }
	}
}
