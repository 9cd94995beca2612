package star

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// shape is how a Go type of plant/api looks to a script.
type shape struct {
	typ reflect.Type
	// names and fields describe a struct. item describes the elements of an array or a slice.
	names  []string
	fields []*shape
	item   *shape
	// words are the names of an enumeration's values.
	words  []string
	values []any
}

var (
	timeTypes    = []reflect.Type{reflect.TypeFor[record.Time](), reflect.TypeFor[time.Duration]()}
	quantityType = reflect.TypeFor[api.Quantity]()
)

// shapes holds the shape of each type, so that equal types have the same shape pointer.
type shapes map[reflect.Type]*shape

func newShapes() shapes {
	all := shapes{}
	enumerate(all, []string{"None", "Partial", "Primary", "Standby"}, api.NoData, api.PartialData, api.PrimaryData, api.StandbyData)
	enumerate(all, []string{"", "Prepared", "Botched", "Upgraded"}, api.NotBegun, api.Prepared, api.Botched, api.Upgraded)
	enumerate(all, []string{"", "DiskFull", "LowLimit", "Diverged", "WALGone", "Foreign", "Disabled", "NoSuchUpstream", "TargetMissed"},
		"", api.DiskFull, api.LowLimit, api.Diverged, api.WALGone, api.Foreign, api.Disabled, api.NoSuchUpstream, api.TargetMissed)
	enumerate(all, nil, api.Steady, api.Suspected, api.Electing, api.Promoting)
	enumerate(all, nil, api.StepNew, api.StepMarked, api.StepMade, api.StepReady, api.StepDeleted)
	enumerate(all, nil, "", api.Provided, api.Waiting, api.Retrying, api.Degraded, api.Failed)
	enumerate(all, nil, "", api.Rolling, api.RolledOut, api.PastDeadline)
	return all
}

// enumerate lists a type's values. If no names are given, each value is its own name.
func enumerate[T any](all shapes, words []string, values ...T) {
	s := &shape{typ: reflect.TypeFor[T](), words: words}
	for _, v := range values {
		s.values = append(s.values, v)
		if words == nil {
			s.words = append(s.words, reflect.ValueOf(v).String())
		}
	}
	all[s.typ] = s
}

func (all shapes) of(t reflect.Type) *shape {
	if t.Kind() == reflect.Pointer { // one that is nil reads as a struct of zeros
		t = t.Elem()
	}
	if s := all[t]; s != nil {
		return s
	}
	s := &shape{typ: t}
	all[t] = s
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Tag.Get("script") == "-" { // fields are found by position, so hidden ones come last
				break
			}
			s.names, s.fields = append(s.names, fieldName(f)), append(s.fields, all.of(f.Type))
		}
	case reflect.Array, reflect.Slice:
		s.item = all.of(t.Elem())
	default:
	}
	return s
}

// fieldName returns the name that a recording gives a field, which is Kubernetes' own if it has one.
func fieldName(f reflect.StructField) string {
	if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
		return name
	}
	switch f.Name {
	case "True":
		return "status"
	case "ID", "UID":
		return strings.ToLower(f.Name)
	default:
		return strings.ToLower(f.Name[:1]) + f.Name[1:]
	}
}

func (s *shape) isTime() bool { return slices.Contains(timeTypes, s.typ) }

func (s *shape) isCompound() bool { return s.item != nil || s.typ.Kind() == reflect.Struct }

func seconds(d time.Duration) starlark.Value { return starlark.Float(d.Seconds()) }

// scalar returns a value that has no parts.
func (s *shape) scalar(v reflect.Value) starlark.Value {
	switch {
	case s.words != nil:
		if i := slices.Index(s.values, v.Interface()); i >= 0 {
			return starlark.String(s.words[i])
		}
		return starlark.String(v.String())
	case v.Kind() == reflect.String:
		return starlark.String(v.String())
	case v.Kind() == reflect.Bool:
		return starlark.Bool(v.Bool())
	case v.CanFloat():
		return starlark.Float(v.Float())
	case s.isTime():
		return seconds(time.Duration(v.Int()))
	default:
		return starlark.MakeInt64(v.Int())
	}
}

// store puts a script's value in a Go variable, which a message calls name.
func (s *shape) store(into reflect.Value, name string, v starlark.Value) (err error) {
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(s.typ))
		into = into.Elem()
	}
	switch {
	case v == starlark.None:
		into.SetZero()
	case s.isCompound():
		return s.storeParts(into, name, v)
	case s.words != nil:
		var i int
		i, err = asWord(name, v, s.words)
		into.Set(reflect.ValueOf(s.values[i]))
	case s.typ == quantityType:
		var word string
		word, err = asText(name, v)
		if err == nil && word != "" {
			if _, problem := decl.ParseSize(word); problem != nil {
				return newMistake(problem.Hint, "%s: %s", name, problem.What)
			}
		}
		into.SetString(word)
	case into.Kind() == reflect.String:
		var word string
		word, err = asText(name, v)
		into.SetString(word)
	case into.Kind() == reflect.Bool:
		var truth bool
		truth, err = asBool(name, v)
		into.SetBool(truth)
	case s.isTime():
		var d time.Duration
		d, err = asDuration(name, v)
		into.SetInt(int64(d))
	default:
		var n int64
		n, err = asInt(name, v)
		into.SetInt(n)
	}
	return err
}

// storeParts takes a value of the same shape, or a dict or a list of its parts. Those left out are zero.
func (s *shape) storeParts(into reflect.Value, name string, v starlark.Value) error {
	if same := viewOf(v); same != nil && same.shape == s {
		into.Set(same.value())
		return nil
	}
	whole := reflect.New(s.typ).Elem()
	dict, isDict := v.(*starlark.Dict)
	list, isList := v.(*starlark.List)
	switch {
	case isDict && s.item == nil:
		for key, value := range dict.Entries() {
			field, _ := starlark.AsString(key)
			i := slices.Index(s.names, field)
			if i < 0 {
				return newMistake(decl.Suggest(field, s.names), "%s has no field %q", name, field)
			}
			if err := s.fields[i].store(whole.Field(i), field, value); err != nil {
				return err
			}
		}
	case isList && s.item != nil && list.Len() <= whole.Len():
		for i := range list.Len() {
			if err := s.item.store(whole.Index(i), name, list.Index(i)); err != nil {
				return err
			}
		}
	case s.item != nil:
		return newMistake("give a list that is short enough", "%s has room for %d items, and this is %s", name, whole.Len(), aOrAn(v))
	default:
		return newMistake("give a dict of some of "+decl.And(s.names), "%s cannot be %s", name, aOrAn(v))
	}
	into.Set(whole)
	return nil
}

// maxText is the longest string that a script can put in an object, or give to a call.
const maxText = 1024

func asText(name string, v starlark.Value) (string, error) {
	s, ok := v.(starlark.String)
	if !ok {
		return "", newMistake("give a string", "%s cannot be %s", name, aOrAn(v))
	}
	if len(s) > maxText {
		return "", newMistake("look for a string that keeps growing", "%s is past the limit of %d bytes", name, maxText)
	}
	return string(s), nil
}

func asWord(name string, v starlark.Value, words []string) (int, error) {
	word, err := asText(name, v)
	if i := slices.Index(words, word); err != nil || i >= 0 {
		return max(i, 0), err
	}
	return 0, newMistake(decl.Suggest(word, slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "" })), "unknown %s %q", name, word)
}

func asBool(name string, v starlark.Value) (bool, error) {
	truth, ok := v.(starlark.Bool)
	if !ok {
		return false, newMistake("give True or False", "%s cannot be %s", name, aOrAn(v))
	}
	return bool(truth), nil
}

// maxInt is the largest integer that a script can store. It leaves room for the plant's own arithmetic.
const maxInt = 1 << 53

func asInt(name string, v starlark.Value) (int64, error) {
	whole, ok := v.(starlark.Int)
	if !ok {
		return 0, newMistake("give a whole number; int(x) and math.ceil(x) make one, and sizes are in bytes", "%s cannot be %s", name, aOrAn(v))
	}
	n, ok := whole.Int64()
	if !ok || n > maxInt || n < -maxInt {
		return 0, newMistake("look for a number that keeps growing", "%s is too large", name)
	}
	return n, nil
}

// maxSeconds is a century, which is later than any run ends and safe to add to any instant.
const maxSeconds = 100 * 365 * 24 * 3600

func asDuration(name string, v starlark.Value) (time.Duration, error) {
	const hint = `give seconds, or text such as "500ms"`
	x, isNumber := starlark.AsFloat(v)
	if word, ok := v.(starlark.String); ok && len(word) <= maxText {
		d, problem := decl.ParseDuration(string(word))
		if problem != nil {
			return 0, newMistake(problem.Hint, "%s: %s", name, problem.What)
		}
		return min(d, maxSeconds*time.Second), nil
	}
	if !isNumber {
		return 0, newMistake(hint, "%s cannot be %s", name, aOrAn(v))
	}
	if x < 0 || math.IsNaN(x) {
		return 0, newMistake(hint+", and not below zero", "%s cannot be %v", name, v)
	}
	whole, fraction := math.Modf(min(x, maxSeconds))
	return time.Duration(whole)*time.Second + time.Duration(math.Round(fraction*1e9)), nil
}

// maxEntries is how many labels, annotations, finalizers or owners an object can have, of each.
const maxEntries = 32

func tooMany(name string) error {
	return newMistake("look for an entry that is added in every reconcile", "%s is past the limit of %d entries", name, maxEntries)
}

func asLabels(name string, v starlark.Value) (kube.Labels, error) {
	dict, ok := v.(*starlark.Dict)
	switch {
	case v == starlark.None || ok && dict.Len() == 0:
		return nil, nil
	case !ok:
		return nil, newMistake("give a dict of strings", "%s cannot be %s", name, aOrAn(v))
	case dict.Len() > maxEntries:
		return nil, tooMany(name)
	}
	labels := kube.Labels{}
	for k, v := range dict.Entries() {
		key, keyErr := asText("a key of "+name, k)
		value, err := asText("a value of "+name, v)
		if err = cmp.Or(keyErr, err); err != nil {
			return nil, err
		}
		labels[key] = value
	}
	return labels, nil
}

func asList[T any](name string, v starlark.Value, item func(string, starlark.Value) (T, error)) (items []T, err error) {
	list, ok := v.(*starlark.List)
	switch {
	case v == starlark.None:
		return nil, nil
	case !ok:
		return nil, newMistake("give a list", "%s cannot be %s", name, aOrAn(v))
	case list.Len() > maxEntries:
		return nil, tooMany(name)
	}
	for v := range list.Elements() {
		one, err := item("an item of "+name, v)
		if err != nil {
			return nil, err
		}
		items = append(items, one)
	}
	return items, nil
}
