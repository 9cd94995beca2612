package external

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// onceMode is the option that selects how a call is kept from taking effect twice.
type onceMode string

const (
	byToken    onceMode = "token"
	byActing   onceMode = "act-first"
	byMarking  onceMode = "mark-first"
	byTwoPhase onceMode = "two-phase"
)

// options are shared by every controller in this package.
type options struct {
	manager.Options
	onceMode                 onceMode
	tagWait, timeout, resync time.Duration
	retry                    retry
	cached, hasBreaker       bool
	breaker                  breaker
}

func (o *options) fields() []decl.Field {
	errors := decl.Word(&o.retry.policy, classifyErrors, allTransient, allPermanent)
	reads := decl.OneOf(&o.cached, decl.Choice[bool]{Word: "live"}, decl.Choice[bool]{Word: "cache", Value: true})
	return slices.Concat([]decl.Field{
		decl.Option("once", decl.Word(&o.onceMode, byToken, byActing, byMarking, byTwoPhase), string(byToken),
			"How it prevents a call from taking effect twice: with a token made from the UID; by recording the call afterwards; by marking it beforehand; or by marking it, and searching by tag if it later finds only the mark."),
		decl.Option("tagWait", decl.Duration(&o.tagWait), "1m", "With two-phase, how long it waits after a mark before it trusts a search that finds nothing."),
		decl.Option("errors", errors, "classify", "Which cloud errors are not retried: Forbidden and Invalid, none, or all. Cleanup is always retried."),
		decl.Option("retryAfter", decl.Period(&o.retry.after).OrWord("backoff", func() { o.retry.after = 0 }), "backoff", "After a transient error, it returns RequeueAfter with this delay. Otherwise it returns the error, and the queue's backoff applies."),
		decl.Option("breaker", o.breakerType(), "false", "A circuit breaker on its calls to the cloud, which all its keys share."),
		decl.Option("timeout", decl.DurationOrOff(&o.timeout), "30s", "How long it waits for the cloud to answer. A call that times out may still have taken effect."),
		decl.Option("reads", reads, "live", "Where it reads the cluster. A cache may not have its own last checkpoint yet."),
		decl.Option("resync", decl.DurationOrOff(&o.resync), "10m", "A timer that queues every cluster. It bypasses backoff and predicates, but not the fast path."),
	}, o.Fields(api.Clusters.Kind))
}

func (o *options) breakerType() decl.Type {
	fields := func() []decl.Field {
		return []decl.Field{
			decl.Option("failures", decl.Count(&o.breaker.limit, 1, 1_000_000), "5", "The breaker opens after this many consecutive calls have failed."),
			decl.Option("cooldown", decl.Period(&o.breaker.cooldown), "1m", "How long the breaker stays open before it allows one trial call."),
		}
	}
	t := decl.Bool(&o.hasBreaker).OnSet(func() { decl.SetDefaults(fields()) })
	t.Name, t.Fields = "true, false or mapping", func() []decl.Field {
		o.hasBreaker = true
		return fields()
	}
	return t
}

func (o *options) once() onceStrategy {
	return map[onceMode]onceStrategy{byToken: withToken{}, byActing: actFirst{}, byMarking: markFirst{}, byTwoPhase: twoPhase{o.tagWait}}[o.onceMode]
}

func (o *options) cloud(sensors api.Sensors) api.Cloud {
	with := api.CloudOptions{Timeout: o.timeout}
	if o.hasBreaker {
		with.Guard = new(o.breaker).guard
	}
	return sensors.Cloud(with)
}

// reconciler returns a reconciler that calls the cloud every time, and does no cleanup.
func (o *options) reconciler(m *manager.Manager, own func(*api.CloudStatus) *api.Ledger) (*reconciler, inStatus) {
	source := client.Source(client.Live)
	if o.cached {
		source = m.Cache
	}
	status := inStatus{client.For(api.Clusters, source), own}
	return &reconciler{clusters: status.clusters, ledgers: status, cleanup: noFinalizer{}, checks: alwaysCheck{}, retry: o.retry}, status
}

func (o *options) run(m *manager.Manager, r *reconciler) {
	m.Reconcile(r, o.Options).For(api.Clusters.Kind).Resync(o.resync)
}

// loop describes the controller. The files of any non-default options come first.
func (o *options) loop(decides string, files ...string) controllers.Loop {
	once := map[onceMode]string{byToken: "token", byActing: "actfirst", byMarking: "markfirst", byTwoPhase: "twophase"}[o.onceMode]
	files = append(files, once, "reconcile", "ledger", "retry")
	if o.onceMode != byToken {
		files = slices.Insert(slices.DeleteFunc(files, func(f string) bool { return f == once }), 0, once)
	}
	if o.hasBreaker {
		files = slices.Insert(files, 0, "breaker")
	}
	loop := controllers.Loop{Wakes: "on events", Decides: decides, Feedback: api.ByCloud, Period: o.resync}
	if o.resync > 0 {
		loop.Wakes += " and every " + decl.FormatDuration(o.resync)
	}
	for _, file := range files {
		loop.Files = append(loop.Files, "external/"+file+".go")
	}
	return loop
}

// cleanupMode says when resources are cleaned up.
type cleanupMode string

const (
	inFinalizer cleanupMode = "finalizer"
	onEvent     cleanupMode = "event"
	notAtAll    cleanupMode = "none"
)

// resourceOptions are the options of the controllers that maintain cloud resources.
type resourceOptions struct {
	options
	cleanup                  cleanupMode
	fast, checkpoints        bool
	check, poll, propagation time.Duration
}

func (o *resourceOptions) fields() []decl.Field {
	return append([]decl.Field{
		decl.Option("cleanup", decl.Word(&o.cleanup, inFinalizer, onEvent, notAtAll), string(inFinalizer), "When it deletes a deleted cluster's resources: while its finalizer holds the cluster, on the delete event, or never."),
		decl.Option("fastPath", decl.Bool(&o.fast), "true", "A reconcile skips the cloud if the status says Ready for this generation, and no check is due."),
		decl.Option("check", decl.DurationOrOff(&o.check), "5m", "How long after a successful check it compares with the cloud again, using RequeueAfter."),
		decl.Option("checkpoints", decl.Bool(&o.checkpoints), "true", "Whether each step is saved in the status, or only the outcome."),
		decl.Option("poll", decl.Period(&o.poll).OrWord("backoff", func() { o.poll = 0 }), "5s", "While a resource is not ready, it returns RequeueAfter with this delay. Otherwise it returns an error."),
		decl.Option("propagation", decl.Period(&o.propagation), "1m", "How long it waits for a new resource to appear in the cloud's reads, before it concludes that there is none."),
	}, o.options.fields()...)
}

func (o *resourceOptions) role(kept api.CloudDuties, finalizer string) api.Role {
	role := api.Role{LooksAfter: []api.Part{api.CloudPart}, Cloud: kept}
	if o.cleanup == inFinalizer {
		role.LooksAfter, role.Cloud.Finalizers = append(role.LooksAfter, api.FinalizersPart), []string{finalizer}
	}
	return role
}

func (o *resourceOptions) reconciler(m *manager.Manager, res *resources, name string, own func(*api.CloudStatus) *api.Ledger) *reconciler {
	r, status := o.options.reconciler(m, own)
	r.checks = alwaysCheck{o.check}
	if o.fast {
		r.checks = fastPath{o.check, map[kube.UID]sim.Time{}}
	}
	if !o.checkpoints {
		r.ledgers = inMemory{status, map[kube.UID]api.Ledger{}}
	}
	switch o.cleanup {
	case inFinalizer:
		r.cleanup = finalizer{name, r.clusters, res}
	case onEvent:
		cleanUpOnEvent(m, res, r.ledgers)
	case notAtAll:
	}
	return r
}

func (o *resourceOptions) resources(sensors api.Sensors, types ...api.CloudType) *resources {
	return &resources{cloud: o.cloud(sensors), types: types, once: o.once(), propagation: o.propagation, poll: o.poll}
}

func (o *resourceOptions) loop(decides, job string) controllers.Loop {
	files := []string{job, "resources"}
	switch o.cleanup {
	case inFinalizer:
		files = append(files, "finalizer")
	case onEvent:
		files = slices.Insert(files, 0, "onevent")
	case notAtAll:
	}
	if !o.checkpoints {
		files = slices.Insert(files, 0, "inmemory")
	}
	loop := o.options.loop(decides, append(files, "fastpath")...)
	if o.check > 0 {
		loop.Wakes = "on events, and " + decl.FormatDuration(o.check) + " after a check"
	}
	return loop
}
