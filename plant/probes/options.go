package probes

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

const maxThreshold = 1_000_000

// Options are the health checks at time zero.
type Options struct {
	Probes api.Probes
	// AgentIsClient means that a controller's health check competes with the clients for a connection.
	AgentIsClient bool
}

func (o *Options) fields() []decl.Field {
	agent := decl.OneOf(&o.AgentIsClient, decl.Choice[bool]{Word: "superuser"}, decl.Choice[bool]{Word: "client", Value: true})
	return []decl.Field{
		o.probeField(api.Startup, "Runs until it first passes, and holds the other probes back until then. If it fails, the kubelet restarts the container."),
		o.probeField(api.Liveness, "If it fails, the kubelet restarts the container, with the same backoff as after a crash."),
		o.probeField(api.Readiness, "Decides whether the Pod is ready, and so whether a Service routes to it. Without it, a Pod is ready as soon as Postgres is up."),
		decl.Option("agent", agent, "superuser", "How the agent connects to Postgres to answer a controller's health check. As a client it cannot use the reserved connections, so the check fails while clients hold all the others."),
	}
}

func (o *Options) probeField(which api.ProbeType, doc string) decl.Field {
	p := &o.Probes[which]
	t := decl.Mapping(func() []decl.Field { return probeFields(p) }).Short("check").Checked(func() *decl.Problem { return validate(which, *p) })
	return decl.Option(which.String(), t, "", doc)
}

var checks = []api.Check{api.TCPCheck, api.ReadyCheck, api.QueryCheck, api.NoCheck}

func probeFields(p *api.Probe) []decl.Field {
	return []decl.Field{
		decl.Option("check", decl.Word(&p.Check, checks...), string(api.ReadyCheck),
			"What is tested: that Postgres listens, as it does during crash recovery; that it accepts connections; or that a query runs, which needs a free connection."),
		decl.Option("initialDelay", decl.Duration(&p.InitialDelay), "0s", "How long after the container starts the probe may first run, in whole seconds."),
		decl.Option("period", decl.Period(&p.Period), "10s", "The time between probes, in whole seconds."),
		decl.Option("failureThreshold", decl.Count(&p.FailureThreshold, 1, maxThreshold), "3", "How many failures in a row make the probe fail."),
		decl.Option("successThreshold", decl.Count(&p.SuccessThreshold, 1, maxThreshold), "1", "How many successes in a row make it pass again. Only a readiness probe may need more than 1."),
	}
}

// validate refuses a probe that the API server would refuse in a Pod.
func validate(which api.ProbeType, p api.Probe) *decl.Problem {
	const whole = "Kubernetes counts a probe's times in whole seconds"
	switch {
	case p.Period < time.Second || p.Period%time.Second != 0:
		return &decl.Problem{Key: "period", What: whole, Hint: "write a period such as 1s or 10s"}
	case p.InitialDelay%time.Second != 0:
		return &decl.Problem{Key: "initialDelay", What: whole, Hint: "write a delay such as 0s or 30s"}
	case p.FailureThreshold < 1 || p.SuccessThreshold < 1:
		return &decl.Problem{What: "a threshold cannot be 0", Hint: "write 1 or more"}
	case p.SuccessThreshold > 1 && which != api.Readiness:
		return &decl.Problem{Key: "successThreshold", What: fmt.Sprintf("the successThreshold of a %s probe must be 1", which), Hint: "remove it"}
	default:
		return nil
	}
}

func check(c *plant.Config) *decl.Problem {
	if !plant.OptionsOf[Options](c).AgentIsClient {
		return nil
	}
	problem := c.LackingNamed(api.DatabasePart, "agent")
	if problem != nil {
		problem.Key = "probes.agent"
	}
	return problem
}
