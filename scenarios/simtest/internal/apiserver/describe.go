package apiserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/sim/kube"
)

// state sums an object up in a word or two.
func state(o *kube.Object) string {
	_, isPod := o.Body.(*body).spec.object.(*corev1.Pod)
	switch {
	case o.Terminating():
		return "Terminating"
	case PodReady(o):
		return "Ready"
	case isPod && Status[*corev1.Pod](o).Status.Phase == corev1.PodRunning:
		return "NotReady"
	case isPod:
		return string(Status[*corev1.Pod](o).Status.Phase)
	case o.Generation > 0:
		return "generation " + strconv.FormatInt(o.Generation, 10)
	default:
		return o.Kind.Name
	}
}

// describe says what a write changed, by its first field.
func describe(before, after *kube.Object) string {
	if was, is := state(before), state(after); was != is && after.Kind.Node != nil {
		return is
	}
	differences := Flatten(after).Differences(Flatten(before))
	if len(differences) == 0 {
		return "is written"
	}
	d := differences[0]
	text := fmt.Sprintf("%s %s → %s", d.Path, d.Other, d.Own)
	if len(differences) > 1 {
		text += fmt.Sprintf(", and %d more", len(differences)-1)
	}
	return text
}

// Leaves are the values in an object, as JSON, by their paths.
type Leaves map[string]string

// Flatten returns the values in a stored object's spec and status. List items are keyed by name, since such a list
// is often built from a map, in any order.
func Flatten(o *kube.Object) Leaves {
	b, leaves := o.Body.(*body), Leaves{}
	leaves.addJSON("", b.spec.text, "name")
	if b.kind.HasStatus { // a typed spec is written with an empty status
		maps.DeleteFunc(leaves, func(path, _ string) bool { return strings.HasPrefix(path, "status.") })
	}
	leaves.addJSON("status", b.status.text, "name")
	return leaves
}

// AddJSON adds the values in a document, under a path.
func (l Leaves) AddJSON(path string, text []byte) { l.addJSON(path, text, "") }

func (l Leaves) addJSON(path string, text []byte, itemKey string) {
	var value any
	if json.Unmarshal(text, &value) == nil {
		l.add(path, value, itemKey)
	}
}

func (l Leaves) add(path string, value any, itemKey string) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, inner := range value {
			l.add(strings.TrimPrefix(path+"."+key, "."), inner, itemKey)
		}
	case []any:
		usualKey := itemKey
		if itemKey != "" && strings.HasPrefix(path, "status.") {
			itemKey = orderStatusList(value, itemKey)
		}
		for i, place := range itemKeys(path, value, itemKey) {
			l.add(path+"["+place+"]", value[i], usualKey)
		}
	case string:
		l[path] = strconv.Quote(value)
	default:
		l[path] = fmt.Sprint(value)
	}
}

// orderStatusList makes up for a list in a status that was built in any order. It sorts a list of strings, and returns
// the field that names the items of another, such as nodeName.
func orderStatusList(items []any, usualKey string) (key string) {
	if len(items) == 0 {
		return usualKey
	}
	switch first := items[0].(type) {
	case string:
		slices.SortFunc(items, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	case map[string]any:
		for _, field := range slices.Sorted(maps.Keys(first)) {
			if first[usualKey] == nil && strings.HasSuffix(field, "Name") {
				return field
			}
		}
	}
	return usualKey
}

// itemKeys returns what each item of a list is known by: a key or a condition's type, if all have
// one of their own, or else its number.
func itemKeys(path string, items []any, key string) []string {
	if strings.HasSuffix(path, "conditions") {
		key = "type"
	}
	all := make([]string, len(items))
	for i, item := range items {
		fields, _ := item.(map[string]any)
		name, _ := fields[key].(string)
		if name == "" || slices.Contains(all[:i], name) {
			for i := range all {
				all[i] = strconv.Itoa(i)
			}
			break
		}
		all[i] = name
	}
	return all
}

// Difference is a path at which two objects have other values. One that is missing is "none".
type Difference struct{ Path, Own, Other string }

// Differences returns the paths at which two objects differ, in order.
func (l Leaves) Differences(other Leaves) (all []Difference) {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(l)), maps.Keys(other))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if l[path] != other[path] {
			all = append(all, Difference{path, excerpt(l[path], other[path]), excerpt(other[path], l[path])})
		}
	}
	return all
}

// excerpt shortens a long value to the part where it first differs from another.
func excerpt(value, other string) string {
	const longest, lead = 60, 20
	runes, others, same := []rune(cmp.Or(value, "none")), []rune(other), 0
	for same < min(len(runes), len(others)) && runes[same] == others[same] {
		same++
	}
	if same > longest-lead && max(len(runes), len(others)) > longest {
		runes = append([]rune("…"), runes[same-lead:]...)
	}
	if len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return string(runes)
}
