package state

import (
	"slices"
	"strings"
	"unicode"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// Rule selects a field and all fields within it. An empty Kind matches any kind, and an empty Path is the whole
// object.
type Rule struct{ Kind, Path string }

// ParseRule reads "Kind", "Kind.path" or "path".
func ParseRule(text string) Rule {
	if text != "" && unicode.IsUpper(rune(text[0])) {
		kind, path, _ := strings.Cut(text, ".")
		return Rule{kind, path}
	}
	return Rule{Path: strings.TrimPrefix(text, ".")}
}

// Rules pick the fields that comparisons ignore.
type Rules []Rule

func (rs Rules) cover(kind, path string) bool {
	return slices.ContainsFunc(rs, func(r Rule) bool {
		rest, within := strings.CutPrefix(path, r.Path)
		return (r.Kind == "" || r.Kind == kind) && within && (r.Path == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

// Hide reports whether a write changed only ignored fields, or a Lease.
func (rs Rules) Hide(e kube.Event) bool {
	kind := e.Object.Kind.Name
	if kind == "Lease" || rs.cover(kind, "") {
		return true
	}
	if e.Type != kube.Modified || !slices.ContainsFunc(rs, func(r Rule) bool { return r.Kind == "" || r.Kind == kind }) {
		return false
	}
	// If no field differs, the write only reordered a list.
	differences := leaves(e.Object).Differences(leaves(e.Old))
	return len(differences) > 0 && !slices.ContainsFunc(differences, func(d apiserver.Difference) bool { return !rs.cover(kind, d.Path) })
}

// pathDependent are the fields that the cluster itself writes, and whose values depend on how a run reached its
// end.
var pathDependent = Rules{
	{"Lease", ""}, {"Pod", "status"}, {"Pod", "spec.nodeName"}, {"Node", "status.conditions"},
	{"Service", "spec.clusterIP"}, {"Service", "spec.clusterIPs"}, {"Service", "spec.healthCheckNodePort"}, {"Service", "status"},
	{"PersistentVolumeClaim", "spec.volumeName"}, {"PersistentVolumeClaim", "status.conditions"},
	{"Deployment", "metadata.annotations.deployment.kubernetes.io/revision"}, {"Deployment", "status.conditions"},
	{"StatefulSet", "status.currentRevision"}, {"StatefulSet", "status.updateRevision"}, {"Job", "status"},
}
