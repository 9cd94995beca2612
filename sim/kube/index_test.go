package kube

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAnIndexAnswersAlikeWithAndWithoutItsMaps(t *testing.T) {
	namespaces := rapid.SampledFrom([]string{"a", "b"})
	names := rapid.SampledFrom([]string{"p", "q", "r", "s", "t", "u", "v", "w"})
	selectors := []Selector{
		{}, {Namespace: "a"}, {Owner: 1}, {Owner: 2, Namespace: "a"},
		{Labels: LabelSelector{{Key: "app", Value: "p"}}},
		{Labels: LabelSelector{{Key: "app", Value: "p", Not: true}}, Namespace: "b"},
		{Labels: LabelSelector{{Key: "app"}}, Owner: 1},
	}
	rapid.Check(t, func(t *rapid.T) {
		var x Index
		mapped := Index{byNamespace: map[string]map[string]*Object{}, byOwner: map[UID][]*Object{}}
		for _, uid := range rapid.Permutation([]UID{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24}).Draw(t, "UIDs") {
			o := &Object{Meta: Meta{Key: Key{namespaces.Draw(t, "namespace"), names.Draw(t, "name")}, UID: uid}}
			o.Labels, o.Owners = Labels{"app": names.Draw(t, "label")}, []OwnerRef{{UID: UID(rapid.IntRange(1, 2).Draw(t, "owner"))}}
			if old := mapped.Get(o.Key); old != nil && rapid.Bool().Draw(t, "an update") {
				o.UID = old.UID
			}
			var got, want *Object
			if rapid.IntRange(0, 4).Draw(t, "step") == 4 {
				got, want = x.Remove(o.Key), mapped.Remove(o.Key)
			} else {
				got, want = x.Put(o), mapped.Put(o)
			}
			if got != want || x.Get(o.Key) != mapped.Get(o.Key) || x.Len() != mapped.Len() {
				t.Fatalf("the two differ on %v", o.Key)
			}
			for _, sel := range selectors {
				if !slices.Equal(x.Append(nil, sel), mapped.Append(nil, sel)) {
					t.Fatalf("the two differ on %+v", sel)
				}
			}
		}
	})
}
