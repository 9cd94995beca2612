package webhook

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// webhook is the true state of the webhook.
type webhook struct {
	Options
	server *kube.Server
	faults []*fault
	// host returns the controller that serves the webhook, or nil. hostCause is when that last started or stopped.
	host      func() *manager.Group
	hostCause sim.Cause

	refusals, skips int
	// refusedUser is called when a write of the user's fails.
	refusedUser func(what string, event sim.Cause)
}

// fault is how the webhook responds to a call. The zero value answers at once.
type fault struct {
	refusesConnections bool
	// latency is Never if no answer ever comes.
	latency time.Duration
	// sparesUser means that the timeline's own writes get an answer.
	sparesUser bool
	cause      sim.Cause
}

func start(p *plant.Plant) {
	w := &webhook{Options: *plant.OptionsOf[Options](p.Config), server: p.Server, host: func() *manager.Group { return nil }, refusedUser: func(string, sim.Cause) {}}
	p.Add(w)
	p.Server.AddGate(func(a kube.Access) kube.Ruling { return w.call(a.Permission, false) })
	p.Server.SetAdmitter(string(api.WebhookPart), w.admitUser)
}

// disturb puts a fault in force for d.
func (w *webhook) disturb(f fault, d time.Duration) {
	f.cause = w.server.Kernel.Cause()
	w.faults = append(w.faults, &f)
	w.show()
	w.server.Kernel.After(d, func() {
		w.faults = slices.DeleteFunc(w.faults, func(other *fault) bool { return other == &f })
		if w.worstFault() == (fault{}) {
			w.emit("", "is back to normal")
		}
		w.show()
	})
}

// worstFault returns the fault that decides how a controller's call goes now.
func (w *webhook) worstFault() fault { return w.worstFaultFor(false) }

func (w *webhook) worstFaultFor(user bool) (worst fault) {
	if g := w.host(); g != nil {
		if exists, responds := g.Alive(); !responds {
			worst = fault{refusesConnections: !exists, latency: sim.Never, cause: w.hostCause}
		}
	}
	for _, f := range w.faults {
		if !worst.refusesConnections && (!user || !f.sparesUser) && (f.refusesConnections || f.latency > worst.latency) {
			worst = *f
		}
	}
	return worst
}

func (w *webhook) answers(f fault) bool { return !f.refusesConnections && f.latency < w.Timeout }

// call is what the API server does with a request: it calls the webhook if the request matches, and applies the
// failure policy if there is no answer.
func (w *webhook) call(p kube.Permission, user bool) kube.Ruling {
	if !w.matches(p) {
		return kube.Ruling{}
	}
	f := w.worstFaultFor(user)
	ruling, failure := kube.Ruling{Wait: min(f.latency, w.Timeout), By: "the webhook", Cause: f.cause}, "did not answer in "+record.Time(w.Timeout).String()
	if f.refusesConnections {
		ruling.Wait, failure = 0, "is down"
	}
	switch {
	case w.answers(f):
	case w.FailurePolicy == api.FailOpen:
		w.skips++
	default:
		w.refusals++
		ruling.Err = fmt.Errorf("%w: the webhook %s, and its failurePolicy is Fail", kube.ErrInternal, failure)
	}
	return ruling
}

// admitUser judges a write that the timeline makes. Such a write takes no time, and is not retried.
func (w *webhook) admitUser(r kube.Request) error {
	if r.User != record.User || r.Eviction { // a webhook sees an eviction as another resource
		return nil
	}
	object := cmp.Or(r.New, r.Old)
	ruling := w.call(kube.Permission{Verb: r.Verb, Endpoint: kube.Endpoint{Kind: object.Kind, Status: r.Part == kube.Status}}, true)
	if ruling.Err != nil {
		k, what := w.server.Kernel, fmt.Sprintf("the user's %s of %s", r.Verb, cmp.Or(object.Name, object.Kind.Name))
		defer k.SetCause(k.Cause())
		k.SetCause(cmp.Or(ruling.Cause, k.Cause()))
		w.emit(record.Troubled, "does not answer, so "+what+" fails")
		w.refusedUser(what, k.Cause())
	}
	return ruling.Err
}

func (w *webhook) emit(why record.Reason, text string) {
	w.server.Recorder.EmitCause(record.Event{Type: record.Plant, Actor: record.World, Name: entityKind.Name, Reason: why, Text: text, Notable: true})
}

func (w *webhook) read(*client.Context) api.WebhookState {
	return api.WebhookState{FailurePolicy: w.FailurePolicy, Timeout: w.Timeout, Answering: w.answers(w.worstFault())}
}

func (w *webhook) setPolicy(ctx *client.Context, policy api.FailurePolicy) error {
	return ctx.Configure(client.Call{Verb: kube.VerbPatch, Kind: api.WebhookConfigurations, Name: entityKind.Name}, func() {
		if w.FailurePolicy != policy {
			w.FailurePolicy = policy
			w.emit("", "now has the failurePolicy "+string(policy))
			w.show()
		}
	})
}
