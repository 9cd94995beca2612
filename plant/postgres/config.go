package postgres

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// Config is how Postgres behaves, and its state at time zero.
type Config struct {
	Lag                              time.Duration
	Bandwidth, ReplayRate, CloneRate float64
	// RecoveryRate is zero if crash recovery takes no time of its own.
	RecoveryRate                     float64
	Slots, Rewind                    bool
	Checkpoint                       time.Duration
	Promote, RewindTime, UpgradeTime sim.Delay

	Initial Initial
	Clients ClientConfig
}

// Fields declares the options of Postgres itself.
func (c *Config) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("lag", decl.Duration(&c.Lag), "10ms", "The time from a write on the primary until an up-to-date standby has flushed it."),
		decl.Option("bandwidth", decl.PositiveRate(&c.Bandwidth), "125MB/s", "The maximum rate at which one standby can receive WAL."),
		decl.Option("replayRate", decl.PositiveRate(&c.ReplayRate), "100MB/s", "The maximum rate at which one standby can replay WAL."),
		decl.Option("recoveryRate", decl.PositiveRate(&c.RecoveryRate).OrWord("off", func() { c.RecoveryRate = 0 }), "off",
			"How fast crash recovery replays the WAL since the last checkpoint. That time adds to plant.podStart. With off, recovery takes no extra time."),
		decl.Option("cloneRate", decl.PositiveRate(&c.CloneRate), "100MB/s", "How fast a new standby copies the primary."),
		decl.Option("slots", decl.Bool(&c.Slots), "true", "Whether each standby has a slot. Without one, a standby that falls max_wal_size behind must be cloned again."),
		decl.Option("rewind", decl.Bool(&c.Rewind), "true", "Whether pg_rewind can be used, as it can with checksums or wal_log_hints."),
		decl.Option("checkpoint", decl.Period(&c.Checkpoint), "5m", "checkpoint_timeout. WAL that is no longer needed is removed only at a checkpoint."),
		decl.Option("promoteTime", decl.Delay(&c.Promote), "100ms", "How long a promotion takes, after all flushed WAL has been replayed."),
		decl.Option("rewindTime", decl.Delay(&c.RewindTime), "5s", "How long pg_rewind takes."),
		decl.Option("upgradeTime", decl.Delay(&c.UpgradeTime), "30s", "How long pg_upgrade --link takes. It disables the old data directory after four fifths of this time, before it links the files."),
	}
}

// Initial is the state at time zero.
type Initial struct {
	// DiskUsed is in bytes. DiskShare, a fraction of the disk, is used instead if it is above zero.
	DiskUsed  int64
	DiskShare float64
	// Resizes are how long ago the volumes were resized.
	Resizes []time.Duration
	// Lags holds each standby's initial lag, in order. The last value also applies to any further standbys.
	Lags []time.Duration
}

// Fields declares the options.
func (c *Initial) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("diskUsed", decl.SizeOrShare(&c.DiskUsed, &c.DiskShare), "20%", "The space used on each disk, of which up to max_wal_size is WAL."),
		decl.Option("resizes", decl.List(&c.Resizes, decl.Duration), "", "How long ago each earlier resize of the volumes was. These count against the provider's limit."),
		decl.Option("lag", decl.List(&c.Lags, decl.Duration), "",
			"How far behind the standbys are: one time for all, or one for each. They catch up as fast as bandwidth and replayRate allow. The WAL that they still need is part of diskUsed."),
	}
}

// Used returns how many bytes are initially used on a disk of the given size.
func (c *Initial) Used(size int64) float64 { return float64(c.DiskUsed) + c.DiskShare*float64(size) }

func (c *Initial) lag(standby int) time.Duration {
	if len(c.Lags) == 0 {
		return 0
	}
	return c.Lags[min(standby, len(c.Lags)-1)]
}

// maxInitialLag returns the largest initial lag of any standby.
func (c *Config) maxInitialLag() time.Duration {
	return slices.Max(append([]time.Duration{c.Lag}, c.Initial.Lags...))
}

// Backlog returns the largest initial lag of any standby, and the fewest bytes that the primary's disk must then
// hold: the WAL that it keeps for that standby, the rows written during the lag, and an empty database. A
// negligible backlog counts as zero bytes.
func (c *Config) Backlog(spec api.ClusterSpec) (lag time.Duration, bytes float64) {
	wal, rows := c.Clients.written(c.maxInitialLag())
	if spec.Replicas < 2 || wal < negligibleWAL/2 {
		return c.maxInitialLag(), 0
	}
	if !c.Slots {
		wal = min(wal, float64(spec.Parameters.MaxWALSize))
	}
	return c.maxInitialLag(), wal + rows + emptySize
}

// Load is what the clients ask of the database.
type Load struct {
	// Writes is in commits per second, and WriteRate is in bytes per second.
	Writes, WriteRate float64
	// Growth is the share of the written bytes that stays on the disk as new rows.
	Growth      float64
	Connections int
}

// Fields declares the quantities.
func (l *Load) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("writes", decl.Frequency(&l.Writes), "100/s", "The rate of the clients' commits."),
		decl.Option("writeRate", decl.Rate(&l.WriteRate), "10kB/s", "The rate at which those commits write bytes. All of it goes through the WAL."),
		decl.Option("growth", decl.Percentage(&l.Growth, 0, 100), "100%", "How much of that stays on the disk as new rows. The rest updates rows in place, and continues when tables have filled the disk."),
		decl.Option("connections", decl.Count(&l.Connections, 1, 1_000_000), "20", "How many connections the clients hold. A connection that Postgres refuses writes nothing."),
	}
}

func (l *Load) walRate() float64 { return max(l.WriteRate, l.Writes*commitSize) }

// written returns the bytes of WAL and of new rows that the load produces in d.
func (l *Load) written(d time.Duration) (wal, rows float64) {
	return float64(l.walRate() * d.Seconds()), float64(l.WriteRate * l.Growth * d.Seconds())
}

// ClientConfig is the load at time zero, and how the clients react to a failure.
type ClientConfig struct {
	Load
	Timeout, Retry, Lifetime time.Duration
}

// Fields declares the clients section.
func (c *ClientConfig) Fields() []decl.Field {
	return append(c.Load.Fields(),
		decl.Option("timeout", decl.DurationOrNever(&c.Timeout), "10s", "How long the clients wait on an unresponsive connection before they close it."),
		decl.Option("retry", decl.Period(&c.Retry), "1s", "How often the clients retry when they cannot connect."),
		decl.Option("lifetime", decl.Period(&c.Lifetime), "30m", "How long the clients keep a working connection, even if the Service now routes elsewhere."))
}
