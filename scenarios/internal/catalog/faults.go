package catalog

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/fault"
	"github.com/loopsim/loopsim/sim/record"
)

// extent selects the events or calls that a fault affects.
type extent struct {
	portable
	plant.Extent
	kind *kube.Kind
	// object and version, unless zero, are those of the only events or calls that can be hit.
	object  string
	version int
	// nth is the first of the matching events or calls that can be hit, from 1.
	nth int
}

func (x *extent) fields(kind decl.Field) []decl.Field {
	return []decl.Field{
		kind,
		decl.Option("count", decl.Count(&x.Count, 0, 1_000_000).OnSet(func() { x.HasCount = true }), "",
			"How many events or calls are affected. It is 1 if neither for nor probability is given."),
		decl.Option("probability", decl.Probability(&x.Probability).OnSet(func() { x.HasProbability = true }), "",
			"The probability that each one is affected. By default, all are."),
		decl.Option("for", plant.Span(&x.Lasts).OnSet(func() { x.HasEnd = true }), "", "How long the fault lasts."),
		decl.Option("object", decl.Text(&x.object), "", "Affects only the object with this name."),
		decl.Option("nth", decl.Count(&x.nth, 1, 1_000_000), "1", "The number of the first match to be affected, counting from 1."),
	}
}

func (x *extent) Idle() bool {
	return x.HasCount && x.Count == 0 || x.HasProbability && x.Probability == 0
}

func (x *extent) arm(s plant.Stage, f fault.Fault) {
	k := s.Server.Kernel
	f.Kind, f.Count, f.Probability, f.Until, f.Random, f.Hits = x.kind, x.Limit(), 1, sim.Never, s.Random, s.Hits
	f.Cause, f.Only, f.Skip = k.Cause(), fault.Subject{Name: x.object, Version: int64(x.version)}, max(x.nth-1, 0)
	if x.HasProbability {
		f.Probability = x.Probability
	}
	if x.HasEnd {
		f.Until = k.Later(x.Lasts)
	}
	s.Subject.Faults.Arm(f, k.Now())
}

// mangleEvents drops, duplicates or reorders events.
type eventFault struct {
	effect fault.Effect
	extent
}

func newEventFault(effect fault.Effect) func() plant.Action {
	return func() plant.Action { return &eventFault{effect: effect} }
}

func (a *eventFault) Type() decl.Type {
	kind := a.kindField(&a.kind, api.Kinds)
	if a.effect != fault.Reorder {
		kind.Type = a.kindType(&a.kind, append(slices.Clip(api.Kinds), api.DiskUsage, api.InstanceHealth))
		kind.Doc += " DiskUsage and InstanceHealth are the events of a collector."
	}
	return decl.Mapping(func() []decl.Field {
		version := decl.Count(&a.version, 1, math.MaxInt32)
		return append(a.fields(kind), decl.Option("version", version, "", "Only the event that carries this resourceVersion."))
	})
}

func (*eventFault) Part() record.Part { return record.AtSensor }

func (a *eventFault) Apply(s plant.Stage) { a.arm(s, fault.Fault{Effect: a.effect}) }

func (a *eventFault) Describe() string {
	switch a.effect {
	case fault.Drop:
		return a.describe("event", "is dropped", "are dropped")
	case fault.Duplicate:
		return a.describe("event", "arrives twice", "arrive twice")
	default:
		return a.describe("event", "swaps with the one after", "swap with the ones after")
	}
}

// calls are the API calls that a fault hits.
type calls struct {
	verbs kube.Verb
	extent
}

func (c *calls) fields() []decl.Field {
	verb := decl.Option("verb", kube.VerbType(&c.verbs), "any", "Which calls. A status write is a patch, except that the operator uses an update. A command to Postgres is an exec, and so is a notification.")
	kind := decl.Option("kind", c.kindType(&c.kind, CallKinds()), "any", "The kind of object. Postgres means calls to instances, Cloud means calls to the cloud, and LeaderLease means leader election calls. The value any excludes these three.")
	return append([]decl.Field{verb}, c.extent.fields(kind)...)
}

func (*calls) Part() record.Part { return record.AtActuator }

func (c *calls) noun() string {
	return plant.Either(c.verbs == kube.AnyVerbs, "call", c.verbs.String()+" call")
}

type failCalls struct {
	calls
	err     kube.Error
	applied bool
}

func (a *failCalls) Type() decl.Type {
	is := func(e kube.Error, also ...string) decl.Choice[kube.Error] {
		return decl.Choice[kube.Error]{Word: string(e), Value: e, Also: also}
	}
	errors := decl.OneOf(&a.err,
		is(kube.ErrInternal, "500", "internal", "ServerError", "InternalServerError"), is(kube.ErrUnavailable, "503", "unavailable"),
		is(kube.ErrTimeout, "504", "ServerTimeout"), is(kube.ErrTooManyRequests, "429", "throttled"), is(kube.ErrForbidden, "403"),
		is(kube.ErrConflict, "409"), is(kube.ErrNotFound, "404"), is(kube.ErrAlreadyExists), is(kube.ErrInvalid, "422"))
	return decl.Mapping(func() []decl.Field {
		return append(a.fields(),
			decl.Option("error", errors, "InternalError", "The error that the controller receives."),
			decl.Option("applied", decl.Bool(&a.applied), "false", "If true, the write succeeds, and only its reply is lost."))
	})
}

func (a *failCalls) Apply(s plant.Stage) {
	a.arm(s, fault.Fault{Effect: fault.Fail, Verbs: a.verbs, Error: a.err, Applied: a.applied})
}

func (a *failCalls) Describe() string {
	if a.applied {
		return a.describe(a.noun(), "succeeds but returns "+string(a.err), "succeed but return "+string(a.err))
	}
	return a.describe(a.noun(), "fails with "+string(a.err), "fail with "+string(a.err))
}

type slowCalls struct {
	calls
	latency sim.Delay
}

func (a *slowCalls) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append(a.fields(), decl.Required("latency", decl.Delay(&a.latency), "The round-trip time of an affected call."))
	})
}

func (a *slowCalls) Apply(s plant.Stage) {
	a.arm(s, fault.Fault{Effect: fault.Slow, Verbs: a.verbs, Latency: a.latency})
}

func (a *slowCalls) Describe() string {
	latency := decl.FormatDelay(a.latency)
	return a.describe(a.noun(), "takes "+latency, "take "+latency)
}

func (x *extent) describe(noun, one, many string) string {
	noun = kindWord(x.kind) + noun
	about := ""
	if x.object != "" {
		about = "for " + x.object + " "
	}
	if x.version != 0 && !x.HasProbability && !x.Idle() {
		return fmt.Sprintf("the %s %s(version %d) %s", noun, about, x.version, one)
	}
	words := x.Words(noun, about+one, about+many)
	if x.nth > 1 {
		words = fmt.Sprintf("after %d more, %s", x.nth-1, words)
	}
	return words
}

// portable is embedded by a [Portable] action.
type portable struct{ kinds, declared []*kube.Kind }

func (p *portable) UseKinds(declared []*kube.Kind) { p.declared = declared }

func (p *portable) Among(kinds []*kube.Kind) { p.kinds = kinds }

// kindType returns the type of an option that names a kind. The choices are a harness's kinds, if set, or else
// usual and the scenario's own kinds.
func (p *portable) kindType(kind **kube.Kind, usual []*kube.Kind) decl.Type {
	if p.kinds != nil {
		usual = p.kinds
	}
	return kube.KindType(kind, kube.WithDeclared(usual, p.declared))
}

func (p *portable) kindField(kind **kube.Kind, usual []*kube.Kind) decl.Field {
	return decl.Option("kind", p.kindType(kind, usual), "any", "The kind of object.")
}

// kindWord is a kind's name and a space, or nothing for every kind.
func kindWord(kind *kube.Kind) string {
	if kind == nil {
		return ""
	}
	return kind.Name + " "
}
