package roles

import (
	"fmt"
	"math/rand/v2"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Part is present if a controller has a role.
var Part = &plant.Part{
	Name: api.RolesPart, AnyKinds: true, Hint: "give the controller a role, such as role: {resources: any, verbs: any}",
	Deployed: func(d *manager.Config) bool { return d.Rules != nil },
	Start:    start,
	Offer:    func(s *plant.ControllerView) any { return plant.Model[*authorizer](s.Plant) },
	Script: &api.Binding{
		Noun: "a role", Hint: "give the lane one, such as role: {resources: any, verbs: any}",
		Calls: []api.Function{{
			Name: "canI", Params: "verb, resource", Returns: "allowed", Func: (*authorizer).canI,
			Words: map[string][]string{"verb": {"get", "list", "watch", "create", "update", "patch", "delete"}},
			Doc:   `Whether the script's role allows a verb on a resource now, as in ctx.canI("patch", "PostgresCluster/status"). It takes no time. It is an error if the resource is unknown, or the lane has no role.`,
		}},
	},
	Actions: []plant.ActionType{
		{Name: "revoke", New: func() plant.Action { return new(amend) }, Example: "{resources: Pod, verbs: create, for: 5m}",
			Doc: "Removes permissions from the controller's role. A watch that is open goes on until it is renewed, 5m later."},
		{Name: "grant", New: func() plant.Action { return &amend{grants: true} }, Example: "{resources: Pod, verbs: create}",
			Doc: "Adds permissions to the controller's role. This sends no event, so a key that is backing off goes on waiting."},
	},
	Faults: []plant.FaultClass{
		{Name: "revoke", Action: "revoke", Doc: "permissions that are missing for a time",
			Draw: func(random *rand.Rand, _ *plant.Shape) *plant.FaultTarget { return losses[random.IntN(len(losses))] }},
	},
	Metrics: metrics, Observe: observe,
}

// losses are the permissions that a search revokes.
var losses = []*plant.FaultTarget{
	loss("any", "create"), loss("any", "update"), loss("any", "patch"), loss("any", "delete"),
	loss("any", "get"), loss("any", "list"), loss("any", "watch"), loss("any/status", "write"),
}

func loss(resources, verbs string) *plant.FaultTarget {
	return &plant.FaultTarget{Options: [][]string{{"resources", resources}, {"verbs", verbs}}}
}

// authorizer judges the controllers' calls by their roles.
type authorizer struct {
	kinds []*kube.Kind
	// denied is called for each request that is refused, and amended whenever a role has changed.
	denied  func(kube.Access, kube.Ruling)
	amended func()
}

func start(p *plant.Plant) {
	a := &authorizer{kinds: api.Resources(p.Config.Kinds), denied: func(kube.Access, kube.Ruling) {}, amended: func() {}}
	p.Add(a)
	p.Server.AddGate(a.authorize)
}

func (a *authorizer) authorize(access kube.Access) kube.Ruling {
	allowed, cause := access.Role.Allows(access.Permission)
	if allowed {
		return kube.Ruling{}
	}
	ruling := kube.Ruling{Err: fmt.Errorf("%w: the role does not allow %s on %s", kube.ErrForbidden, access.Verb, access.Endpoint), Cause: cause}
	a.denied(access, ruling)
	return ruling
}

func (a *authorizer) canI(ctx *client.Context, verb, resource string) (bool, error) {
	var p kube.Permission
	_, _ = kube.RuleVerbType(&p.Verb).Scalar.Set(verb) // the binding allows only verbs
	_, problem := kube.EndpointType(&p.Endpoint, a.kinds).Scalar.Set(resource)
	if problem != nil || p.Kind == nil {
		return false, fmt.Errorf("%w: %q is not a kind, or a kind's status", kube.ErrInvalid, resource)
	}
	return ctx.May(p), nil
}
