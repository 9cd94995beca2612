package catalog

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// watchFault is the options of the actions on a watch.
type watchFault struct {
	processChoice
	kind  *kube.Kind
	lasts time.Duration
}

func (w *watchFault) apply(s plant.Stage, hit func(*informer.Informer, time.Duration)) {
	cause := s.Server.Kernel.Cause()
	for _, h := range w.hosts(s) {
		for _, inf := range h.Informers(w.kind) {
			*s.Hits++
			s.Server.Kernel.SetCause(cause)
			hit(inf, w.lasts)
		}
	}
}

func (*watchFault) Part() record.Part { return record.AtSensor }

func (w *watchFault) describe(verb string) string {
	watch := plant.Either(w.kind == nil, "every watch ", "the "+kindWord(w.kind)+"watch ")
	if w.which != allProcesses || w.named != "" {
		watch += "of " + w.name() + " "
	}
	return watch + verb + plant.Lasting(w.lasts)
}

type stallWatch struct{ watchFault }

func (a *stallWatch) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append([]decl.Field{a.kindField(&a.kind, api.Kinds), decl.Required("for", plant.Span(&a.lasts), "How long events are delayed.")}, a.fields("all")...)
	})
}

func (a *stallWatch) Describe() string { return a.describe("stalls") }

func (a *stallWatch) Apply(s plant.Stage) { a.apply(s, (*informer.Informer).Stall) }

type breakWatch struct{ watchFault }

func (a *breakWatch) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append([]decl.Field{a.kindField(&a.kind, api.Kinds), decl.Option("for", plant.Span(&a.lasts), "0s", "How long until the informer lists again.")}, a.fields("all")...)
	})
}

func (a *breakWatch) Describe() string { return a.describe("breaks") }

func (a *breakWatch) Apply(s plant.Stage) { a.apply(s, (*informer.Informer).Break) }

type pauseController struct {
	process
	lasts time.Duration
}

func (a *pauseController) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append([]decl.Field{decl.Required("for", plant.Span(&a.lasts), "How long the controller is frozen.")}, a.fields("leader")...)
	}).Short("for")
}

func (a *pauseController) Describe() string { return a.name() + " freezes" + plant.Lasting(a.lasts) }

func (a *pauseController) Apply(s plant.Stage) { a.hit(s, func(h *manager.Host) { h.Pause(a.lasts) }) }

type crashController struct {
	process
	down, staleBy time.Duration
}

func (a *crashController) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append([]decl.Field{
			decl.Option("for", plant.Span(&a.down), "0s", "How long the controller is down."),
			decl.Option("staleBy", decl.Duration(&a.staleBy), "0s", "The informers restart against an API server that is this far behind, and that then catches up. Live reads are not affected. From client-go 0.35, this happens only if the client falls back from a streaming list."),
		}, a.fields("leader")...)
	})
}

func (a *crashController) Describe() string {
	var what string
	switch a.down {
	case 0:
		what = a.name() + " crashes and restarts"
	case sim.Never:
		return a.name() + " crashes and never restarts"
	default:
		what = a.name() + " crashes, and is down" + plant.Lasting(a.down)
	}
	if a.staleBy > 0 {
		what += "; its new caches are " + decl.FormatDuration(a.staleBy) + " old"
	}
	return what
}

func (a *crashController) Prepare(server *kube.Server) { server.Remember(a.staleBy) }

func (a *crashController) Apply(s plant.Stage) {
	a.hit(s, func(h *manager.Host) { h.Crash(a.down, a.staleBy) })
}

type apiOutage struct {
	portable
	lasts time.Duration
}

func (a *apiOutage) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{decl.Required("for", plant.Span(&a.lasts), "How long the outage lasts. Watches then resume after their backoff, with no relist.")}
	})
}

func (a *apiOutage) Describe() string { return "the API server is down" + plant.Lasting(a.lasts) }

func (*apiOutage) Part() record.Part { return record.AtActuator }

func (a *apiOutage) Apply(s plant.Stage) {
	*s.Hits++
	s.Server.Fail(a.lasts)
}
