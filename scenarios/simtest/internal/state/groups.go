package state

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/loops"
	"github.com/loopsim/loopsim/sim/kube"
)

// identity identifies an object across runs. A * in the name stands for the part that may differ.
type identity struct{ kind, namespace, name string }

func identityOf(o *kube.Object) identity { return identity{o.Kind.Name, o.Namespace, o.Name} }

func (id identity) String() string {
	return strings.TrimSpace(id.kind + " " + strings.TrimPrefix(id.namespace+"/"+id.name, "/"))
}

func (id identity) compare(other identity) int {
	return cmp.Or(strings.Compare(id.kind, other.kind), strings.Compare(id.namespace, other.namespace), strings.Compare(id.name, other.name))
}

// Name returns an object's kind and key.
func Name(o *kube.Object) string { return identityOf(o).String() }

func hasGeneratedName(o *kube.Object) bool {
	return o.GenerateName != "" && len(o.Name) == min(len(o.GenerateName), kube.MaxNamePrefix)+len("xxxxx") && !strings.Contains(o.Labels[statefulPodLabel], o.Name)
}

const statefulPodLabel = "statefulset.kubernetes.io/pod-name"

// naming says which names may differ between runs, other than those that the API server generates.
type naming struct {
	// nameless are the kinds whose object names the reconciler generates.
	nameless map[string]bool
	// numbered matches the names that may swap roles, and has the text before the number as its group. It may be nil.
	numbered *regexp.Regexp
}

// numberedNames returns the expression for some patterns such as "db-*", or nil for none.
func numberedNames(patterns []string) *regexp.Regexp {
	if len(patterns) == 0 {
		return nil
	}
	prefixes := make([]string, len(patterns))
	for i, pattern := range patterns {
		prefixes[i] = regexp.QuoteMeta(strings.TrimSuffix(pattern, "*"))
	}
	return regexp.MustCompile(`(` + strings.Join(prefixes, "|") + `)\d+\b`)
}

func (n naming) withoutNumbers(text string) string {
	if n.numbered == nil {
		return text
	}
	return n.numbered.ReplaceAllString(text, "$1*")
}

// objectGroups is a state's objects by identity. Of what the built-in controllers create, it has only the claims.
// It has what the cluster provides too, since a reconciler may change that.
type objectGroups struct {
	naming
	server *apiserver.Server
	groups map[identity][]*kube.Object
	// generated replaces each generated name in a text.
	generated *strings.Replacer
}

func (s *State) objectGroups(n naming) *objectGroups {
	c, names := &objectGroups{naming: n, server: s.server, groups: map[identity][]*kube.Object{}}, []string{}
	kinds := s.server.Used()
	if nodes := s.server.BuiltIn(new(corev1.Node)); !slices.Contains(kinds, nodes) { // they are there even if no call has reached them
		kinds = append(slices.Clip(kinds), nodes)
	}
	for _, k := range kinds {
		for _, o := range s.server.Append(nil, &k.Kind, kube.Selector{}) {
			id := identityOf(o)
			if n.nameless[k.Name] || hasGeneratedName(o) {
				id.name = o.GenerateName + "*"
				names = append(names, o.Name, id.name)
			}
			id.name = n.withoutNumbers(id.name)
			if !k.Housekeeping && (!loops.Made(o) || loops.Furnished(o) || isBuiltIn(o, claimKind)) {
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
	slices.SortFunc(all, identity.compare)
	return slices.Compact(all)
}
