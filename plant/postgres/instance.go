package postgres

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// instance is Postgres and its agent in one Pod. It is a [nodes.Program].
type instance struct {
	cluster   *Cluster
	container host
	name      string
	pod       kube.Meta
	node      string
	// resolvableAt is the time from which the instance's stable DNS name resolves to it.
	resolvableAt sim.Time
	user         *storage.User
	// disk is nil until the volume is mounted.
	disk *disk
	// cause is the last event that affected the instance.
	cause sim.Cause
	// edited is the event in which a person last edited its postgresql.conf.
	edited sim.Cause

	up bool
	// restarting means that the instance got a restart command, and is not up again yet.
	restarting bool
	// run counts the starts of Postgres. A connection belongs to one run, and breaks when that run ends.
	run int
	// settings are the parameters in effect. loaded is postgresql.conf as it was last read.
	settings, loaded api.Parameters
	trouble          api.Trouble
	task             task
	// recovering means that the postmaster is running crash recovery, until recoveredAt.
	recovering  bool
	recoveredAt sim.Time

	fencing
	stream
	clientState
}

// newInstance creates the instance for a Pod that has been bound to a node.
func (c *Cluster) newInstance(container *nodes.Container, pod api.Pod) nodes.Program {
	c.markDirty()
	in := &instance{cluster: c, container: container, name: pod.Name, pod: pod.Meta, node: pod.Spec.Node, resolvableAt: sim.Never}
	c.instances = append(c.instances, in)
	if pod.Spec.Claim == "" {
		in.disk = &disk{name: in.name, size: float64(c.spec().Storage)}
		c.disks = append(c.disks, in.disk)
		return in
	}
	in.user = &storage.User{Claim: kube.Key{Namespace: pod.Namespace, Name: pod.Spec.Claim}, Node: in.node, Pod: pod.Meta, Evict: container.Abandon}
	if pod.Status.Ready {
		c.storage.SeedUse(in.user)
	} else {
		c.storage.Use(in.user)
	}
	return in
}

func (c *Cluster) podChanged(e kube.Event) {
	c.service.Update()
	if c.lossExpected && e.Type == kube.Modified { // it may have been adopted
		c.markDirty()
	}
}

// volumeChanged takes note of a volume that was mounted, grown or destroyed.
func (c *Cluster) volumeChanged(v *storage.Volume) {
	c.markDirty()
	d := c.diskOf(v)
	c.Resizes += oneIf(d.size > 0 && float64(v.Size) > d.size)
	d.size = float64(v.Size)
	for _, in := range c.instances {
		if in.disk == nil && in.user.Volume == v {
			in.disk, d.name = d, in.name
			in.container.Retry()
		}
	}
	if v.Destroyed && !slices.ContainsFunc(c.instances, func(in *instance) bool { return in.disk == d }) {
		c.destroy(d)
	}
}

// diskOf returns a volume's disk, and adds it if it is new.
func (c *Cluster) diskOf(v *storage.Volume) *disk {
	i := slices.IndexFunc(c.disks, func(d *disk) bool { return d.volume == v })
	if i < 0 {
		i, c.disks = len(c.disks), append(c.disks, &disk{volume: v})
	}
	return c.disks[i]
}

func (c *Cluster) destroy(d *disk) {
	c.disks = slices.DeleteFunc(c.disks, func(other *disk) bool { return other == d })
}

// Obstacle returns why Postgres cannot start yet: it has no volume or no data, it was stopped on purpose, or a
// task is running.
func (in *instance) Obstacle() string {
	in.cluster.markDirty()
	switch {
	case in.disk == nil:
		return api.ContainerCreating
	case in.disk.timeline == nil:
		return api.Initializing
	case in.disk.held || in.task.verb != "":
		return api.Stopped
	default:
		return ""
	}
}

// Fatal runs the startup checks of Postgres, and returns the reason why it exits, or "".
func (in *instance) Fatal() string {
	in.cluster.markDirty()
	switch d := in.disk; {
	case d.disabled:
		in.trouble = api.Disabled
	case d.lacksRoom(forRecovery):
		in.trouble = api.DiskFull
	case d.standby && d.file.MaxConnections < d.requiredMaxConnections():
		in.trouble = api.LowLimit
	default:
		in.trouble = ""
	}
	return string(in.trouble)
}

// Boot starts a run with the settings that are on the disk.
func (in *instance) Boot() {
	c, d := in.cluster, in.disk
	c.markDirty()
	now := c.kernel.Now()
	in.up, in.restarting, in.run, in.cause = true, false, in.run+1, c.kernel.Cause()
	in.settings, in.loaded = d.file, d.file
	in.resolvableAt = min(in.resolvableAt, now+c.network.NameDelay)
	in.fencing, in.nextTry = fencing{fenced: true}, now
	d.logMaxConnections(now)
}

// logMaxConnections tells a primary's standbys of a new max_connections, through the WAL.
func (d *disk) logMaxConnections(now sim.Time) {
	if d.isPrimary() && d.requiredMaxConnections() != d.file.MaxConnections {
		d.timeline.logParameters(now, d.file.MaxConnections)
		d.advance(now, 0)
	}
}

// Halt stops Postgres. A primary that shuts down cleanly first writes a checkpoint, and waits until the standbys
// that it can reach have all its WAL. So even an idle primary diverges from a standby that was promoted before the
// shutdown. On a full disk that checkpoint panics, so the shutdown is a crash.
func (in *instance) Halt(clean bool) {
	c := in.cluster
	c.markDirty()
	if in.refusesInserts() {
		clean, in.disk.checkpointAt = false, 0
	}
	if d := in.disk; clean && in.isPrimary() {
		d.timeline.logParameters(c.kernel.Now(), in.settings.MaxConnections)
		d.advance(c.kernel.Now(), 0)
	}
	if clean && in.isPrimary() && c.archive != nil {
		in.flushArchiver()
	}
	in.disk.archiver.uploadTo = 0
	for _, standby := range c.instances {
		if clean && standby.source == in && standby.flowing {
			standby.disk.flushed.place(in.disk.flushed.pos)
		}
	}
	in.noteStop(clean)
	if in.up || in.recovering { // otherwise it has just failed to start, and trouble holds the reason
		in.trouble = ""
	}
	in.up, in.recovering, in.cause, in.clientState = false, false, c.kernel.Cause(), clientState{}
	if in.disk.lacksRoom(forRecovery) {
		in.trouble = api.DiskFull
	}
	if in.task.verb == api.Promote {
		in.task = task{}
	}
	in.paused = false
	in.disconnect()
	in.disk.stopRates(c.kernel.Now())
}

// Leave removes the instance, and its disk if that is ephemeral.
func (in *instance) Leave() {
	c := in.cluster
	c.markDirty()
	c.instances = slices.DeleteFunc(c.instances, func(other *instance) bool { return other == in })
	if c.instanceNamed(in.name) == nil {
		delete(c.byInstance, in.name)
	}
	if in.task.verb == api.Upgrade {
		in.disk.stage = api.Botched
	}
	if in.user != nil {
		c.storage.Release(in.user)
	}
	if d := in.disk; d != nil && (d.volume == nil || d.volume.Destroyed) {
		c.destroy(d)
		if d.timeline != nil && !c.lossExpected {
			c.lossCause = in.emit(record.Troubled, c.kernel.Cause(), "its data is lost with its Pod")
		}
	}
}

func (in *instance) isPrimary() bool { return in.up && !in.disk.standby }

func (in *instance) isStandby() bool { return in.up && in.disk.standby }

// accepts reports whether the instance would accept a write.
func (in *instance) accepts() bool { return in != nil && in.isPrimary() && !in.fenced }

// present reports whether the instance's agent is running.
func (in *instance) present() bool { return in.disk != nil && in.container.Present() }

// emit records an event about the instance, and returns it.
func (in *instance) emit(why record.Reason, cause sim.Cause, text string) sim.Cause {
	in.cause = in.cluster.emit(record.Event{Actor: instanceActor, Kind: api.Pods.Name, Name: in.name, Reason: why, Text: text}, cause)
	return in.cause
}
