package state

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// leaves returns every field of an object that a controller can set.
func leaves(o *kube.Object) apiserver.Leaves {
	all := apiserver.Flatten(o)
	for key, value := range o.Labels {
		all["metadata.labels."+key] = strconv.Quote(value)
	}
	for key, value := range o.Annotations {
		all["metadata.annotations."+key] = strconv.Quote(value)
	}
	if len(o.Finalizers) > 0 {
		all["metadata.finalizers"] = fmt.Sprint(slices.Sorted(slices.Values(o.Finalizers)))
	}
	var owners []string
	for _, ref := range o.Owners {
		owners = append(owners, ref.Kind+" "+ref.Name)
	}
	slices.Sort(owners)
	if owners != nil {
		all["metadata.ownerReferences"] = fmt.Sprint(owners)
	}
	if o.Terminating() {
		all["metadata.deletionTimestamp"] = "set"
	}
	return all
}

const timePattern = `\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?`

// incidental matches a time, a UID, or an address within the cluster.
var incidental = regexp.MustCompile(timePattern + `|` + apiserver.UIDPrefix + `\d{12}|` + apiserver.AddressPattern)

// comparableFields returns the leaves of a group of objects, without what must differ from run to run. Where a
// path has several values, it lists them in order, so it does not matter which object has which.
func (c *objectGroups) comparableFields(group []*kube.Object, ignored Rules) apiserver.Leaves {
	values := map[string][]string{}
	for _, o := range group {
		for own, value := range leaves(o) {
			path := c.withoutNumbers(c.generated.Replace(own))
			if !ignored.cover(o.Kind.Name, own) && (path == own || !ignored.cover(o.Kind.Name, path)) && !strings.HasSuffix(path, ".nodePort") {
				values[path] = append(values[path], c.comparableValue(o, path, value))
			}
		}
		if o.Kind.Node != nil && !ignored.cover(o.Kind.Name, "state") {
			values["state"] = append(values["state"], o.Kind.State(o))
		}
	}
	fields := make(apiserver.Leaves, len(values))
	for path, all := range values {
		slices.Sort(all)
		fields[path] = strings.Join(all, ", ")
	}
	return fields
}

func (c *objectGroups) comparableValue(o *kube.Object, path, value string) string {
	switch {
	case !strings.HasSuffix(path, "bservedGeneration"):
		return incidental.ReplaceAllLiteralString(c.withoutNumbers(c.generated.Replace(value)), "…")
	case value == strconv.FormatInt(o.Generation, 10):
		return "up to date"
	default:
		return "out of date"
	}
}

// identical reports whether the objects are exactly equal. That is the usual case, and much cheaper to check than
// their comparable fields.
func identical(a, b *kube.Object) bool {
	return a.Generation == b.Generation && a.Terminating() == b.Terminating() && a.Body.SameSpec(b.Body) && a.Body.SameStatus(b.Body) &&
		maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations) && slices.Equal(a.Finalizers, b.Finalizers) && slices.Equal(a.Owners, b.Owners)
}
