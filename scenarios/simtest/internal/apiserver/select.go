package apiserver

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/loopsim/loopsim/sim/kube"
)

// Selection picks objects of a kind. Any of its parts may be empty.
type Selection struct {
	Namespace string
	Labels    labels.Selector
	// Fields are those that the server knows of.
	Fields fields.Selector
}

// Matches reports whether an object is picked.
func (s *Selection) Matches(o *kube.Object) bool {
	return (s.Namespace == "" || o.Namespace == "" || s.Namespace == o.Namespace) &&
		(s.Labels == nil || s.Labels.Matches(labels.Set(o.Labels))) &&
		(s.Fields == nil || s.Fields.Empty() || s.Fields.Matches(selectable(o)))
}

// From returns the objects of an index that are picked, in order of name.
func (s *Selection) From(index *kube.Index) []*kube.Object {
	var indexed kube.Selector
	if s.Labels != nil {
		requirements, _ := s.Labels.Requirements()
		for _, r := range requirements {
			if values := r.ValuesUnsorted(); (r.Operator() == selection.Equals || r.Operator() == selection.DoubleEquals) && values[0] != "" {
				indexed.Labels = append(indexed.Labels, kube.Requirement{Key: r.Key(), Value: values[0]})
			}
		}
	}
	return s.Among(index.Append(nil, indexed))
}

// Among is like From, for a list, which it reorders.
func (s *Selection) Among(objects []*kube.Object) []*kube.Object {
	objects = slices.DeleteFunc(objects, func(o *kube.Object) bool { return !s.Matches(o) })
	slices.SortFunc(objects, func(a, b *kube.Object) int {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name))
	})
	return objects
}
