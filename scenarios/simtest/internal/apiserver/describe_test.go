package apiserver

import "testing"

func TestOnlyAStatusListIsComparedInAnyOrder(t *testing.T) {
	for path, differs := range map[string]bool{"status": false, "spec": true} {
		a, b := Leaves{}, Leaves{}
		a.addJSON(path, []byte(`{"nodes": ["a", "b"], "results": [{"nodeName": "a", "ok": true}, {"nodeName": "b"}]}`), "name")
		b.addJSON(path, []byte(`{"nodes": ["b", "a"], "results": [{"nodeName": "b"}, {"nodeName": "a", "ok": true}]}`), "name")
		if got := a.Differences(b); len(got) > 0 != differs {
			t.Errorf("in a %s, the differences are %v", path, got)
		}
	}
}
