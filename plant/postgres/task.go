package postgres

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// task is a slow command that an agent is carrying out.
type task struct {
	verb api.Verb
	// due is when the task ends. It is Never while a promotion is still replaying WAL.
	due   sim.Time
	cause sim.Cause
	// linking is when pg_upgrade disables the old directory, and starts to link its files.
	linking sim.Time
	// source is what a rewind or a clone reads from.
	source    *instance
	sourceRun int
	// upstream is the address that a clone was given for its source, if that is not the source's name.
	upstream string
	// number is the number of the timeline that a promotion starts.
	number  int
	restore *restoreJob
}

// updateTask advances the instance's task. If the instance has no task and no data, it initializes or clones a data
// directory.
func (in *instance) updateTask(a *alarm) {
	c, t := in.cluster, in.task
	switch {
	case t.verb == "":
		if in.disk.timeline == nil && in.present() && c.hosting == nil {
			in.findData(a)
		}
	case t.verb == api.Promote:
		in.continuePromotion(a)
	case !in.present() || t.source != nil && (!t.source.up || t.source.run != t.sourceRun || !c.reaches(in.node, t.source.node)):
		in.task, in.nextTry = (task{}), a.now+retryInterval
		if t.verb == api.Upgrade {
			in.disk.stage = api.Botched
		}
		in.emit(record.Troubled, c.trigger, fmt.Sprintf("its %s is interrupted", t.verb))
		in.container.Retry()
		c.markDirty()
	case t.verb == api.Restore:
		in.continueRestore(a)
	case t.verb == api.Upgrade && !in.disk.disabled:
		if a.due(t.linking) {
			in.disk.disabled = true
			in.emit("", t.cause, "pg_upgrade disables the old data directory, and starts to link its files")
			c.markDirty()
		}
	case a.due(t.due):
		in.task = task{}
		why := map[api.Verb]record.Reason{api.Rewind: reasonRewound}[t.verb]
		c.kernel.SetCause(in.emit(why, t.cause, in.finish(t)))
		in.container.Retry()
	}
}

// finish applies the result of a task, and returns the text of its event.
func (in *instance) finish(t task) string {
	d := in.disk
	if t.verb == api.Upgrade {
		d.stage = api.Upgraded
		return "pg_upgrade has finished"
	}
	from := t.source.disk
	in.trouble, d.file = "", from.file // both tools copy the source's configuration
	if t.verb == api.Clone {
		d.start(from.timeline, from.flushed.pos, segment)
		from.slots = slices.DeleteFunc(from.slots, func(s *slot) bool { return s.name == in.name })
		in.follow(cmp.Or(t.upstream, t.source.name))
		if in.usesSlotOn(t.source) && in.cluster.hosting == nil { // there, the Pod that clones may be a Job's, which never streams
			from.slots = append(from.slots, &slot{name: in.name, line: line{pos: from.flushed.pos}})
		}
		return "has a copy of " + t.source.name
	}
	shared, _ := d.timeline.shared(d.flushed.pos, from.timeline)
	discarded := d.flushed.pos - shared
	d.start(from.timeline, shared, max(shared-d.oldest.pos, segment))
	return fmt.Sprintf("is rewound, which discards %s of its WAL", decl.RoundSize(discarded))
}

// findData starts a new database or copies the primary, as the entry point of
// a Postgres image does when it finds its directory empty.
func (in *instance) findData(a *alarm) {
	c := in.cluster
	alone := !slices.ContainsFunc(c.disks, func(d *disk) bool { return d.timeline != nil })
	if route := c.route(); route.accepts() && c.reaches(in.node, route.node) {
		if a.tick(in.nextTry, retryInterval) || in.nextTry == 0 {
			in.beginClone(route, max(in.cause, c.trigger))
		}
	} else if !in.disk.wiped && in.isLocal() && (c.service.Target() == in.name || alone && in.pod.GenerateName != "") {
		in.initialise()
	}
}

func (in *instance) beginClone(source *instance, cause sim.Cause) {
	c := in.cluster
	tables := source.disk.used().pos - source.disk.wal().pos
	takes := time.Duration(min(tables/c.config.CloneRate*1e9, float64(sim.MaxDuration)))
	cause = in.emit("", cause, fmt.Sprintf("begins to copy %s from %s", decl.RoundSize(tables), source.name))
	in.task = task{verb: api.Clone, due: c.kernel.Later(takes), cause: cause, source: source, sourceRun: source.run}
	c.markDirty()
}

// initdb makes a new, empty database on the instance's disk.
func (in *instance) initdb(parameters api.Parameters) {
	c, d := in.cluster, in.disk
	first := walPeriod{at: c.kernel.Now(), wal: line{pos: segment}, rows: line{pos: emptySize}, maxConnections: parameters.MaxConnections}
	d.file = parameters
	d.start(c.begin(&timeline{version: c.spec().Version, log: []walPeriod{first}}, 1), segment, segment)
}

func (in *instance) initialise() {
	c, cluster := in.cluster, in.cluster.object()
	parameters := cluster.Spec.Parameters
	if o := c.server.Get(api.ConfigMaps.Kind, api.ConfigMap(cluster).Key); o != nil {
		parameters = api.ConfigMaps.View(o).Spec.Parameters
	}
	in.initdb(parameters)
	c.kernel.SetCause(in.emit("", c.trigger, "finds no data, and starts an empty database"))
	in.container.Retry()
	if c.service.Target() != in.name { // its name was generated, so it points the Service at itself
		c.server.WhenUp(func() {
			service := api.Services.View(c.server.Get(api.Services.Kind, api.PrimaryService(cluster, "").Key))
			service.Spec.Target = in.name
			_, _ = c.server.Update(instanceActor, api.Services.Object(service), kube.Main) // the Service may not exist
		})
	}
}

// backlog returns the bytes of WAL that a standby has flushed and not replayed.
func (in *instance) backlog() float64 {
	if d := in.disk; d.replayed.pos < d.flushed.pos-epsilon(d.flushed.pos) {
		return d.flushed.pos - d.replayed.pos
	}
	return 0
}

func (in *instance) continuePromotion(a *alarm) {
	c, d := in.cluster, in.disk
	switch {
	case in.paused:
		in.exitPaused()
		return
	case in.backlog() > 0, in.task.due == sim.Never && in.hasMoreToFetch():
		return
	case in.task.due == sim.Never:
		in.task.due = a.now + c.config.Promote.Draw(c.delays)
	}
	if !a.due(in.task.due) {
		return
	}
	t := c.begin(d.timeline.branch(d.flushed.pos, a.now), in.task.number)
	t.logParameters(a.now, in.settings.MaxConnections)
	t.bestStandby = c.bestReplica(replica{})
	// The old primary's slots are not here: no standby has any.
	d.timeline, d.standby, d.upstream, in.trouble = t, false, "", ""
	d.advance(a.now, 0)
	in.fencing = fencing{fenced: true}
	c.trigger = in.emit(reasonPromoted, in.task.cause, fmt.Sprintf("is promoted, and begins timeline %d", t.number))
	in.task, t.cause = task{}, c.trigger
	c.countPromotion(t)
	if in.isRemote() { // its host must redirect the clients
		c.markDirty()
	}
}

// exitPaused crashes a paused standby that is told to resume or to be promoted, as Postgres does.
func (in *instance) exitPaused() {
	in.container.Crash("Postgres exits, because " + string(api.LowLimit))
	in.trouble = api.LowLimit
}

// follow makes the instance a standby of the named instance, and saves that instance's current IP.
func (in *instance) follow(name string) {
	d := in.disk
	d.standby, d.slots, d.upstream, d.upstreamIP = true, nil, name, ""
	d.archiver, d.padding = archiver{}, 0
	if other := in.cluster.instanceNamed(name); other != nil {
		d.upstreamIP = other.container.IP()
	}
}
