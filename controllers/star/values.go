package star

import (
	"errors"
	"slices"
	"strings"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// opaque is embedded in most of this package's values. It makes them true and unhashable. They need no freezing,
// because the top level cannot create them.
type opaque struct{}

func (opaque) Freeze() {}

func (opaque) Truth() starlark.Bool { return true }

func (opaque) Hash() (uint32, error) {
	return 0, newMistake("use its key, name or uid", "this value cannot be a dict's key or a set's item")
}

// text returns a value as str does.
func text(v starlark.Value) string {
	if s, ok := starlark.AsString(v); ok {
		return s
	}
	return v.String()
}

func aOrAn(v starlark.Value) string {
	switch name := v.Type(); {
	case v == starlark.None:
		return "None"
	case strings.ContainsAny(name[:1], "aeiouAEIOU"):
		return "an " + name
	default:
		return "a " + name
	}
}

// formatFields formats a value like a call that would construct it.
func formatFields(v starlark.HasAttrs) string {
	var fields []string
	for _, name := range v.AttrNames() {
		if value, err := v.Attr(name); err == nil {
			fields = append(fields, name+" = "+value.String())
		}
	}
	return v.Type() + "(" + strings.Join(fields, ", ") + ")"
}

// noField returns the mistake of reading a field that a value does not have.
func noField(v starlark.HasAttrs, name string) error {
	return newMistake(decl.Suggest(name, v.AttrNames()), "%s has no field %s", v.Type(), name)
}

// compareUnordered implements == and != for values that have no order, and refuses the other comparisons.
func compareUnordered(op syntax.Token, v starlark.Value, same bool) (bool, error) {
	if op != syntax.EQL && op != syntax.NEQ {
		return false, newMistake("compare one of its fields, as in sorted(pods, key = lambda pod: pod.metadata.name)", "%s cannot be ordered", aOrAn(v))
	}
	return same == (op == syntax.EQL), nil
}

// bundle is a few named values that cannot be changed.
type bundle struct {
	opaque
	name   string
	names  []string
	values []starlark.Value
}

func newBundle(name string, names []string, values ...starlark.Value) *bundle {
	return &bundle{name: name, names: names, values: values}
}

func (b *bundle) Type() string { return b.name }

func (b *bundle) String() string { return formatFields(b) }

func (b *bundle) AttrNames() []string { return b.names }

func (b *bundle) Attr(name string) (starlark.Value, error) {
	if i := slices.Index(b.names, name); i >= 0 {
		return b.values[i], nil
	}
	return nil, noField(b, name)
}

// keyValue is the name of an object. Keys that are equal are the same key of a dict.
type keyValue kube.Key

func (keyValue) Type() string { return "key" }

func (k keyValue) String() string { return strings.TrimPrefix(k.Namespace+"/"+k.Name, "/") }

func (keyValue) Freeze() {}

func (keyValue) Truth() starlark.Bool { return true }

func (k keyValue) Hash() (uint32, error) {
	return starlark.Tuple{starlark.String(k.Namespace), starlark.String(k.Name)}.Hash()
}

func (keyValue) AttrNames() []string { return []string{"name", "namespace"} }

func (k keyValue) Attr(name string) (starlark.Value, error) {
	switch name {
	case "name":
		return starlark.String(k.Name), nil
	case "namespace":
		return starlark.String(k.Namespace), nil
	default:
		return nil, noField(k, name)
	}
}

// requeue is the result that asks for another reconcile.
type requeue struct {
	opaque
	after time.Duration
}

func (requeue) Type() string { return "requeue" }

func (r requeue) String() string { return "requeue(" + decl.FormatDuration(r.after) + ")" }

// otherReason is the reason of an error that comes from neither the API server nor the cloud.
const otherReason = "Failed"

var reasons = []string{
	string(kube.ErrNotFound), string(kube.ErrAlreadyExists), string(kube.ErrConflict), string(kube.ErrInvalid), string(kube.ErrForbidden),
	string(kube.ErrTooManyRequests), string(kube.ErrInternal), string(kube.ErrUnavailable), string(kube.ErrTimeout), otherReason,
}

// callError is the error of a call, as a value.
type callError struct {
	opaque
	err error
	// final means that a reconcile which returns the error is not retried.
	final bool
}

// errorValue returns None for no error.
func errorValue(err error) starlark.Value {
	if err == nil {
		return starlark.None
	}
	return &callError{err: err}
}

// answer returns the result of a call as a pair: the value and None, or None and the error.
func answer(v starlark.Value, err error) (starlark.Value, error) {
	if err != nil {
		v = starlark.None
	}
	return starlark.Tuple{v, errorValue(err)}, nil
}

func (e *callError) reason() string {
	if reason, ok := errors.AsType[kube.Error](e.err); ok {
		return string(reason)
	}
	if errors.As(e.err, new(client.SilenceError)) {
		return string(kube.ErrTimeout)
	}
	return otherReason
}

func (*callError) Type() string { return "error" }

func (e *callError) String() string { return e.err.Error() }

func (*callError) AttrNames() []string { return []string{"reason", "message"} }

func (e *callError) Attr(name string) (starlark.Value, error) {
	switch name {
	case "reason":
		return starlark.String(e.reason()), nil
	case "message":
		return starlark.String(e.err.Error()), nil
	default:
		return nil, noField(e, name)
	}
}

// mismatch refuses to compare an error or a key with a string. They are never equal, so the script would fail
// silently.
func mismatch(x, y starlark.Value) error {
	var hint string
	switch x.(type) {
	case *callError:
		hint = "compare its reason, as in `err and err.reason == \"NotFound\"`"
	case keyValue:
		hint = "compare its name, as in key.name"
	default:
		return nil
	}
	if list, ok := y.(starlark.Indexable); ok && list.Len() > 0 {
		y = list.Index(0)
	}
	if _, isText := y.(starlark.String); isText {
		return newMistake(hint, "%s is never equal to a string", aOrAn(x))
	}
	return nil
}
