package rbac

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const roles = `
---
kind: ClusterRole
rules:
- {apiGroups: [apps], resources: [deployments, deployments/status], verbs: [get, patch]}
- {nonResourceURLs: [/metrics], verbs: [get]}
---
kind: ServiceAccount
---
kind: Role
metadata: {namespace: system}
rules: [{apiGroups: [""], resources: [secrets], resourceNames: [login], verbs: [get, list]}]
`

func file(t *testing.T, text string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "role.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

// The fidelity suite compares the matching of rules with the real server's.
func TestUnusedNamesTheVerbsThatNoRequestNeeded(t *testing.T) {
	p, err := Read(file(t, roles))
	if err != nil {
		t.Fatal(err)
	}
	for r, allowed := range map[Request]bool{
		{Verb: "get", Group: "apps", Resource: "deployments", Namespace: "a", Name: "web"}: true,
		{Verb: "get", Resource: "secrets", Namespace: "a", Name: "login"}:                  true,
		{Verb: "list", Resource: "secrets", Name: "login"}:                                 false,
		{Verb: "patch", Resource: "deployments", Namespace: "a", Name: "web"}:              false,
	} {
		if err := p.Authorize(r); (err == nil) != allowed || apierrors.IsForbidden(err) == allowed {
			t.Errorf("%+v: got %v, want allowed to be %v", r, err, allowed)
		}
	}
	want := []string{"deployments.apps: patch", "deployments.apps/status: get, patch", "secrets named login: list"}
	if diff := cmp.Diff(want, p.Unused()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestABadFileIsRefusedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"kind: ServiceAccount":                  "role.yaml contains no ClusterRole or Role",
		"kind: A\n---\nkind: Role\nrules: 3":    "role.yaml, document 2",
		"{kind: Role, rules: [{verbs: [get]}]}": "document 1: rule 1 needs apiGroups",
	} {
		if _, err := Read(file(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", text, err, want)
		}
	}
}
