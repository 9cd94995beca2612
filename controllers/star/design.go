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

// Design is a script, with the settings that its lane overrides.
type Design struct {
	program *Program
	tuning  tuning
}

// Use sets the design's script. Call it before the lane's options are read.
func (d *Design) Use(p *Program) {
	d.program, d.tuning = p, p.settings.tuning
	d.tuning.Predicates.ByKind = maps.Clone(d.tuning.Predicates.ByKind)
}

// Program returns the script.
func (d *Design) Program() *Program { return d.program }

// Fields declares the options. They have no defaults: an omitted option keeps the script's setting.
func (d *Design) Fields() []decl.Field {
	fields := d.tuning.fields()
	for i := range fields {
		fields[i].Default = ""
	}
	return fields
}

// check refuses options that do not go together.
func (d *Design) check() *decl.Problem {
	if d.program.settings.linear && d.tuning.poll == 0 {
		return &decl.Problem{Key: "poll", What: "on a linear plant a script runs only on its poll timer", Hint: "give it a period"}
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
	p.ctx = (&context{p.vocabulary.ctx, new(starlark.Dict)})
	if d.tuning.reads == fromOwnWrites {
		p.cache = m.CacheAfterWrites
	}
	m.Admit(p.admit)
	if p.settings.onShutdown != nil {
		m.OnShutdown(p.shutDown)
	}
	p.wire(&d.tuning)
}

// Loop describes the controller, as far as its settings tell.
func (d *Design) Loop() controllers.Loop {
	p, s := d.program, &d.program.settings
	loop := controllers.Loop{
		Wakes: "on events", Decides: path.Base(strings.ReplaceAll(p.File, `\`, "/")), Feedback: api.ByCache, Period: d.tuning.resync,
		ScriptFile: p.File, Script: p.Source,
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
	} else if s.database {
		loop.Acts = controllers.CommandsPostgres
	}
	switch {
	case s.scaler != nil:
		loop.Feedback = api.ByCPU
	case s.cloud != nil:
		loop.Feedback = api.ByCloud
	case p.reconcile == nil:
		loop.Feedback = api.ByEvents
	case slices.Contains(s.watches, readySamples):
		loop.Feedback = api.ByReadySensor
	case (d.tuning.reads == fromServer || p.listsLive) && s.database:
		loop.Feedback = api.ByProbes
	case d.tuning.reads == fromServer || p.listsLive:
		loop.Feedback = api.ByLiveReads
	case s.database:
		loop.Feedback = api.BySnapshot
	}
	linear := loop
	linear.Feedback = api.ByOutput
	loop.On = map[api.Part]controllers.Loop{api.LinearPart: linear}
	return loop
}

func (d *Design) makesPods() bool {
	s := &d.program.settings
	if s.podsGiven {
		return s.makesPods
	}
	return s.scaler == nil && !d.program.isAboutOwnKinds()
}

// Role says what the controller needs and what it looks after.
func (d *Design) Role() api.Role {
	if d.program == nil { // it did not compile
		return api.LookingAfter(api.PodsPart)
	}
	s := &d.program.settings
	role := api.Role{LooksAfter: s.neededParts(), Invalid: d.check()}
	role.Cloud = api.CloudDuties{Balancer: slices.Contains(s.cloud, inBalancer), Stack: slices.Contains(s.cloud, inStack), Notices: slices.Contains(s.cloud, inNotifications)}
	if d.program.isAboutOwnKinds() {
		role.LooksAfter = append(role.LooksAfter, api.CustomPart)
	}
	if s.cloud != nil {
		role.Cloud.Finalizers = s.finalizers
	}
	if s.scaler != nil {
		role.Join(s.scaler.Role())
	} else if d.makesPods() {
		role.LooksAfter = append(role.LooksAfter, api.PodsPart)
	}
	if s.linear || d.program.Overrun != nil { // a script that overran has not said, and must run far enough to be stopped
		role.LooksAfter = append(role.LooksAfter, api.LinearPart)
	}
	if s.database {
		role.Needs, role.Database = append(role.Needs, api.DatabasePart), api.DatabaseSetup{Status: true, Lease: s.fencing}
	}
	if s.roller != nil {
		role.Needs, role.Strategy = append(role.Needs, api.RolloutsPart), s.roller.Role().Strategy
	}
	if s.syncer != nil {
		role.Ignored = s.syncer.Role().Ignored
	}
	return role
}
