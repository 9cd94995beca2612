package postgres

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Vitals are the database's signals at one moment.
type Vitals struct {
	At                                       sim.Time
	Primaries, Connections, Healthy, Drifted int
	Writable                                 float64
	// Usage, in percent, Used and Size are of the fullest disk, and Lag is of
	// the standby that is furthest behind.
	Usage, Used, Lag record.Ramp
	Size             float64
	// Unmet describes the first way in which the database differs from its spec, or is empty. UnmetCause is the event
	// that caused the difference, if known.
	Unmet      string
	UnmetCause sim.Cause
}

// display holds what the cluster has published to its follower and to the Recording.
type display struct {
	Vitals    Vitals
	followers []func()
	shown     bool
	// published names the instances that the Recording has as entities.
	published []string
}

// Follow calls follower whenever the Vitals may have changed.
func (c *Cluster) Follow(follower func()) { c.followers = append(c.followers, follower) }

func (l line) ramp() record.Ramp { return record.Ramp{Value: l.pos, Slope: l.rate} }

func (c *Cluster) show(a *alarm) {
	v, spec := Vitals{At: a.now, Writable: c.writable}, c.spec()
	var lags, usages []line
	var disks []*disk
	for _, in := range c.instances {
		v.Connections += in.connections
		v.Primaries += oneIf(in.accepts())
		v.Drifted += oneIf(in.up && in.isLocal() && in.settings != spec.Parameters)
		in.behind = (line{})
		if in.isStandby() && in.follows(c.current) {
			in.behind = in.lag(a, c.current)
			if in.isLocal() {
				lags = append(lags, in.behind)
			}
		}
		in.late = a.above(in.behind, lagLimit.Seconds(), 1e-5)
		v.Healthy += oneIf(in.isLocal() && in.healthy())
	}
	for _, d := range c.disks {
		if c.remote != nil && d == c.remote.disk {
			continue
		}
		used := d.used()
		disks, usages = append(disks, d), append(usages, line{100 * used.pos / d.size, 100 * used.rate / d.size})
	}
	lag, _ := a.highest(lags, 1e-6)
	v.Lag = lag.ramp()
	if usage, i := a.highest(usages, 1e-9); len(disks) > 0 {
		v.Usage, v.Used, v.Size = usage.ramp(), disks[i].used().ramp(), disks[i].size
	}
	v.Unmet, v.UnmetCause = c.unmet(spec, &v)
	c.Vitals, c.shown = v, true

	c.kernel.SetCause(cmp.Or(c.lastEmitted, c.trigger))
	for _, follower := range c.followers {
		follower()
	}
	if c.recorder.Showing() {
		c.publish()
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// follows reports whether all of the instance's WAL belongs to a timeline. If it does not, the instance has
// diverged, and its lag has no meaning.
func (in *instance) follows(t *timeline) bool {
	shared, related := in.disk.timeline.shared(in.disk.flushed.pos, t)
	return related && shared >= in.disk.flushed.pos-epsilon(shared) && in.disk.timeline.version == t.version
}

// healthy reports whether the instance is the current primary and has room to write, or is a standby that keeps up
// with that primary.
func (in *instance) healthy() bool {
	return in.isCurrentPrimary() && !in.refusesInserts() || in.replicates() && !in.late
}

func (in *instance) isCurrentPrimary() bool {
	return in.accepts() && in.disk.timeline == in.cluster.current
}

// replicates reports whether the instance receives and replays the current timeline, however slowly.
func (in *instance) replicates() bool {
	return in.up && in.disk.timeline == in.cluster.current && in.flowing && in.caughtUp && !in.paused
}

func (c *Cluster) unmet(spec api.ClusterSpec, v *Vitals) (string, sim.Cause) {
	if spec.Replicas == 0 || c.deleted || c.hosting != nil {
		return "", 0
	}
	instances := slices.DeleteFunc(slices.Clone(c.instances), (*instance).isRemote)
	slices.SortStableFunc(instances, func(a, b *instance) int { return oneIf(b.name == c.primaryName) - oneIf(a.name == c.primaryName) })
	for _, in := range instances {
		if in.healthy() {
			continue
		}
		role, state, _ := in.describe()
		what := string(role)
		if role == roleStandby || in.isCurrentPrimary() {
			what = "not healthy"
		} else if role == rolePrimary {
			what = "a second primary"
		}
		return fmt.Sprintf("%s is %s (%s)", in.name, what, state), in.cause
	}
	if v.Healthy < spec.Replicas {
		return fmt.Sprintf("%d of %d instances are healthy", v.Healthy, spec.Replicas), 0
	}
	for _, in := range instances {
		switch d := in.disk; {
		case in.settings != spec.Parameters:
			change := spec.Parameters.ChangesFrom(in.settings)[0]
			return in.name + " runs with " + strings.Replace(change, " →", ", and the spec asks for", 1), in.edited
		case d.timeline.version != spec.Version:
			return fmt.Sprintf("%s runs version %d, and the spec asks for %d", in.name, d.timeline.version, spec.Version), 0
		case d.size < float64(spec.Storage) && d.volume != nil:
			return fmt.Sprintf("%s has a %s disk, and the spec asks for %s", in.name, decl.RoundSize(d.size), decl.RoundSize(float64(spec.Storage))), 0
		}
	}
	return "", 0
}

// describe returns an instance's role, what it is doing, and whether that is a problem.
func (in *instance) describe() (role instanceRole, state string, unhealthy bool) {
	c, d := in.cluster, in.disk
	switch {
	case in.isRemote() && !c.alive(in.node):
		return roleDown, "its region is down", true
	case !c.alive(in.node):
		return roleDown, "its node is dead", true
	case d == nil:
		return roleJoining, "waits for its volume", false
	case in.task.verb == api.Clone:
		return roleJoining, "is copying " + in.task.source.name, false
	case in.task.verb == api.Restore:
		return roleJoining, in.task.restore.step(), false
	case d.timeline == nil && in.trouble == api.TargetMissed:
		return roleDown, string(in.trouble), true
	case d.timeline == nil:
		return roleJoining, "has no data", false
	case !in.up:
		return in.describeDown()
	case in.isStandby():
		return in.describeStandby()
	case in.fenced && in.cutOff():
		return roleFenced, "cannot renew its Lease", true
	case in.fenced:
		return roleFenced, "does not hold the Lease", true
	case c.current != nil && d.timeline.serial < c.current.serial:
		return rolePrimary, "replaced, but still running", true
	case c.current != nil && d.timeline != c.current:
		return rolePrimary, "the Service does not route to it", false
	case in.refusesInserts():
		return rolePrimary, string(api.DiskFull), true
	case in.lacksQuorum:
		return rolePrimary, "waits for a synchronous standby", true
	default:
		return rolePrimary, "", false
	}
}

func (in *instance) describeDown() (instanceRole, string, bool) {
	switch {
	case in.task.verb == api.Rewind:
		return roleDown, "is being rewound", false
	case in.task.verb == api.Upgrade:
		return roleDown, "runs pg_upgrade", false
	case in.disk.held:
		return roleDown, "stopped for an upgrade", false
	case in.trouble != "":
		return roleDown, string(in.trouble), true
	case !in.present():
		return roleDown, "its Pod is not running", false
	case in.inCrashRecovery():
		return roleDown, "in crash recovery", false
	case in.running():
		return roleDown, "starting", false
	case in.cluster.hosting != nil:
		return roleDown, "stopped", false
	default:
		return roleDown, "waits to be restarted", false
	}
}

func (in *instance) describeStandby() (instanceRole, string, bool) {
	switch {
	case in.paused:
		return roleStandby, "replay is paused", true
	case in.task.verb == api.Promote && in.backlog() > 0:
		return roleStandby, "replays its backlog, to be promoted", false
	case in.task.verb == api.Promote:
		return roleStandby, "is being promoted", false
	case in.trouble != "":
		return roleStandby, string(in.trouble), true
	case in.fetchesFromArchive() && in.cluster.remote.fetching:
		return roleStandby, "follows the archive", false
	case in.fetchesFromArchive():
		return roleStandby, "cannot reach the archive", true
	case in.flowing && in.late:
		return roleStandby, "is over a minute behind " + in.source.name, true
	case in.flowing && in.caughtUp:
		return roleStandby, "streams from " + in.source.name, false
	case in.flowing:
		return roleStandby, "catching up with " + in.source.name, false
	case in.source != nil:
		return roleStandby, "receives nothing from " + in.source.name, true
	default:
		return roleStandby, "not streaming", true
	}
}
