package webhook

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

const longestTimeout = 30 * time.Second

// Options are the webhook's configuration at time zero. A webhook with no Resources is never called.
type Options struct {
	Resources     []kube.Endpoint
	Operations    []kube.Verb
	FailurePolicy api.FailurePolicy
	Timeout       time.Duration
	// InController means that the processes of the controller under test serve the webhook.
	InController bool
}

// The API server presents a patch to a webhook as an update.
const updates = kube.VerbUpdate | kube.VerbPatch

func (o *Options) fields(c *plant.Config) []decl.Field {
	resources := decl.List(&o.Resources, func(e *kube.Endpoint) decl.Type { return kube.EndpointType(e, kube.WithDeclared(api.Kinds, c.Kinds)) })
	operations := decl.List(&o.Operations, func(v *kube.Verb) decl.Type {
		return decl.OneOf(v, decl.Choice[kube.Verb]{Word: "create", Value: kube.VerbCreate}, decl.Choice[kube.Verb]{Word: "update", Value: updates}, decl.Choice[kube.Verb]{Word: "delete", Value: kube.VerbDelete})
	})
	servedBy := decl.OneOf(&o.InController, decl.Choice[bool]{Word: "itself"}, decl.Choice[bool]{Word: "controller", Value: true})
	return []decl.Field{
		decl.Required("resources", resources, "The kinds whose writes it sees, or any. It sees a status only if that is listed, as in PostgresCluster/status."),
		decl.Option("operations", operations, "", "Any of create, update and delete. A patch is an update. By default, create and update."),
		decl.Option("failurePolicy", decl.Word(&o.FailurePolicy, api.FailClosed, api.FailOpen), string(api.FailClosed), "Whether a write fails with InternalError or goes ahead, if the webhook does not answer in time."),
		decl.Option("timeout", decl.Period(&o.Timeout), "10s", "How long the API server waits for an answer: whole seconds, up to 30s."),
		decl.Option("servedBy", servedBy, "itself", "With controller, the lane's controller serves the webhook, which is then down whenever all of its processes are."),
	}
}

func (o *Options) check() *decl.Problem {
	switch {
	case len(o.Resources) == 0:
		return &decl.Problem{Key: "resources", What: "this webhook sees nothing", Hint: "list some kinds, such as [Pod]"}
	case o.Timeout > longestTimeout || o.Timeout%time.Second != 0:
		return &decl.Problem{Key: "timeout", What: "Kubernetes does not allow this timeout", Hint: "write whole seconds, from 1s to 30s"}
	default:
		return nil
	}
}

// matches reports whether the API server calls the webhook for a request. Unlike in a role, any kind does not include
// the statuses.
func (o *Options) matches(p kube.Permission) bool {
	operations := o.Operations
	if operations == nil {
		operations = []kube.Verb{kube.VerbCreate, updates}
	}
	return p.Kind != api.WebhookConfigurations && slices.ContainsFunc(operations, func(v kube.Verb) bool { return v&p.Verb != 0 }) &&
		slices.ContainsFunc(o.Resources, func(e kube.Endpoint) bool { return e.Kind.Covers(p.Kind) && e.Status == p.Status })
}
