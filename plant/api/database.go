package api

import (
	"fmt"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Faults and triggers use these kinds to refer to calls and events that bypass the API server.
var (
	// Postgres stands for the calls of a [Database].
	Postgres = &kube.Kind{Name: "Postgres", Outside: true}
	// DiskUsage and InstanceHealth are the events of a controller's collector.
	DiskUsage      = &kube.Kind{Name: "DiskUsage"}
	InstanceHealth = &kube.Kind{Name: "InstanceHealth"}
)

// Database calls the agent that runs beside Postgres in each Pod. The agent answers even while
// Postgres is down. A call takes time, and if the Pod is unreachable it takes the whole
// timeout.
type Database interface {
	Health(ctx *client.Context, instance string, timeout time.Duration) (Health, error)
	Settings(ctx *client.Context, instance string, timeout time.Duration) (Settings, error)
	// Disk measures the disk at the time of the call, as df does.
	Disk(ctx *client.Context, instance string, timeout time.Duration) (Disk, error)
	Run(ctx *client.Context, instance string, timeout time.Duration, c Command) error

	// Disks calls receive with each sample of the disk sensor for the selected clusters, until
	// stop is called. HealthSamples does the same for the health sensor.
	Disks(of func(kube.Key) bool, receive func(Sample[Disk])) (stop func())
	HealthSamples(of func(kube.Key) bool, receive func(Sample[HealthSummary])) (stop func())
}

// Sample is one measurement of all the instances of a cluster. It omits the instances that
// could not be measured.
type Sample[T Disk | HealthSummary] struct {
	Cluster   kube.Key
	Taken     sim.Time
	Instances []T
	// Failed means that the sensor itself has failed.
	Failed bool
}

// Disk is an instance's filesystem, and what the provider says of its volume.
type Disk struct {
	Instance   string
	Used, Size int64
	Resizing   bool
	// NextResize is the earliest time at which the provider allows another resize.
	NextResize sim.Time
}

// Usage returns the share that is used.
func (d Disk) Usage() float64 { return float64(d.Used) / float64(d.Size) }

func (d Disk) String() string {
	text := fmt.Sprintf("%s%% of %s used", record.Number(100*d.Usage()), size(d.Size))
	if d.Resizing {
		text += ", and being resized"
	}
	return text
}

// HealthSummary is the part of an instance's health whose changes should cause an event.
type HealthSummary struct {
	Instance string
	State    string
}

// Data is what an instance's data directory holds.
type Data int

// These are the possible contents of a data directory.
const (
	NoData      Data = iota // the directory has never held data
	PartialData             // it was wiped for a copy that is not complete
	PrimaryData
	StandbyData
)

// Trouble is why an instance cannot do its job.
type Trouble string

// These are the kinds of trouble.
const (
	DiskFull       Trouble = "its disk is full"
	LowLimit       Trouble = "its max_connections is below the primary's"
	Diverged       Trouble = "its WAL has diverged from the primary's"
	WALGone        Trouble = "the primary no longer has the WAL that it needs"
	Foreign        Trouble = "its data is from another database system"
	Disabled       Trouble = "pg_upgrade has disabled its old data directory"
	TargetMissed   Trouble = "its recovery ended before the target"
	NoSuchUpstream Trouble = "nothing answers at the primary's address"
)

// Stage is how far a major upgrade has got, as the disk shows it.
type Stage int

// The stages.
const (
	NotBegun Stage = iota
	Prepared       // there is a new, empty data directory
	Botched        // pg_upgrade was interrupted: the new directory is unusable, and the old one may be disabled
	Upgraded       // the new directory is complete, and has not replaced the old one yet
)

// Health is an instance's own view of itself.
type Health struct {
	Data Data
	// Up means that Postgres accepts connections, and Held that it was stopped on purpose.
	Up, Held bool
	// Busy is the command that is still being carried out, if any.
	Busy    Verb
	Trouble Trouble
	// Fenced marks a primary that refuses writes, and CutOff an agent that
	// cannot reach the API server.
	Fenced, CutOff bool

	Version  int
	Stage    Stage
	Timeline int
	// Flushed and Replayed are positions in the WAL.
	Flushed, Replayed int64
	// Upstream is the instance that a standby has been told to follow, and
	// Streaming means that it has connected and caught up.
	Upstream  string
	Streaming bool
	// Needs is the primary's max_connections, as last seen by a standby in the WAL. The standby's
	// own value must not be lower.
	Needs int
	Slots []Slot
	// Recovering means that Postgres is replaying WAL after a crash, and is not up yet.
	Recovering bool
	// Restored is the RequestedAt of the last restore in the history of its data, or zero.
	Restored record.Time
}

// Slot is a replication slot: the primary keeps the WAL from Position on.
type Slot struct {
	Instance string
	Position int64
	// Lost means that the slot exceeded max_slot_wal_keep_size, and retains no WAL any more.
	Lost bool
}

// State summarizes the health, without the numbers that keep changing.
func (h Health) State() string {
	switch {
	case h.Busy != "":
		return "busy with " + string(h.Busy)
	case h.Data < PrimaryData:
		return "no data"
	case h.Held:
		return "stopped"
	case h.Recovering && h.Trouble == "":
		return "in crash recovery"
	case !h.Up && h.Trouble != "":
		return "down, because " + string(h.Trouble)
	case !h.Up:
		return "down"
	case h.Data == PrimaryData && h.Fenced:
		return "a fenced primary"
	case h.Data == PrimaryData && h.Trouble != "":
		return "a primary, but " + string(h.Trouble)
	case h.Data == PrimaryData:
		return "a primary"
	case h.Trouble != "":
		return "a standby, but " + string(h.Trouble)
	case h.Streaming:
		return "a standby, streaming"
	default:
		return "a standby, not streaming"
	}
}

func (h Health) String() string {
	if !h.Up {
		return h.State()
	}
	return fmt.Sprintf("%s; timeline %d at %s", h.State(), h.Timeline, lsn(h.Flushed))
}

// lsn formats a position in the WAL as Postgres does.
func lsn(position int64) string { return fmt.Sprintf("%X/%08X", position>>32, position&0xffffffff) }

// Settings are an instance's parameters as they are on disk, and as they are in effect. Both
// may differ from the spec.
type Settings struct {
	// InEffect is zero while Postgres is down.
	OnDisk, InEffect Parameters
	// PendingRestart means that a reload has seen a change that it cannot make.
	PendingRestart bool
}

func (s Settings) String() string {
	if s.InEffect == (Parameters{}) {
		return fmt.Sprintf("max_connections %d on disk", s.OnDisk.MaxConnections)
	}
	text := fmt.Sprintf("max_connections %d, work_mem %s", s.InEffect.MaxConnections, decl.FormatMemory(float64(s.InEffect.WorkMem)))
	if s.OnDisk == s.InEffect && !s.PendingRestart { // as at nearly every probe of a long run
		return text
	}
	if waiting := s.OnDisk.ChangesFrom(s.InEffect); waiting != nil {
		text += "; on disk, " + strings.Join(waiting, ", ")
	}
	if s.PendingRestart {
		text += "; pending_restart"
	}
	return text
}

// Database returns the client for the instances, or nil if the plant has no database.
func (s Sensors) Database() Database { return offered[Database](s, DatabasePart) }
