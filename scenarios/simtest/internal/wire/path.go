package wire

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// path is a parsed URL path. One with no Resource is a discovery request.
type path struct {
	// root is "api", "apis" or "version".
	root string
	schema.GroupVersionResource
	namespace, name, subresource string
}

// parsePath reports false for a path outside the Kubernetes API.
func parsePath(text string) (p path, ok bool) {
	parts := strings.Split(strings.Trim(text, "/"), "/")
	next := func() (part string) {
		if len(parts) > 0 {
			part, parts = parts[0], parts[1:]
		}
		return part
	}
	p.root = next()
	switch p.root {
	case "apis":
		p.Group = next()
	case "api":
	default:
		return p, p.root == "version" && len(parts) == 0
	}
	p.Version = next()
	// A Namespace's own subresources look like resources within it.
	if len(parts) > 2 && parts[0] == "namespaces" && parts[2] != "status" && parts[2] != "finalize" {
		p.namespace, parts = parts[1], parts[2:]
	}
	p.Resource, p.name, p.subresource = next(), next(), next()
	return p, len(parts) == 0 && (p.Group == "" || p.Version != "")
}
