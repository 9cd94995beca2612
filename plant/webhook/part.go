// Package webhook is an admission webhook that allows every write, when it answers. What is modelled is its absence:
// it can be down or slow, and its failure policy then decides what becomes of the writes that it should see.
//
// This package is not a stable API.
package webhook

import (
	"math/rand/v2"
	"reflect"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// Part is an admission webhook.
var Part = &plant.Part{
	Name: api.WebhookPart, Keys: []string{"webhook"}, AnyKinds: true, Hint: "add one, such as webhook: {resources: Pod}",
	Options: plant.Options{Top: func(c *plant.Config) []decl.Field {
		o := plant.OptionsOf[Options](c)
		t := decl.Mapping(func() []decl.Field { return o.fields(c) }).Checked(o.check)
		return []decl.Field{decl.Section("webhook", t, "An admission webhook, which the API server calls for some writes of the controllers and the user.")}
	}},
	Start: start, Calls: api.WebhookConfigurations,
	Offer: func(s *plant.ControllerView) any { return plant.Model[*webhook](s.Plant) },
	Script: &api.Binding{
		Noun: "a webhook", Hint: "give the scenario one, as in webhook: {resources: Pod}",
		Sensors: []api.Function{{Name: "webhook", Returns: "webhook", Func: (*webhook).read, Doc: "The admission webhook's settings, and whether it answers now."}},
		Calls: []api.Function{{
			Name: "setFailurePolicy", Params: "policy", Words: map[string][]string{"policy": {string(api.FailClosed), string(api.FailOpen)}}, Slow: true, Func: (*webhook).setPolicy,
			Doc: `Sets the webhook's failure policy to "Fail" or "Ignore". It is a patch of the ValidatingWebhookConfiguration, which never passes through the webhook.`,
		}},
		Values: []api.Value{{Name: "webhook", Type: reflect.TypeFor[api.WebhookState](), Doc: "What ctx.sensors.webhook returns."}},
	},
	Actions: []plant.ActionType{
		{Name: "webhookOutage", New: plant.NewAction[outage], Example: "{for: 5m}", Offers: offerOutage,
			Doc: "The admission webhook is down."},
		{Name: "slowWebhook", New: plant.NewAction[slowdown], Example: "{latency: 5s, for: 5m}", Offers: offerSlowdown,
			Doc: "The admission webhook takes longer to answer."},
	},
	Faults: []plant.FaultClass{
		{Name: "webhook-outage", Action: "webhookOutage", Doc: "webhook outages", Draw: drawOne("mode", "error", "timeout")},
		{Name: "slow-webhook", Action: "slowWebhook", Doc: "slow webhooks", Draw: drawOne("latency", "1s", "3s", "9s")},
	},
	Metrics: metrics, Observe: observe,
}

// drawOne returns a function that picks one of an option's values, which are listed simplest first.
func drawOne(option string, values ...string) func(*rand.Rand, *plant.Shape) *plant.FaultTarget {
	var targets []*plant.FaultTarget
	for _, value := range values {
		targets = append(targets, &plant.FaultTarget{Options: [][]string{{option, value}, {"spareUser", "true"}}, Simpler: targets})
	}
	return func(random *rand.Rand, _ *plant.Shape) *plant.FaultTarget { return targets[random.IntN(len(targets))] }
}
