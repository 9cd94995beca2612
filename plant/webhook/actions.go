package webhook

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// onWebhook is embedded by the actions that disturb the webhook.
type onWebhook struct {
	fault
	lasts time.Duration
	spare bool
}

func (a *onWebhook) lastsField() decl.Field {
	return decl.Required("for", plant.Span(&a.lasts), "How long it lasts. Its end sends no event.")
}

func (a *onWebhook) spareField() decl.Field {
	return decl.Option("spareUser", decl.Bool(&a.spare), "false", "Whether the timeline's own writes still go through. explore sets it, so that its faults do not cancel the scenario's edits.")
}

func (*onWebhook) Check(c plant.Config) *decl.Problem {
	return c.LackingNamed(api.WebhookPart, "webhook")
}

func (*onWebhook) Part() record.Part { return record.AtActuator }

func (a *onWebhook) Apply(s plant.Stage) {
	*s.Hits++
	f := a.fault
	f.sparesUser = a.spare
	plant.Model[*webhook](s.Plant).disturb(f, a.lasts)
}

type outage struct{ onWebhook }

func (a *outage) Type() decl.Type {
	mode := decl.OneOf(&a.fault, decl.Choice[fault]{Word: "error", Value: fault{refusesConnections: true}}, decl.Choice[fault]{Word: "timeout", Value: fault{latency: sim.Never}})
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Option("mode", mode, "error", "Whether a call to it fails at once, or waits for its timeout."), a.lastsField(), a.spareField()}
	})
}

func (a *outage) Describe() string {
	return "the webhook " + plant.Either(a.refusesConnections, "is down", "stops answering") + plant.Lasting(a.lasts)
}

type slowdown struct{ onWebhook }

func (a *slowdown) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Required("latency", decl.Period(&a.latency), "How long it takes to answer. If that reaches its timeout, the failure policy applies."), a.lastsField(), a.spareField()}
	})
}

func (a *slowdown) Describe() string {
	return "the webhook takes " + decl.FormatDuration(a.latency) + " to answer" + plant.UnlessEndless(a.lasts)
}

func offerOutage(p plant.Pick) []plant.Offer {
	if !p.IsEntity() || p.Entity.Kind != entityKind.Name {
		return nil
	}
	return p.Offer("for", p.Awhile)
}

func offerSlowdown(p plant.Pick) []plant.Offer {
	if !p.IsEntity() || p.Entity.Kind != entityKind.Name {
		return nil
	}
	return p.Offer("latency", "5s", "for", p.Awhile)
}
