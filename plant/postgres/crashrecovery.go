package postgres

import (
	"fmt"
	"math"
	"time"

	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

var _ nodes.Recoverer = (*instance)(nil)

// redo is what a data directory needs for crash recovery. It is kept only if there is a recoveryRate. A checkpoint
// runs at each multiple of checkpoint_timeout, and after each max_wal_size of WAL. Neither is simulated as an event.
type redo struct {
	// checkpointed is the position in the WAL of the last timed checkpoint, or of the server's start.
	checkpointed float64
	// unrecovered is the WAL that the next start must replay. Recovery takes no checkpoint until it ends, so a start
	// that is interrupted leaves all of it to do again.
	unrecovered float64
}

// noteTimedCheckpoint notes the last timed checkpoint from a time until now, during which the rates were constant.
func (in *instance) noteTimedCheckpoint(from, now sim.Time) {
	config, d := &in.cluster.config, in.disk
	if config.RecoveryRate == 0 {
		return
	}
	if last := now - 1 - (now-1)%config.Checkpoint; last >= from {
		d.checkpointed = d.replayed.after(-(now - last).Seconds())
	}
}

// noteStop works out what the next start must replay. A clean shutdown ends with a checkpoint.
func (in *instance) noteStop(clean bool) {
	d := in.disk
	if !in.up || in.cluster.config.RecoveryRate == 0 {
		return
	}
	d.unrecovered = 0
	if !clean {
		d.unrecovered = math.Mod(max(d.replayed.pos-d.checkpointed, 0), float64(max(in.settings.MaxWALSize, segment)))
	}
	d.checkpointed = d.replayed.pos
}

func (in *instance) replayTime() time.Duration {
	if in.disk.unrecovered < 1 {
		return 0
	}
	return time.Duration(min(in.disk.unrecovered/in.cluster.config.RecoveryRate*1e9, float64(sim.MaxDuration))).Round(time.Microsecond)
}

// Recover starts crash recovery, if the last run did not end cleanly.
func (in *instance) Recover() time.Duration {
	takes, k := in.replayTime(), in.cluster.kernel
	if takes > 0 {
		in.cluster.markDirty()
		text := fmt.Sprintf("begins crash recovery, which needs %s to replay the %s of WAL since its last checkpoint", record.Time(takes), decl.RoundSize(in.disk.unrecovered))
		k.SetCause(in.emit("", k.Cause(), text))
	}
	return takes
}

// RecoveryHold is the wait for crash recovery.
func (in *instance) RecoveryHold() record.Hold {
	return record.Hold{
		Code: "crash-recovery", Holder: in.name, Cause: in.cause,
		Text:   fmt.Sprintf("%s was replaying %s of WAL in crash recovery", in.name, decl.RoundSize(in.disk.unrecovered)),
		Option: record.Halve("plant.postgres.checkpoint", record.Time(in.cluster.config.Checkpoint)),
	}
}

// inCrashRecovery is true after a restart of the container, and after a panic that the postmaster survived.
func (in *instance) inCrashRecovery() bool { return in.recovering || in.container.Recovering() }
