package star

import (
	"slices"
	"time"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/controllers/gitops"
	"github.com/loopsim/loopsim/controllers/hpa"
	"github.com/loopsim/loopsim/controllers/workload"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// declaration is the function by which a script describes itself.
const declaration = "controller"

type reads string

const (
	fromCache     reads = "cache"
	fromServer    reads = "live"
	fromOwnWrites reads = "read-your-writes"
)

// tuning is the settings that a lane may override.
type tuning struct {
	manager.Options
	reads        reads
	resync, poll time.Duration
	// ownKinds are the kinds that the scenario declares.
	ownKinds []*kube.Kind
}

func (o *tuning) fields() []decl.Field {
	return append([]decl.Field{
		decl.Option("reads", decl.Word(&o.reads, fromCache, fromServer, fromOwnWrites), "cache",
			"Where get and list read by default: the informer cache, the API server, or the cache once it contains the script's own last write."),
		decl.Option("resync", decl.DurationOrOff(&o.resync), "off", "A timer that queues every key, bypassing backoff and predicates. It runs from the controller's start."),
		decl.Option("poll", decl.DurationOrOff(&o.poll), "off", "Events do not trigger reconcile. Instead it is called this often for each object that a live list finds, and a failed reconcile waits for the next round."),
	}, o.Fields(kube.WithDeclared(api.Kinds, o.ownKinds)...)...)
}

type handler struct {
	kind     *kube.Kind
	function *starlark.Function
}

// settings are the arguments of a script's call to controller().
type settings struct {
	tuning
	declared bool
	// undeclaredKind is the name of an unknown kind that controller() was given, if a scenario could declare it.
	undeclaredKind string

	primary               *kube.Kind
	owns, watches, caches []*kube.Kind
	ownsGiven             bool
	handlers              []handler
	onRestart             manager.Predicate
	onShutdown            *starlark.Function
	threshold             float64

	makesPods, podsGiven      bool
	database, fencing, linear bool
	parts                     []api.Part
	cloud                     []string
	finalizers                []string
	// These built-in designs hold the options for autoscales, rollsOut and syncs. Each is nil unless the script gives
	// that setting.
	scaler *hpa.Design
	roller *workload.Design
	syncer *gitops.Design
}

const (
	handlersKey, shutdownKey             = "handlers", "onShutdown"
	inBalancer, inStack, inNotifications = "balancer", "stack", "notifications"
)

func (s *settings) kindType(p **kube.Kind, more ...*kube.Kind) decl.Type {
	var choices []decl.Choice[*kube.Kind]
	for _, k := range slices.Concat(kube.WithDeclared(api.Kinds, s.ownKinds), more) {
		choices = append(choices, decl.Choice[*kube.Kind]{Word: k.Name, Value: k, Also: k.Aliases})
	}
	t := decl.OneOf(p, choices...)
	t.Name = "kind"
	set := t.Scalar.Set
	t.Scalar.Set = func(text string) (string, *decl.Problem) {
		usual, problem := set(text)
		if problem != nil && couldBeDeclared(text, t.Scalar.Words) {
			s.undeclaredKind = text
			problem.Hint += "; or declare it under kinds in the scenario that runs the script"
		}
		return usual, problem
	}
	return t
}

func (s *settings) kindList(list *[]*kube.Kind, more ...*kube.Kind) decl.Type {
	return decl.List(list, func(p **kube.Kind) decl.Type { return s.kindType(p, more...) })
}

// optionsOf declares some options of a built-in design. The design is created when the options are read.
func optionsOf[D any, P interface {
	*D
	Fields() []decl.Field
}](design *P, names ...string) decl.Type {
	return decl.Mapping(func() []decl.Field {
		*design = new(D)
		return slices.DeleteFunc((*design).Fields(), func(f decl.Field) bool { return !slices.Contains(names, f.Name) })
	})
}

func (s *settings) fields(parts []api.Binding) []decl.Field {
	needs := neededNames(parts)
	needList := decl.List(&s.parts, func(p *api.Part) decl.Type { return decl.Word(p, needs...) })
	onRestart := decl.OneOf(&s.onRestart, decl.Choice[manager.Predicate]{Word: "ignore", Value: manager.NotListed}, decl.Choice[manager.Predicate]{Word: "replay"})
	cloud := decl.List(&s.cloud, func(p *string) decl.Type { return decl.Word(p, inBalancer, inStack, inNotifications) })
	return slices.Concat([]decl.Field{
		decl.Option("reconciles", s.kindType(&s.primary), api.Clusters.Name, "The kind whose keys are passed to reconcile: each object at startup, and whenever it changes."),
		decl.Option("owns", s.kindList(&s.owns), "", `The kinds whose changes queue their owner. By default ["Pod"], or none if it reconciles one of the scenario's own kinds.`),
		decl.Option("watches", s.kindList(&s.watches, api.DiskUsage, api.InstanceHealth, readySamples), "",
			"The kinds whose changes queue the cluster that their label names or, without a label, all clusters in their namespace. Sensors can be listed too: DiskUsage when a disk crosses diskThreshold, InstanceHealth when an instance's health changes, and ready on each sample."),
		decl.Option("caches", s.kindList(&s.caches, api.DiskUsage), "", "The kinds that are cached, but do not trigger a reconcile."),
		decl.Option(handlersKey, decl.Type{Name: "functions by kind"}, "",
			`Edge-triggered handlers, as in {"Pod": on_pod}, for a kind, DiskUsage or InstanceHealth. Each is called with (ctx, event), once and in order, and is not retried if it fails. With handlers, reconcile is optional.`),
		decl.Option("onRestart", onRestart, "ignore", "What handlers receive from the initial list after a restart: nothing, or an add event for each object."),
		decl.Option(shutdownKey, decl.Type{Name: "function"}, "",
			"Called with (ctx, deadline) when restartController tells the process to stop, but not in a crash. The reconciles have been cancelled, and the process is killed at the deadline, a time like ctx.now()."),
		decl.Option("diskThreshold", decl.Percentage(&s.threshold, 1, 100), "80%", "The disk usage at which a DiskUsage event is sent."),
	}, s.tuning.fields(), []decl.Field{
		decl.Option("makesPods", decl.Bool(&s.makesPods).OnSet(func() { s.podsGiven = true }), "",
			"Whether the script manages the Pods. By default it does, unless it autoscales or reconciles one of the scenario's own kinds. If no controller manages them, one is added alongside."),
		decl.Option("database", decl.Bool(&s.database), "false", "Whether the script needs a database. The database starts as the operator would have left it, with the primary named in the status."),
		decl.Option("fencing", decl.Bool(&s.fencing), "true", "Whether that database starts with a Lease, which its primary must hold to accept writes."),
		decl.Option("autoscales", optionsOf(&s.scaler, "target", "tolerance", "minReplicas", "maxReplicas"), "", "Declares that the script sets spec.replicas from the CPU, and gives the target by which it is judged."),
		decl.Option("cloud", cloud, "", "What the script keeps in the cloud for each cluster: any of balancer, stack and notifications. A resource counts as a leak unless a step in status.cloud has its id."),
		decl.Option("finalizers", decl.List(&s.finalizers, decl.Text), "", "The finalizers that the script puts on a cluster. With cloud, a cluster starts with them, and must not be left terminating."),
		decl.Option("rollsOut", optionsOf(&s.roller, "maxSurge", "maxUnavailable", "progressDeadline"), "", "Declares that the script creates its Pods through ReplicaSets, and gives the bounds that it guarantees."),
		decl.Option("syncs", optionsOf(&s.syncer, "ignoreDifferences"), "", "Declares that the script applies the manifest in Git."),
		decl.Option("linear", decl.Bool(&s.linear), "false", "Whether it can drive a plant that is a transfer function. It needs poll."),
		decl.Option("needs", needList, "", "Additional parts of the plant, from "+decl.And(decl.Names(needs, partName))+"."),
	})
}

// neededNames returns the parts that a script can ask for.
func neededNames(parts []api.Binding) (names []api.Part) {
	for _, b := range parts {
		if b.InNeeds {
			names = append(names, b.Part)
		}
	}
	return decl.SortByName(names, needsOrder, partName)
}

func partName(p api.Part) string { return string(p) }

// owned returns the kinds whose changes queue their owner.
func (s *settings) owned() []*kube.Kind {
	if s.ownsGiven || s.primary.Declared || slices.Contains(s.watches, api.Pods.Kind) || slices.Contains(s.caches, api.Pods.Kind) {
		return s.owns
	}
	return []*kube.Kind{api.Pods.Kind}
}

// isAboutOwnKinds reports whether the script reconciles one of the scenario's own kinds or, if it has
// only handlers, whether it handles one.
func (p *Program) isAboutOwnKinds() bool {
	s := &p.settings
	return s.primary.Declared || p.reconcile == nil && slices.ContainsFunc(s.handlers, func(h handler) bool { return h.kind.Declared })
}

// neededParts returns the optional parts of the plant that the script needs.
func (s *settings) neededParts() []api.Part {
	parts := slices.Clone(s.parts)
	if s.cloud != nil {
		parts = append(parts, api.CloudPart)
	}
	if s.finalizers != nil {
		parts = append(parts, api.FinalizersPart)
	}
	if s.syncer != nil {
		parts = append(parts, api.GitPart)
	}
	return parts
}

// declare is controller().
func (p *Program) declare(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	t, s := taskOf(thread), &p.settings
	if p.isInvariant {
		return nil, newMistake("keep invariants and controllers in separate files", "an invariant's script cannot call %s()", declaration)
	}
	if t.process != nil || s.declared {
		return nil, newMistake("call it once, at the top level", "%s() cannot be called here", declaration)
	}
	s.declared = true
	if len(args) > 0 {
		return nil, newMistake(`name each, as in controller(resync = "30s")`, "%s() takes only named arguments", declaration)
	}
	var plain []starlark.Tuple
	for _, pair := range kwargs {
		if err := t.meter.visit(pair[1]); err != nil {
			return nil, err
		}
		var err error
		switch name, _ := starlark.AsString(pair[0]); {
		case decl.Same(name, handlersKey):
			err = s.setHandlers(pair[1])
		case decl.Same(name, shutdownKey):
			err = s.setShutdownHandler(pair[1])
		default:
			plain, s.ownsGiven = append(plain, pair), s.ownsGiven || decl.Same(name, "owns")
		}
		if err != nil {
			return nil, err
		}
	}
	if err := storeAll(plain, s.fields(p.vocabulary.parts)); err != nil {
		return nil, err
	}
	return starlark.None, s.check()
}

func (s *settings) setHandlers(v starlark.Value) error {
	const hint = `write handlers = {"Pod": on_pod}, after def on_pod(ctx, event):`
	byKind, ok := v.(*starlark.Dict)
	if !ok {
		return newMistake(hint, "handlers is a dict, and this is %s", aOrAn(v))
	}
	for name, value := range byKind.Entries() {
		var h handler
		if err := store(handlersKey, name, s.kindType(&h.kind, api.DiskUsage, api.InstanceHealth)); err != nil {
			return err
		}
		h.function, _ = value.(*starlark.Function)
		if h.kind == nil || h.function == nil || !takes(h.function, 2) {
			return newMistake(hint, "the handler of %s is not a function of two arguments", name)
		}
		s.handlers = append(s.handlers, h)
	}
	return nil
}

func (s *settings) setShutdownHandler(v starlark.Value) error {
	s.onShutdown, _ = v.(*starlark.Function)
	if v != starlark.None && (s.onShutdown == nil || !takes(s.onShutdown, 2)) {
		return newMistake("write onShutdown = shut_down, after def shut_down(ctx, deadline):", "%s is not a function of two arguments", shutdownKey)
	}
	return nil
}

func (s *settings) check() error {
	sensed := slices.Concat(s.watches, s.caches)
	for _, h := range s.handlers {
		sensed = append(sensed, h.kind)
	}
	// These sensors belong to a database, so a script that uses one needs a database.
	s.database = s.database || slices.Contains(sensed, api.DiskUsage) || slices.Contains(sensed, api.InstanceHealth)
	if s.linear && (s.poll == 0 || s.database || len(sensed)+len(s.owns) > 0 || len(s.neededParts()) > 0) {
		return newMistake(`write controller(linear = True, poll = "1s")`, "on a linear plant a script runs on a timer, and has no objects to watch")
	}
	if s.scaler != nil {
		if problem := s.scaler.Role().Invalid; problem != nil {
			return newMistake(problem.Hint, "autoscales: %s", problem.What)
		}
	}
	if s.roller != nil {
		if problem := s.roller.Role().Invalid; problem != nil {
			return newMistake(problem.Hint, "rollsOut: %s", problem.What)
		}
	}
	return nil
}

// storeAll stores named values through their declarations, and the defaults of the rest.
func storeAll(pairs []starlark.Tuple, fields []decl.Field) error {
	names := decl.FieldNames(fields)
	decl.SetDefaults(fields)
	for _, pair := range pairs {
		name := text(pair[0])
		i := decl.Index(names, name)
		if i < 0 {
			return newMistake(decl.Suggest(name, names), "unknown setting %q", name)
		}
		if err := store(names[i], pair[1], fields[i].Type); err != nil {
			return err
		}
	}
	return nil
}

// store reads a value as if it were in a scenario file, except that a number of seconds needs no unit.
func store(name string, v starlark.Value, t decl.Type) error {
	dict, isDict := v.(*starlark.Dict)
	items, isList := v.(starlark.Iterable)
	switch {
	case v == starlark.None, v == starlark.False && t.Scalar == nil && t.Shorthand == "":
		return nil
	case t.Fields != nil && (isDict || v == starlark.True):
		var pairs []starlark.Tuple
		if isDict {
			pairs = dict.Items()
		}
		if err := storeAll(pairs, t.Fields()); err != nil || t.Check == nil {
			return err
		}
		if problem := t.Check(); problem != nil {
			return newMistake(problem.Hint, "%s: %s", name, problem.What)
		}
		return nil
	case t.Shorthand != "":
		return storeAll([]starlark.Tuple{{starlark.String(t.Shorthand), v}}, t.Fields())
	case t.Item != nil && isList:
		for item := range starlark.Elements(items) {
			if item == starlark.None {
				return newMistake("remove it", "%s has None in it", name)
			}
			if err := store(name, item, t.Item()); err != nil {
				return err
			}
		}
		return nil
	case t.Item != nil:
		return store(name, v, t.Item())
	case t.Scalar == nil:
		return newMistake("give a dict; `loopsim explain controller."+name+"` has its keys", "%s cannot be %s", name, aOrAn(v))
	}
	word := text(v)
	if _, isNumber := starlark.AsFloat(v); isNumber && t.Scalar.Syntax == decl.TimeSpan {
		word += "s"
	}
	if _, problem := t.Scalar.Set(word); problem != nil {
		return newMistake(problem.Hint, "%s: %s", name, problem.What)
	}
	return nil
}
