package star

import (
	"maps"
	"path"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Design is a script, with what its lane overrides of its settings.
type Design struct {
	program *Program
	tuning  tuning
}

// Use gives the design its script. It comes before the lane's options are read.
func (d *Design) Use(p *Program) {
	d.program, d.tuning = p, p.settings.tuning
	d.tuning.Predicates.ByKind = maps.Clone(d.tuning.Predicates.ByKind)
}

// Program returns the script.
func (d *Design) Program() *Program { return d.program }

// Fields declares the options. None has a default: one that is left out is as the script has it.
func (d *Design) Fields() []decl.Field {
	fields := d.tuning.fields()
	for i := range fields {
		fields[i].Default = ""
	}
	return fields
}

// Check refuses options that do not go together.
func (d *Design) Check() *decl.Problem {
	if d.program.settings.linear && d.tuning.poll == 0 {
		return &decl.Problem{Key: "poll", What: "on a linear plant only poll wakes a script", Cure: "give it a period"}
	}
	return nil
}

// Setup starts the script with an empty memory.
func (d *Design) Setup(m *manager.Manager, sensors api.Sensors) {
	if d.program.Overrun != nil {
		m.Halt(d.program.Overrun)
		return
	}
	p := &process{Program: d.program, manager: m, sensors: sensors, cache: m.Cache, live: d.tuning.reads == fromServer}
	if p.ctx = (&context{p.words.ctx, new(starlark.Dict)}); d.tuning.reads == fromOwnWrites {
		p.cache = m.CacheAfterWrites
	}
	p.wire(&d.tuning)
}

// Loop describes the controller, as far as its settings tell.
func (d *Design) Loop() controllers.Loop {
	p, s := d.program, &d.program.settings
	loop := controllers.Loop{
		Wakes: "on events", Decides: path.Base(strings.ReplaceAll(p.File, `\`, "/")), Feedback: controllers.ByCache, Period: d.tuning.resync,
		Commands: s.database && d.makesPods(), ScriptFile: p.File, Script: p.Source,
	}
	switch {
	case p.reconcile == nil:
		loop.Wakes, loop.Period = "on each event", 0
	case d.tuning.poll > 0:
		loop.Wakes, loop.Period = "every "+decl.FormatDuration(d.tuning.poll), d.tuning.poll
	case loop.Period > 0:
		loop.Wakes += " and every " + decl.FormatDuration(loop.Period)
	}
	if !d.makesPods() {
		loop.Acts = "write objects"
	}
	switch {
	case s.scaler != nil:
		loop.Feedback = controllers.ByCPU
	case s.cloud != nil:
		loop.Feedback = controllers.ByCloud
	case p.reconcile == nil:
		loop.Feedback = controllers.ByEvents
	case slices.Contains(s.watches, readySamples):
		loop.Feedback = controllers.ByReadySensor
	case (d.tuning.reads == fromServer || p.listsLive) && s.database:
		loop.Feedback = controllers.ByProbes
	case d.tuning.reads == fromServer || p.listsLive:
		loop.Feedback = controllers.ByLiveReads
	case s.database:
		loop.Feedback = controllers.BySnapshot
	}
	return loop
}

func (d *Design) makesPods() bool {
	if s := &d.program.settings; !s.podsGiven {
		return s.scaler == nil
	}
	return d.program.settings.makesPods
}

// Roles returns what the script has declared itself to be.
func (d *Design) Roles() []any {
	if d.program == nil { // it did not compile
		return nil
	}
	s := &d.program.settings
	roles := []any{bringer{s}}
	add := func(declared bool, role any) {
		if declared {
			roles = append(roles, role)
		}
	}
	add(!d.makesPods(), specialist{})
	add(s.database, owner{s})
	add(s.cloud != nil, tenant{s})
	add(s.linear || d.program.Overrun != nil, regulator{d}) // which has not said, and must get as far as to be stopped
	add(s.scaler != nil, s.scaler)
	add(s.roller != nil, s.roller)
	add(s.syncer != nil, syncer{s})
	return roles
}

type (
	bringer    struct{ *settings }
	specialist struct{}
	owner      struct{ *settings }
	tenant     struct{ *settings }
	syncer     struct{ *settings }
	regulator  struct{ design *Design }
)

func (b bringer) Brings() api.Parts { return b.brings() }

func (specialist) Parts() api.Parts { return 0 }

func (o owner) Needs() api.Needs { return api.Needs{Status: true, Lease: o.fencing} }

func (s syncer) Ignored() []api.SpecKey { return s.syncer.Ignored() }

func (t tenant) Tenant(all *api.Tenancy) {
	all.Balancer = all.Balancer || slices.Contains(t.cloud, inBalancer)
	all.Stack = all.Stack || slices.Contains(t.cloud, inStack)
	all.Notices = all.Notices || slices.Contains(t.cloud, inNotifications)
	all.Finalizers = append(all.Finalizers, t.finalizers...)
}

func (r regulator) LinearLoop() controllers.Loop {
	loop := r.design.Loop()
	loop.Feedback = controllers.ByOutput
	return loop
}
