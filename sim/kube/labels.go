package kube

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
)

// Labels are an object's labels or its annotations. They are shared between
// copies: make new ones with With, and never change them in place.
type Labels map[string]string

// With returns the labels with one set or, if its value is empty, removed.
func (l Labels) With(key, value string) Labels {
	changed := make(Labels, len(l)+1)
	maps.Copy(changed, l)
	changed[key] = value
	if value == "" {
		delete(changed, key)
	}
	return changed
}

// merged returns the labels with the changes that lead from before to after.
func (l Labels) merged(before, after Labels) Labels {
	if before.equal(after) {
		return l
	}
	for _, key := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if before[key] != after[key] {
			l = l.With(key, after[key])
		}
	}
	return l
}

// equal compares labels. It skips the comparison if both are the same map, as they usually are.
func (l Labels) equal(other Labels) bool {
	return reflect.ValueOf(l).Pointer() == reflect.ValueOf(other).Pointer() || maps.Equal(l, other)
}

// Requirement is one term of a label selector. The key must have the value or, if Value is empty, must exist. Not
// negates the term.
type Requirement struct {
	Key, Value string
	Not        bool
}

// LabelSelector picks the objects that meet all its terms.
type LabelSelector []Requirement

// Matches reports whether labels meet the selector.
func (s LabelSelector) Matches(l Labels) bool {
	for _, r := range s {
		if value, has := l[r.Key]; (has && (r.Value == "" || r.Value == value)) == r.Not {
			return false
		}
	}
	return true
}

var requirement = regexp.MustCompile(`^\s*(?:(!?)\s*([\w./-]+)|([\w./-]+)\s*(!=|==?)\s*([\w.-]+))\s*$`)

// Type declares a selector, written as for kubectl -l.
func (s *LabelSelector) Type() decl.Type {
	return decl.Type{Name: "label selector", Scalar: &decl.Scalar{Syntax: decl.AnyText, Set: func(text string) (string, *decl.Problem) {
		*s = nil
		for term := range strings.SplitSeq(text, ",") {
			m := requirement.FindStringSubmatch(term)
			if m == nil {
				return "", &decl.Problem{What: fmt.Sprintf("%q is not a valid selector term", strings.TrimSpace(term)), Hint: "write key=value, key!=value, key or !key, separated by commas"}
			}
			*s = append(*s, Requirement{Key: m[2] + m[3], Value: m[5], Not: m[1] == "!" || m[4] == "!="})
		}
		return text, nil
	}}}
}
