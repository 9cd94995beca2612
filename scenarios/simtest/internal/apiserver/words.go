package apiserver

import (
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

// Flatten returns those of a stored object's spec and status.
func Flatten(o *kube.Object) Leaves {
	b, leaves := o.Body.(*body), Leaves{}
	leaves.AddJSON("", b.spec.text)
	if b.kind.HasStatus { // a typed spec is written with an empty status
		maps.DeleteFunc(leaves, func(path, _ string) bool { return strings.HasPrefix(path, "status.") })
	}
	leaves.AddJSON("status", b.status.text)
	return leaves
}

// AddJSON adds those of a document, under a path.
func (l Leaves) AddJSON(path string, text []byte) {
	var value any
	if json.Unmarshal(text, &value) == nil {
		l.add(path, value)
	}
}

func (l Leaves) add(path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, inner := range value {
			l.add(strings.TrimPrefix(path+"."+key, "."), inner)
		}
	case []any:
		for i, item := range value {
			place := strconv.Itoa(i)
			if fields, ok := item.(map[string]any); ok && strings.HasSuffix(path, "conditions") { // whose order means nothing
				if name, ok := fields["type"].(string); ok {
					place = name
				}
			}
			l.add(path+"["+place+"]", item)
		}
	case string:
		l[path] = strconv.Quote(value)
	default:
		l[path] = fmt.Sprint(value)
	}
}

// Difference is a path at which two objects have other values. One that is missing is "none".
type Difference struct{ Path, Own, Other string }

// Differences returns them in order of path.
func (l Leaves) Differences(other Leaves) (all []Difference) {
	const longest = 60
	show := func(value string) string {
		if runes := []rune(value); len(runes) > longest {
			return string(runes[:longest]) + "…"
		} else if value == "" {
			return "none"
		}
		return value
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(l)), maps.Keys(other))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if l[path] != other[path] {
			all = append(all, Difference{path, show(l[path]), show(other[path])})
		}
	}
	return all
}
