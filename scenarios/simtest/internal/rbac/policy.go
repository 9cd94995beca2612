package rbac

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

// User is the manager's name in a refusal.
const User = "system:serviceaccount:system:controller-manager"

// placeholder is the namespace in kubebuilder's manifests, which kustomize replaces.
const placeholder = "system"

// Request is what RBAC knows of a call.
type Request = apiserver.Request

// Policy is what a manager may do. It is safe for concurrent use. A nil Policy allows everything.
type Policy struct{ grants []*grant }

// grant is one resource of one rule.
type grant struct {
	// namespaced marks a Role's rule. It applies in its namespace or, if that is empty, in each single namespace.
	namespaced      bool
	namespace       string
	group, resource string
	names, verbs    []string
	// used has a flag for each verb.
	used []atomic.Bool
}

// Read returns the policy of the Roles and ClusterRoles in some files, or folders of them. It returns nil for no paths.
func Read(paths []string) (*Policy, error) {
	roles, err := apiserver.ReadManifests[rbacv1.Role](paths, "give the file that controller-gen writes, such as config/rbac/role.yaml", "ClusterRole", "Role")
	if len(roles) == 0 {
		return nil, err
	}
	p := new(Policy)
	for _, role := range roles {
		for i, rule := range role.Object.Rules {
			if len(rule.Verbs) == 0 || len(rule.NonResourceURLs) == 0 && (len(rule.APIGroups) == 0 || len(rule.Resources) == 0) {
				return nil, fmt.Errorf(`%s: rule %d needs apiGroups, resources and verbs; the core group is written ""`, role.Place, i+1)
			}
			p.add(role.Object, rule)
		}
	}
	return p, nil
}

func (p *Policy) add(role *rbacv1.Role, rule rbacv1.PolicyRule) {
	for _, group := range rule.APIGroups {
		for _, resource := range rule.Resources {
			g := &grant{namespaced: role.Kind == "Role", group: group, resource: resource, names: rule.ResourceNames, verbs: rule.Verbs, used: make([]atomic.Bool, len(rule.Verbs))}
			if g.namespaced && role.Namespace != placeholder {
				g.namespace = role.Namespace
			}
			p.grants = append(p.grants, g)
		}
	}
}

// Authorize returns nil if a rule allows a request, and otherwise the real server's Forbidden error.
func (p *Policy) Authorize(r Request) error {
	if p == nil || isSelfReview(r) {
		return nil
	}
	resource, allowed := r.Resource, false
	if r.Subresource != "" {
		resource += "/" + r.Subresource
	}
	for _, g := range p.grants {
		if !g.covers(r, resource) {
			continue
		}
		for i, verb := range g.verbs {
			if verb == r.Verb || verb == rbacv1.VerbAll {
				allowed = true
				g.used[i].Store(true)
			}
		}
	}
	if allowed {
		return nil
	}
	return forbidden(r, resource)
}

// isSelfReview reports whether a request is one that a cluster's default roles allow to every user.
func isSelfReview(r Request) bool {
	return r.Verb == "create" && r.Group == "authorization.k8s.io" && r.Resource == "selfsubjectaccessreviews"
}

// covers reports whether a request is for the grant's resource. The given resource includes any subresource.
func (g *grant) covers(r Request, resource string) bool {
	subresource, ofAny := strings.CutPrefix(g.resource, "*/")
	return (g.resource == resource || g.resource == rbacv1.ResourceAll || ofAny && subresource == r.Subresource && subresource != "") &&
		(g.group == r.Group || g.group == rbacv1.APIGroupAll) &&
		(!g.namespaced || r.Namespace != "" && (g.namespace == "" || g.namespace == r.Namespace)) &&
		(len(g.names) == 0 || slices.Contains(g.names, r.Name))
}

func forbidden(r Request, resource string) error {
	scope := "at the cluster scope"
	if r.Namespace != "" {
		scope = fmt.Sprintf("in the namespace %q", r.Namespace)
	}
	why := fmt.Sprintf("User %q cannot %s resource %q in API group %q %s", User, r.Verb, resource, r.Group, scope)
	return apiserver.RefuseWith(apierrors.NewForbidden(schema.GroupResource{Group: r.Group, Resource: r.Resource}, r.Name, errors.New(why)))
}

// Unused returns a line for each resource of a rule with verbs that no request has used, such as
// "deployments.apps: delete, patch".
func (p *Policy) Unused() (lines []string) {
	if p == nil {
		return nil
	}
	for _, g := range p.grants {
		var verbs []string
		for i, verb := range g.verbs {
			if !g.used[i].Load() {
				verbs = append(verbs, verb)
			}
		}
		if line := g.String() + ": " + strings.Join(verbs, ", "); verbs != nil && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// String names the resource as kubectl does.
func (g *grant) String() string {
	resource, subresource, hasSubresource := strings.Cut(g.resource, "/")
	text := schema.GroupResource{Group: g.group, Resource: resource}.String()
	if hasSubresource {
		text += "/" + subresource
	}
	if len(g.names) > 0 {
		text += " named " + strings.Join(g.names, " or ")
	}
	if g.namespace != "" {
		text += " in " + g.namespace
	}
	return text
}
