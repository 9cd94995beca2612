package postgres

import (
	"cmp"
	"fmt"
	"math"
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
	// Unmet is the first way in which the database is not as its spec asks, or
	// "". UnmetCause is the event behind that, if one is known.
	Unmet      string
	UnmetCause sim.Cause
}

// display is what the cluster has told its follower and the Recording.
type display struct {
	Vitals   Vitals
	follower func()
	shown    bool
	recorded []record.Instance
	// published names the instances that the Recording has as entities.
	published  []string
	outageSpan record.SpanID
}

// Follow calls follower whenever the Vitals may have changed.
func (c *Cluster) Follow(follower func()) { c.follower = follower }

func (l line) ramp() record.Ramp { return record.Ramp{Value: l.pos, Slope: l.rate} }

func (c *Cluster) show(a *alarm) {
	v, spec := Vitals{At: a.now, Writable: c.writable}, c.spec()
	var lags, usages []line
	var disks []*disk
	for _, in := range c.instances {
		v.Connections += in.connections
		v.Primaries += count(in.accepts())
		v.Drifted += count(in.up && in.settings != spec.Parameters)
		if in.behind = (line{}); in.isStandby() && in.follows(c.current) {
			in.behind = in.lag(a, c.current)
			lags = append(lags, in.behind)
		}
		in.late = a.above(in.behind, lagLimit.Seconds(), 1e-5)
		v.Healthy += count(in.healthy())
	}
	for _, d := range c.disks {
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

	c.kernel.SetCause(cmp.Or(c.told, c.trigger))
	if c.follower != nil {
		c.follower()
	}
	if c.recorder.Showing() {
		c.publish()
	}
	if c.recorder.Keeps() {
		c.record()
	}
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// follows reports whether all its WAL is a timeline's. If not, it is not behind, but astray.
func (in *instance) follows(t *timeline) bool {
	shared, related := in.disk.timeline.shared(in.disk.flushed.pos, t)
	return related && shared >= in.disk.flushed.pos-grain(shared) && in.disk.timeline.version == t.version
}

// healthy reports whether it is the primary and has room to write, or keeps up with it.
func (in *instance) healthy() bool {
	return in.isCurrentPrimary() && !in.refusesInserts() || in.replicates() && !in.late
}

func (in *instance) isCurrentPrimary() bool {
	return in.accepts() && in.disk.timeline == in.cluster.current
}

// replicates reports whether it receives and replays the current timeline, however slowly.
func (in *instance) replicates() bool {
	return in.up && in.disk.timeline == in.cluster.current && in.flowing && in.caughtUp && !in.paused
}

func (c *Cluster) unmet(spec api.ClusterSpec, v *Vitals) (string, sim.Cause) {
	if spec.Replicas == 0 || c.deleted {
		return "", 0
	}
	instances := slices.Clone(c.instances)
	slices.SortStableFunc(instances, func(a, b *instance) int { return count(b.name == c.primaryName) - count(a.name == c.primaryName) })
	for _, in := range instances {
		if in.healthy() {
			continue
		}
		role, state, _ := in.describe()
		what := string(role)
		if role == record.Standby || in.isCurrentPrimary() {
			what = "not healthy"
		} else if role == record.Primary {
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

// describe says what an instance is doing, and whether that is trouble.
func (in *instance) describe() (role record.Role, state string, amiss bool) {
	c, d := in.cluster, in.disk
	switch {
	case !c.pool.Alive(in.node):
		return record.Stopped, "its node is dead", true
	case d == nil:
		return record.Joining, "waits for its volume", false
	case in.task.verb == api.Clone:
		return record.Joining, "copies " + in.task.source.name, false
	case d.timeline == nil:
		return record.Joining, "has no data", false
	case !in.up:
		return in.describeDown()
	case in.isStandby():
		return in.describeStandby()
	case in.fenced && in.cutOff():
		return record.Fenced, "cannot renew its Lease", true
	case in.fenced:
		return record.Fenced, "does not hold the Lease", true
	case c.current != nil && d.timeline.serial < c.current.serial:
		return record.Primary, "has been replaced, and runs on", true
	case c.current != nil && d.timeline != c.current:
		return record.Primary, "the Service does not lead to it", false
	case in.refusesInserts():
		return record.Primary, string(api.DiskFull), true
	case in.starved:
		return record.Primary, "waits for a synchronous standby", true
	default:
		return record.Primary, "", false
	}
}

func (in *instance) describeDown() (record.Role, string, bool) {
	switch {
	case in.task.verb == api.Rewind:
		return record.Stopped, "is being rewound", false
	case in.task.verb == api.Upgrade:
		return record.Stopped, "runs pg_upgrade", false
	case in.disk.held:
		return record.Stopped, "stopped for an upgrade", false
	case in.trouble != "":
		return record.Stopped, string(in.trouble), true
	case !in.present():
		return record.Stopped, "its Pod is not running", false
	case in.cluster.pool.Running(in.pod.UID):
		return record.Stopped, "starting", false
	default:
		return record.Stopped, "waits to be restarted", false
	}
}

func (in *instance) describeStandby() (record.Role, string, bool) {
	switch {
	case in.paused:
		return record.Standby, "replay is paused", true
	case in.task.verb == api.Promote && in.backlog() > 0:
		return record.Standby, "replays its backlog, to be promoted", false
	case in.task.verb == api.Promote:
		return record.Standby, "is being promoted", false
	case in.trouble != "":
		return record.Standby, string(in.trouble), true
	case in.flowing && in.late:
		return record.Standby, "is over a minute behind " + in.source.name, true
	case in.flowing && in.caughtUp:
		return record.Standby, "streams from " + in.source.name, false
	case in.flowing:
		return record.Standby, "catches up with " + in.source.name, false
	case in.source != nil:
		return record.Standby, "hears nothing from " + in.source.name, true
	default:
		return record.Standby, "has no stream", true
	}
}

func (in *instance) snapshot() record.Instance {
	s := record.Instance{Name: in.name, Node: in.node, Routed: in.cluster.route() == in, Written: in.share > 0}
	s.Role, s.State, s.Amiss = in.describe()
	d := in.disk
	if d == nil {
		return s
	}
	if s.Size = d.size; d.timeline == nil {
		return s
	}
	s.Timeline = d.timeline.holding(d.flushed.pos).number
	s.Sent, s.Flushed, s.Replayed = d.flushed.ramp(), d.flushed.ramp(), d.replayed.ramp()
	if in.flowing {
		s.Sent.Value = min(d.flushed.after(wire.Seconds()), in.source.disk.flushed.pos)
	}
	s.Lag, s.Used, s.WAL = in.behind.ramp(), d.used().ramp(), d.wal().ramp()
	return s
}

// record adds to the Recording each instance that is not as its last entry foretold.
func (c *Cluster) record() {
	r, now := c.recorder, record.Time(c.kernel.Now())
	r.Database()
	c.recorded = slices.DeleteFunc(c.recorded, func(last record.Instance) bool {
		gone := c.named(last.Name) == nil
		if gone {
			r.AddInstance(record.Instance{Name: last.Name, Role: record.Gone})
		}
		return gone
	})
	for _, in := range c.instances {
		if c.named(in.name) != in {
			continue
		}
		s := in.snapshot()
		s.At = now
		i := slices.IndexFunc(c.recorded, func(last record.Instance) bool { return last.Name == in.name })
		if i < 0 {
			i, c.recorded = len(c.recorded), append(c.recorded, record.Instance{})
		}
		if !foretold(c.recorded[i].Extend(now), s) {
			c.recorded[i] = s
			r.AddInstance(s)
		}
	}
}

func foretold(a, b record.Instance) bool {
	for _, pair := range [][2]*record.Ramp{{&a.Sent, &b.Sent}, {&a.Flushed, &b.Flushed}, {&a.Replayed, &b.Replayed}, {&a.Lag, &b.Lag}, {&a.Used, &b.Used}, {&a.WAL, &b.WAL}} {
		if x, y := pair[0].Value, pair[1].Value; math.Abs(x-y) <= 1e-3+1e-9*math.Abs(x) {
			pair[0].Value = y
		}
	}
	return a == b
}
