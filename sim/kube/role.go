package kube

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// Endpoint is what RBAC calls a resource: a kind, or its status subresource.
type Endpoint struct {
	// Kind is nil for every kind.
	Kind   *Kind
	Status bool
}

const statusSuffix = "/status"

func (e Endpoint) String() string {
	name := "any kind"
	if e.Kind != nil {
		name = e.Kind.Name
	}
	if e.Status {
		return name + statusSuffix
	}
	return name
}

// EndpointType declares an option that names one of these kinds or "any", with or without "/status".
func EndpointType(p *Endpoint, kinds []*Kind) decl.Type {
	set := func(text string) (string, *decl.Problem) {
		name, subresource, hasSubresource := strings.Cut(text, "/")
		if hasSubresource && !decl.Same("/"+subresource, statusSuffix) {
			return "", &decl.Problem{What: "the only subresource is status", Hint: "write " + name + " or " + name + statusSuffix}
		}
		usual, problem := KindType(&p.Kind, kinds).Scalar.Set(name)
		p.Status = hasSubresource
		if hasSubresource {
			usual += statusSuffix
		}
		return usual, problem
	}
	return decl.Type{Name: "kind, or kind/status", Scalar: &decl.Scalar{Syntax: decl.AnyText, Set: set}}
}

// Permission is one verb on one resource.
type Permission struct {
	Verb Verb
	Endpoint
}

func (p Permission) String() string { return p.Verb.String() + " " + p.Endpoint.String() }

// Rule is each of some verbs on each of some resources.
type Rule struct {
	Resources []Endpoint
	Verbs     []Verb
}

const (
	readVerbs  = Reads | VerbWatch
	writeVerbs = Writes &^ VerbExec
)

var ruleVerbs = []decl.Choice[Verb]{
	{Word: "get", Value: VerbGet}, {Word: "list", Value: VerbList}, {Word: "watch", Value: VerbWatch},
	{Word: "create", Value: VerbCreate}, {Word: "update", Value: VerbUpdate}, {Word: "patch", Value: VerbPatch}, {Word: "delete", Value: VerbDelete},
	{Word: "read", Value: readVerbs}, {Word: "write", Value: writeVerbs}, {Word: "any", Value: readVerbs | writeVerbs, Also: []string{"*", "all"}},
}

// RuleVerbType declares an option that names a verb of a role, or a set of them.
func RuleVerbType(p *Verb) decl.Type { return decl.OneOf(p, ruleVerbs...) }

// Fields declares the keys of a rule, for a world with these kinds.
func (r *Rule) Fields(kinds []*Kind) []decl.Field {
	resources := decl.List(&r.Resources, func(e *Endpoint) decl.Type { return EndpointType(e, kinds) })
	return []decl.Field{
		decl.Required("resources", resources, "Kinds, such as Pod or pods, or any. A kind's status is a resource of its own, such as PostgresCluster/status, which any includes."),
		decl.Required("verbs", decl.List(&r.Verbs, RuleVerbType), "Any of get, list, watch, create, update, patch and delete. The first three are read, the others are write, and any is all of them."),
	}
}

// Check refuses a rule that could match nothing.
func (r *Rule) Check() *decl.Problem {
	switch {
	case len(r.Resources) == 0:
		return &decl.Problem{Key: "resources", What: "this rule has no resources", Hint: "list some, such as [Pod], or remove the rule"}
	case len(r.Verbs) == 0:
		return &decl.Problem{Key: "verbs", What: "this rule has no verbs", Hint: "list some, such as [get, list, watch], or remove the rule"}
	default:
		return nil
	}
}

// Covers reports whether a permission is one of the rule's.
func (r *Rule) Covers(p Permission) bool {
	return slices.ContainsFunc(r.Verbs, func(v Verb) bool { return v&p.Verb != 0 }) &&
		slices.ContainsFunc(r.Resources, func(e Endpoint) bool {
			return e == p.Endpoint || e.Kind == nil && (!e.Status || p.Status)
		})
}

// String lists the rule's verbs and resources: "get and list on Pod".
func (r *Rule) String() string {
	verbs := decl.Names(r.Verbs, func(v Verb) string {
		word := ruleVerbs[slices.IndexFunc(ruleVerbs, func(c decl.Choice[Verb]) bool { return c.Value == v })].Word
		if v == readVerbs|writeVerbs {
			return "every verb"
		}
		return word
	})
	return decl.And(verbs) + " on " + decl.And(decl.Names(r.Resources, Endpoint.String))
}

// Role is what one controller may ask of the API server.
type Role struct {
	// Rules is nil for a controller that starts with every permission.
	Rules []Rule
	// amendments are the changes that are in force, oldest first. The newest that covers a permission decides.
	amendments []*Amendment
}

// Amendment adds the permissions of a rule to a role, or removes them.
type Amendment struct {
	*Rule
	Grants bool
	Cause  sim.Cause
}

// Amend changes the role, until the change is passed to Restore.
func (r *Role) Amend(a *Amendment) { r.amendments = append(r.amendments, a) }

// Restore undoes an amendment.
func (r *Role) Restore(a *Amendment) {
	r.amendments = slices.DeleteFunc(r.amendments, func(other *Amendment) bool { return other == a })
}

// Allows reports whether the role has a permission, and returns the event that decided that, if one did. A nil role
// has every permission. So has any role for leader election, whose permissions are usually in a role of their own.
func (r *Role) Allows(p Permission) (bool, sim.Cause) {
	if r == nil || p.Kind.Housekeeping {
		return true, 0
	}
	for _, a := range slices.Backward(r.amendments) {
		if a.Covers(p) {
			return a.Grants, a.Cause
		}
	}
	return r.Rules == nil || slices.ContainsFunc(r.Rules, func(rule Rule) bool { return rule.Covers(p) }), 0
}
