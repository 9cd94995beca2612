package postgres

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/sim/record"
)

// Blocker is what keeps a database from being healthy, as far as the database itself can tell.
type Blocker struct {
	record.Hold
	// Next says who must act. That party may know a more exact reason.
	Next Next
	// Instance is the Pod that must start, if Next is ByPod.
	Instance string
}

// Next identifies who must act to remove a blocker.
type Next int

// These are the parties that a blocker can wait for.
const (
	ByDatabase Next = iota
	ByPod
	ByController
)

func (c *Cluster) find(match func(*instance) bool) *instance {
	if i := slices.IndexFunc(c.instances, match); i >= 0 {
		return c.instances[i]
	}
	return nil
}

func blocker(code, holder, text string) Blocker {
	return Blocker{Hold: record.Hold{Code: code, Holder: holder, Text: text}}
}

func (b Blocker) by(next Next) Blocker {
	b.Next = next
	return b
}

func (b Blocker) routine() Blocker {
	b.Routine = true
	return b
}

func (b Blocker) trouble(cause record.ID) Blocker {
	b.Trouble, b.Cause = true, cause
	return b
}

func (b Blocker) try(path, value string) Blocker {
	b.Option = record.Option{Path: path, Try: value}
	return b
}

// ClientBlocker returns what keeps clients from committing. It checks the causes nearest to the clients first.
func (c *Cluster) ClientBlocker() Blocker {
	if in := c.find(func(in *instance) bool { return in.hanging }); in != nil {
		return blocker("synchronous-standby", in.name, "commits waited for a synchronous standby of "+in.name).try("cluster.synchronous", "0")
	}
	if in := c.find(func(in *instance) bool { return in.atConnectionLimit }); in != nil {
		text := fmt.Sprintf("max_connections of %d left %s room for only %s", in.settings.MaxConnections, in.name, record.Plural(in.connections, "connection"))
		return blocker("connections", in.name, text).trouble(in.edited).by(ByController)
	}
	route := c.route()
	if route.accepts() && route.refusesInserts() {
		return diskFull(route)
	}
	if !route.accepts() || !c.alive(route.node) {
		return c.primaryBlocker()
	}
	if cause, cut := c.cuts.Between(network.Clients, route.node); cut {
		return blocker("partition", "the network", "the clients were cut off from "+route.name).trouble(cause)
	}
	if i := slices.IndexFunc(c.clientGroups[:], func(g clientGroup) bool { return g.silent }); i >= 0 {
		b := blocker("client-timeout", clientsActor, "the clients waited for their dead connections to "+c.clientGroups[i].at.name+" to time out")
		b.Option = record.Halve("clients.timeout", record.Time(c.config.Clients.Timeout))
		return b
	}
	return rerouting()
}

func rerouting() Blocker {
	return blocker("rerouting", clientsActor, "the clients were reconnecting to the primary").routine()
}

func diskFull(in *instance) Blocker {
	if hold := in.volumeHold(); hold.Known() {
		return Blocker{Hold: hold}
	}
	if v := in.disk.volume; v != nil && v.NextResize() > in.cluster.kernel.Now() {
		return blocker("cooldown", in.name, "the disk of "+in.name+" was full, and the provider did not allow another resize yet").try("plant.storage.cooldown", "off")
	}
	return blocker("disk-full", in.name, "the disk of "+in.name+" was full").by(ByController)
}

// couldServe reports whether the instance is a local primary that no later one has replaced.
func (in *instance) couldServe() bool {
	return in.accepts() && in.isLocal() && in.disk.timeline.serial >= in.cluster.current.serial
}

// primaryBlocker is ClientBlocker, for when the Service leads to no primary.
func (c *Cluster) primaryBlocker() Blocker {
	if b, found := c.restoreBlocker(); found {
		return b
	}
	if b, found := c.regionBlocker(); found {
		return b
	}
	if in := c.find(func(in *instance) bool { return in.trouble == api.TargetMissed }); in != nil && in.name == c.primaryName {
		return blocker("restore-failed", in.name, "the restore had erased the data of "+in.name+", and the archive ended before its target").trouble(c.archive.failure)
	}
	if len(c.disks) > 0 && !slices.ContainsFunc(c.disks, func(d *disk) bool { return !d.wiped || d.timeline != nil }) {
		return blocker("no-data", "the disks", "no instance had any data, and no restore was running").trouble(c.lossCause)
	}
	if in := c.find(func(in *instance) bool { return in.task.verb == api.Promote }); in != nil {
		if in.backlog() > 0 {
			return blocker("replay-backlog", in.name, in.name+" was replaying its backlog of WAL, which a promotion must finish").trouble(in.cause)
		}
		return blocker("promoting", in.name, in.name+" was being promoted").routine()
	}
	next := c.find((*instance).couldServe)
	if c.hosting != nil {
		return c.hostedBlocker(next)
	}
	if in := next; in != nil {
		if api.Services.View(c.server.Get(api.Services.Kind, api.PrimaryService(c.object(), in.name).Key)).Spec == api.PrimaryService(c.object(), in.name).Spec {
			if in.container.AwaitsProbe() {
				return startOf(in.name)
			}
			return rerouting()
		}
		return blocker("service", "the controller", "the Service did not yet point to "+in.name).by(ByController)
	}
	in, failover := c.instanceNamed(c.primaryName), c.status().Failover
	switch {
	case len(c.instances) == 1 && c.spec().Replicas == 1 && (in == nil || !in.up && in.trouble == "" && (in.disk == nil || !in.disk.held)):
		return startOf(c.primaryName) // whatever the controller thinks, there is nothing to promote
	case in != nil && in.disk != nil && in.disk.held && !c.alive(in.node):
		return blocker("upgrade-node", in.node, in.name+" was stopped for an upgrade, and its node was dead").trouble(c.lastFailure(in.node))
	case failover.Lacks != "" && (in == nil || !c.alive(in.node)) && c.find(func(in *instance) bool { return in.isLocal() && in.present() }) == nil:
		return startOf(c.primaryName) // no instance is running, so the controller has nothing to wait for but Pods
	case failover.Lacks != "":
		return blocker("quorum", "the failover", "the failover waited for "+failover.Lacks).by(ByController)
	case failover.Phase == api.Electing || failover.Phase == api.Promoting:
		return blocker("deciding", "the failover", "the controller was fencing the old primary and choosing a new one").by(ByController)
	case in == nil || in.disk == nil || in.disk.standby || !c.alive(in.node):
		return c.lostPrimaryBlocker(in)
	case in.up && in.cutOff():
		return blocker("fenced", in.name, in.name+" could not reach the API server to renew its Lease, so it accepted no writes").trouble(in.cause)
	case in.up:
		return blocker("fenced", in.name, in.name+" did not hold its Lease, so it accepted no writes").by(ByController)
	case in.trouble == api.DiskFull:
		return diskFull(in)
	case in.disk.held:
		return blocker("upgrade", in.name, in.name+" was stopped for an upgrade").by(ByController)
	default:
		return startOf(in.name)
	}
}

// awaitsFailover reports whether no instance accepts writes, and a standby is up that nobody has told to take over.
func (c *Cluster) awaitsFailover() bool {
	takesOver := func(in *instance) bool { return in.accepts() || in.task.verb == api.Promote }
	return c.find(takesOver) == nil && c.find((*instance).isStandby) != nil
}

func startOf(name string) Blocker {
	b := blocker("instance-start", name, name+" had not started yet").by(ByPod)
	b.Instance = name
	return b
}

// lostPrimaryBlocker is for a primary that is gone, or on a dead node. Only a standby can be promoted.
func (c *Cluster) lostPrimaryBlocker(in *instance) Blocker {
	restarting := in != nil && in.disk == nil && c.alive(in.node)
	if restarting || !slices.ContainsFunc(c.instances, (*instance).isStandby) {
		return startOf(c.primaryName)
	}
	return blocker("detecting", "the failover", "the controller had not yet decided that the primary had failed").by(ByController)
}

// OffSpec is the code of the blocker that says only that the spec is not met.
const OffSpec = "off-spec"

// SpecBlocker returns what keeps the database from matching its spec.
func (c *Cluster) SpecBlocker() Blocker {
	for _, in := range c.instances {
		switch role, state, unhealthy := in.describe(); {
		case in.isRemote():
		case in.volumeHold().Known():
			return Blocker{Hold: in.volumeHold()}
		case in.healthy():
		case in.task.verb != "" || in.disk == nil && c.alive(in.node) || role == roleStandby && in.flowing && !in.paused:
			b := blocker("instance-"+string(in.task.verb), in.name, fmt.Sprintf("%s was not ready (%s)", in.name, state))
			b.Trouble, b.Cause = unhealthy, in.cause
			return b
		case !in.up && in.trouble == "" && (in.disk == nil || in.disk.timeline != nil && !in.disk.held):
			return startOf(in.name)
		}
	}
	return blocker(OffSpec, "the controller", c.Vitals.Unmet).by(ByController)
}

func (in *instance) volumeHold() record.Hold {
	if in.user == nil {
		return record.Hold{}
	}
	return in.cluster.storage.Hold(in.user.Claim)
}

// StartHold returns what keeps Postgres from starting in a Pod that is bound to a node.
func (c *Cluster) StartHold(name string) record.Hold {
	in := c.instanceNamed(name)
	if in == nil {
		return record.Hold{}
	}
	if hold := in.volumeHold(); hold.Known() {
		return hold
	}
	_, state, unhealthy := in.describe()
	return record.Hold{Code: "instance-" + string(in.task.verb), Holder: name, Trouble: unhealthy, Cause: in.cause, Text: fmt.Sprintf("%s was not ready (%s)", name, state)}
}
