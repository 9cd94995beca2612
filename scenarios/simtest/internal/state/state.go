package state

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/loops"
	"github.com/loopsim/loopsim/sim/kube"
)

// State is the objects at the end of a run, except those that the built-in controllers create.
type State struct{ server *apiserver.Server }

// Of returns a server's state. The objects are read only when it is compared.
func Of(s *apiserver.Server) State { return State{s} }

// identity identifies an object across runs. Name ends in * if it was generated.
type identity struct{ kind, namespace, name string }

func (id identity) String() string {
	return strings.TrimSpace(id.kind + " " + strings.TrimPrefix(id.namespace+"/"+id.name, "/"))
}

// Name returns an object's kind and key.
func Name(o *kube.Object) string { return identity{o.Kind.Name, o.Namespace, o.Name}.String() }

// objectGroups is a state's objects by identity.
type objectGroups struct {
	server *apiserver.Server
	groups map[identity][]*kube.Object
	// generated replaces each generated name in a value.
	generated *strings.Replacer
}

func (s State) objectGroups(nameless map[string]bool) *objectGroups {
	c, names := &objectGroups{server: s.server, groups: map[identity][]*kube.Object{}}, []string{}
	for _, k := range s.server.Used() {
		for _, o := range s.server.Append(nil, &k.Kind, kube.Selector{}) {
			id := identity{k.Name, o.Namespace, o.Name}
			if nameless[k.Name] || o.GenerateName != "" && len(o.Name) == len(o.GenerateName)+len("xxxxx") {
				id.name = o.GenerateName + "*"
				names = append(names, o.Name, id.name)
			}
			if !k.Housekeeping && !loops.Made(o) {
				c.groups[id] = append(c.groups[id], o)
			}
		}
	}
	c.generated = strings.NewReplacer(names...)
	return c
}

// identities returns the identities in either of two states, in order.
func identities(a, b *objectGroups) []identity {
	all := slices.AppendSeq(slices.Collect(maps.Keys(a.groups)), maps.Keys(b.groups))
	slices.SortFunc(all, func(x, y identity) int {
		return cmp.Or(strings.Compare(x.kind, y.kind), strings.Compare(x.namespace, y.namespace), strings.Compare(x.name, y.name))
	})
	return slices.Compact(all)
}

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

// Change says how one version of an object differs from the one before, with the values of Secrets masked.
func Change(s *apiserver.Server, before, after *kube.Object) string {
	plain := leaves(after).Differences(leaves(before))
	if len(plain) == 0 {
		return "a list put in another order"
	}
	s.ScanForSecrets(after)
	was := leaves(s.Masked(before))
	differences := leaves(s.Masked(after)).Differences(was)
	if len(differences) == 0 {
		return "a copy of a Secret's value written in another form"
	}
	d := differences[0]
	return fmt.Sprintf("%s changed from %s to %s", d.Path, d.Other, d.Own)
}

// incidental matches a time, a UID, or an address within the cluster.
var incidental = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?|` + apiserver.UIDPrefix + `\d{12}|` + apiserver.AddressPattern)

// comparableFields returns an object's leaves, without what must differ from run to run.
func (c *objectGroups) comparableFields(o *kube.Object, leftOut func(path string) bool) apiserver.Leaves {
	all := leaves(o)
	for path, value := range all {
		switch {
		case leftOut(path), strings.HasSuffix(path, ".nodePort"):
			delete(all, path)
		case strings.HasSuffix(path, "bservedGeneration") && value == strconv.FormatInt(o.Generation, 10):
			all[path] = "the current one"
		case strings.HasSuffix(path, "bservedGeneration"):
			all[path] = "an old one"
		default:
			all[path] = incidental.ReplaceAllLiteralString(c.generated.Replace(value), "…")
		}
	}
	if o.Kind.Node != nil {
		all["state"] = o.Kind.State(o)
	}
	return all
}

// identical reports whether the objects are exactly equal. That is the usual case, and much cheaper to check than
// their comparable fields.
func identical(a, b *kube.Object) bool {
	return a.Generation == b.Generation && a.Terminating() == b.Terminating() && a.Body.SameSpec(b.Body) && a.Body.SameStatus(b.Body) &&
		maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations) && slices.Equal(a.Finalizers, b.Finalizers) && slices.Equal(a.Owners, b.Owners)
}
