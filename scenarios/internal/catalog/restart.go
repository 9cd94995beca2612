package catalog

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// restartController does not embed process, because it is not portable: a real manager has no shutdown handler.
type restartController struct {
	which       process
	down, grace time.Duration
}

func (a *restartController) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append([]decl.Field{
			decl.Option("for", plant.Span(&a.down), "0s", "The time from when the old process has exited until the new one starts."),
			decl.Option("gracePeriod", decl.Duration(&a.grace), "30s", "How long a shutdown handler may run before the process is killed."),
		}, a.which.fields("leader")...)
	})
}

func (*restartController) WithoutCluster() {}

func (*restartController) Part() record.Part { return record.AtController }

func (a *restartController) Describe() string {
	switch a.down {
	case 0:
		return a.which.name() + " is restarted"
	case sim.Never:
		return a.which.name() + " is shut down, and never restarts"
	default:
		return a.which.name() + " is restarted, and is down" + plant.Lasting(a.down)
	}
}

func (a *restartController) Apply(s plant.Stage) {
	a.which.hit(s, func(h *manager.Host) { h.Shutdown(a.grace, a.down) })
}
