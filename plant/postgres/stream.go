package postgres

import (
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	retryInterval   = 5 * time.Second  // wal_retrieve_retry_interval
	receiverTimeout = 60 * time.Second // wal_receiver_timeout
	// lagLimit is how far behind a healthy standby may be.
	lagLimit = time.Minute
	// networkDelay is the part of the lag that WAL spends between sent and flushed.
	networkDelay = time.Millisecond
)

// stream is a standby's connection to its primary.
type stream struct {
	// source is the primary, or nil while the standby is disconnected. It then tries to connect at nextTry, and every
	// retryInterval after that.
	source    *instance
	sourceRun int
	nextTry   sim.Time
	// flowing is false when the network has dropped the stream's packets since silentSince. Neither end knows that
	// until the timeout.
	flowing     bool
	silentSince sim.Time
	// caughtUp is set when the standby first catches up, and stays set while it is connected. Only then can it confirm
	// a synchronous commit.
	caughtUp bool
	paused   bool
	// behind is the standby's lag, as of the last recompute.
	behind line
	// late means that the lag is above lagLimit.
	late     bool
	slowness []*Slowness
}

// Slowness is a fault that slows down a standby.
type Slowness struct {
	// Replay means that the standby receives WAL at the usual speed, and is slow to apply it.
	Replay bool
	Lag    time.Duration
	// Rate is the limit in bytes per second, or zero for no limit.
	Rate float64

	cause sim.Cause
}

// streamLimits returns a standby's delay and highest rate for receiving WAL or, if replay is set, for replaying
// it.
func (in *instance) streamLimits(replay bool) (lag time.Duration, rate float64) {
	config := &in.cluster.config
	lag, rate = config.Lag, config.Bandwidth
	if replay {
		lag, rate = 0, config.ReplayRate
	} else if region := in.cluster.region; in.source != nil && in.source.isRemote() != in.isRemote() {
		lag, rate = lag+region.Latency, min(rate, region.Bandwidth)
	}
	for _, s := range in.slowness {
		if s.Replay == replay {
			lag = max(lag, s.Lag)
			if s.Rate > 0 {
				rate = min(rate, s.Rate)
			}
		}
	}
	return lag, rate
}

func (in *instance) disconnect() {
	in.source, in.flowing, in.caughtUp = nil, false, false
	in.nextTry = in.cluster.kernel.Now() + retryInterval
}

// upstream returns the instance at the address that a standby was given, or nil.
func (in *instance) upstream(a *alarm) *instance {
	c := in.cluster
	if c.hosting != nil {
		return c.instanceAt(in.disk.upstream)
	}
	if !c.network.ByIP {
		if other := c.instanceNamed(in.disk.upstream); other != nil && a.due(other.resolvableAt) {
			return other
		}
		return nil
	}
	if i := slices.IndexFunc(c.instances, func(other *instance) bool { return other.container.IP() == in.disk.upstreamIP }); i >= 0 {
		return c.instances[i]
	}
	return nil
}

// streamError says why a primary cannot stream to a standby, or returns "".
func (in *instance) streamError(primary *instance) api.Trouble {
	d, from := in.disk, primary.disk
	shared, related := d.timeline.shared(d.flushed.pos, from.timeline)
	switch s := from.slot(in.name); {
	case !related || d.timeline.version != from.timeline.version:
		return api.Foreign
	case shared < d.flushed.pos-epsilon(shared):
		return api.Diverged
	case s != nil && s.lost || d.flushed.pos+negligibleWAL <= from.oldest.pos+1:
		return api.WALGone
	default:
		return ""
	}
}

// updateStream checks a standby's connection, and reconnects it if it has none.
func (in *instance) updateStream(a *alarm) {
	if in.source != nil {
		in.checkStream(a)
	}
	if in.source != nil || in.task.verb == api.Promote || in.disk.upstream == "" || in.fetchesFromArchive() {
		return
	}
	c, primary, trouble := in.cluster, in.upstream(a), api.Trouble("")
	switch {
	case primary == nil && c.network.ByIP:
		trouble = api.NoSuchUpstream
	case primary == nil || !primary.isPrimary() || !c.reaches(in.node, primary.node):
		primary = nil
	default:
		trouble = in.streamError(primary)
	}
	// No alarm is set for a retry that would have the same result.
	if trouble == in.trouble && (trouble != "" || primary == nil) || !a.tick(in.nextTry, retryInterval) {
		return
	}
	in.trouble = trouble
	if in.isRemote() { // its host may have to rewind or clone it
		c.markDirty()
	}
	if trouble != "" {
		in.emit(record.Troubled, max(in.cause, c.causeOf(in.disk.upstream)), "cannot stream from "+in.disk.upstream+", because "+string(trouble))
	} else if primary != nil {
		in.connect(primary)
		in.emit("", max(in.cause, primary.cause), "streams from "+primary.name)
	}
}

func (in *instance) connect(primary *instance) {
	in.source, in.sourceRun, in.flowing, in.disk.timeline = primary, primary.run, true, primary.disk.timeline
	if in.usesSlotOn(primary) && primary.disk.slot(in.name) == nil {
		primary.disk.slots = append(primary.disk.slots, &slot{name: in.name, line: line{pos: in.disk.flushed.pos}})
	}
}

// usesSlotOn reports whether a primary keeps WAL for the instance. A stream between the regions has no slot.
func (in *instance) usesSlotOn(primary *instance) bool {
	return in.cluster.config.Slots && in.isLocal() && primary.isLocal()
}

func (in *instance) checkStream(a *alarm) {
	c, source := in.cluster, in.source
	if !c.reaches(in.node, source.node) {
		if in.flowing {
			in.flowing, in.silentSince, in.cause = false, a.now, c.trigger
		}
		if a.due(in.silentSince + receiverTimeout) {
			in.disconnect()
			in.emit("", in.cause, "times out on its stream from "+source.name)
		}
		return
	}
	in.flowing = true
	if !source.isPrimary() || source.run != in.sourceRun {
		in.disconnect()
		in.emit("", source.cause, "loses its stream from "+source.name)
	} else if in.streamError(source) != "" {
		in.disconnect()
	} else if lag, _ := in.streamLimits(false); !in.caughtUp {
		sent, _ := in.disk.timeline.at(a.now - lag)
		in.caughtUp = in.disk.flushed.pos >= sent.wal.pos-epsilon(sent.wal.pos)
	}
}

// behind returns the end of a timeline as it was lag ago.
func (t *timeline) behind(a *alarm, lag time.Duration) line {
	s, until := t.at(a.now - lag)
	if until != sim.Never {
		a.due(until + lag)
	}
	return s.wal
}

// planStream sets the rates at which a standby flushes and replays.
func (in *instance) planStream(a *alarm) {
	d := in.disk
	if lag, rate := in.streamLimits(false); in.flowing {
		sent := d.timeline.behind(a, lag)
		d.flushed.advanceToward(a, rate, sent)
		if s := in.source.disk.slot(in.name); s != nil {
			s.line = d.flushed.line
		}
		if !in.caughtUp && d.flushed.pos >= sent.pos {
			in.cluster.markDirty()
		}
	} else if in.fetchesFromArchive() {
		in.cluster.remote.planFetch(a)
	} else {
		d.flushed.place(d.flushed.pos)
	}

	lag, rate := in.streamLimits(true)
	at := d.timeline.pointAt(d.replayed.pos)
	bounds := []line{d.flushed.line}
	if lag > 0 && in.task.verb != api.Promote {
		bounds = append(bounds, d.timeline.behind(a, lag))
	}
	if pause := d.timeline.firstAbove(at, in.settings.MaxConnections); !math.IsInf(pause, 1) {
		bounds = append(bounds, line{pos: pause})
	}
	d.replayed.advanceToward(a, rate, bounds...)
	if at.maxConnections > in.settings.MaxConnections && !in.paused {
		in.paused = true
		in.cluster.ReplayPauses++
		in.cluster.pause = in.emit(record.Troubled, in.cluster.causeOf(d.upstream), "pauses its replay, because "+string(api.LowLimit))
		in.cluster.markDirty()
	}
}

// lag returns the age of the oldest write of a timeline that a standby has not
// replayed, in seconds.
func (in *instance) lag(a *alarm, t *timeline) line {
	pos, rate := in.disk.replayed.pos, in.disk.replayed.rate
	at := t.pointAt(pos)
	if math.IsInf(at.written, 1) {
		return line{}
	}
	a.whenGapCloses(at.edge-pos, rate)
	return line{max(math.Round((a.now.Seconds()-at.written)*1e6)/1e6, 0), record.Tidy(1 - float64(at.secondsPerByte*rate))}
}
