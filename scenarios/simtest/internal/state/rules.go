package state

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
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

// String returns the text that [ParseRule] reads.
func (r Rule) String() string { return strings.Trim(r.Kind+"."+r.Path, ".") }

// Rules pick the fields that comparisons ignore.
type Rules []Rule

func (rs Rules) cover(kind, path string) bool {
	return slices.ContainsFunc(rs, func(r Rule) bool {
		rest, within := strings.CutPrefix(path, r.Path)
		return (r.Kind == "" || r.Kind == kind) && within && (r.Path == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

// ruleFor returns the rule to suggest for a path. It covers a whole condition, and a whole list of unnamed items.
func ruleFor(kind, path string) Rule {
	if match := wholeItem.FindStringSubmatch(path); match != nil {
		path = match[1] + match[2]
	}
	return Rule{kind, path}
}

var wholeItem = regexp.MustCompile(`^(?:(.*?)\[\d+]|(.*?conditions\[[^]]*]))`)

// pathDependent are the fields that the cluster itself writes, and whose values depend on how a run reached its
// end.
var pathDependent = Rules{
	{"Lease", ""}, {"Pod", "status"}, {"Pod", "spec.nodeName"}, {"Node", "status.conditions"},
	{"Service", "spec.clusterIP"}, {"Service", "spec.clusterIPs"}, {"Service", "spec.healthCheckNodePort"}, {"Service", "status"},
	{claimKind, "spec.volumeName"}, {claimKind, "status.conditions"}, {claimKind, "metadata.annotations.volume.kubernetes.io/selected-node"},
	{"Deployment", "metadata.annotations.deployment.kubernetes.io/revision"}, {"Deployment", "status.conditions"},
	{"StatefulSet", "status.currentRevision"}, {"StatefulSet", "status.updateRevision"}, {"Job", "status"},
}
