package simtest

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
)

// Postgres is the simulated Postgres in one Pod. Its methods do what pg_ctl, the other tools and SQL would, and wait
// until that is done. If a context ends first, the work goes on.
//
// Postgres does not protect itself: it promotes when it is told to, and knows of no other primary. It dies with its
// container, and nothing but the program starts it again. A host is a Pod's IP, or the DNS name of a Pod or a Service.
type Postgres struct {
	container *trial.Container
	server    *postgres.Server
}

// Postgres returns the Pod's instance. Its data directory is on the volume of that name in the Pod's spec, which is
// a claim or an emptyDir. The scenario must have a [Database].
func (c *Container) Postgres(ctx context.Context, volume string) (*Postgres, error) {
	server, err := c.inner.Postgres(ctx, volume)
	if err != nil {
		return nil, err
	}
	return &Postgres{c.inner, server}, nil
}

// atOnce runs a command that takes no time.
func (p *Postgres) atOnce(ctx context.Context, does string, command func() error) error {
	return p.container.Do(ctx, does, func(done func(error)) { done(command()) })
}

// Init makes a new database in an empty data directory, as initdb does.
func (p *Postgres) Init(ctx context.Context) error {
	return p.atOnce(ctx, "runs initdb", p.server.Init)
}

// Clone copies the primary at a host into an empty data directory, as its standby, as pg_basebackup -R does.
func (p *Postgres) Clone(ctx context.Context, host string) error {
	return p.container.Do(ctx, "runs pg_basebackup from "+host, func(done func(error)) { p.server.Clone(host, done) })
}

// Erase empties the data directory. Postgres must be stopped.
func (p *Postgres) Erase(ctx context.Context) error {
	return p.atOnce(ctx, "deletes the data directory", p.server.Erase)
}

// Start starts Postgres, unless it is running. It is a standby after Clone, Follow or Rewind, and otherwise a primary.
func (p *Postgres) Start(ctx context.Context) error {
	return p.container.Do(ctx, "runs pg_ctl start", p.server.Start)
}

// Stop shuts Postgres down, if it is running. A primary first sends its WAL to the standbys that it can reach.
func (p *Postgres) Stop(ctx context.Context) error {
	return p.atOnce(ctx, "runs pg_ctl stop", func() error {
		p.server.Stop()
		return nil
	})
}

// Wait returns when Postgres is not running.
func (p *Postgres) Wait(ctx context.Context) error { return p.container.Do(ctx, "", p.server.Wait) }

// Follow makes Postgres a standby of a host, as standby.signal and primary_conninfo do. With "", it is a standby that
// streams from nowhere. A primary must be stopped first.
func (p *Postgres) Follow(ctx context.Context, host string) error {
	return p.atOnce(ctx, "sets primary_conninfo to "+cmp.Or(host, "nothing"), func() error { return p.server.Follow(host) })
}

// Promote makes a running standby a primary, on a new timeline, once it has replayed all its WAL.
func (p *Postgres) Promote(ctx context.Context) error {
	return p.container.Do(ctx, "runs pg_ctl promote", p.server.Promote)
}

// Rewind discards the WAL that the primary at a host lacks, and makes Postgres its standby, as pg_rewind -R does.
// Postgres must be stopped.
func (p *Postgres) Rewind(ctx context.Context, host string) error {
	return p.container.Do(ctx, "runs pg_rewind from "+host, func(done func(error)) { p.server.Rewind(host, done) })
}

// PostgresSettings is postgresql.conf. A zero field has Postgres' default.
type PostgresSettings struct {
	// SynchronousStandbys is n in synchronous_standby_names = 'ANY n (*)'.
	SynchronousStandbys int
	// RemoteApply is synchronous_commit = remote_apply.
	RemoteApply bool
	// MaxConnections takes effect at the next start.
	MaxConnections int
	// MaxWALSize and MaxSlotWALKeepSize are in bytes.
	MaxWALSize, MaxSlotWALKeepSize int64
}

// Reload writes postgresql.conf, and has Postgres read it if it is running. Clone and Rewind copy their source's.
func (p *Postgres) Reload(ctx context.Context, s PostgresSettings) error {
	if min(int64(s.SynchronousStandbys), int64(s.MaxConnections), s.MaxWALSize, s.MaxSlotWALKeepSize) < 0 {
		return errors.New("a setting of Postgres is negative: leave it at zero for its default")
	}
	usual := defaultParameters()
	parameters := api.Parameters{
		Synchronous: s.SynchronousStandbys, RemoteApply: s.RemoteApply, MaxConnections: cmp.Or(s.MaxConnections, usual.MaxConnections), WorkMem: usual.WorkMem,
		MaxWALSize: cmp.Or(s.MaxWALSize, usual.MaxWALSize), MaxSlotWAL: cmp.Or(s.MaxSlotWALKeepSize, usual.MaxSlotWAL),
	}
	return p.atOnce(ctx, "", func() error { return p.server.Configure(parameters) })
}

var defaultParameters = sync.OnceValue(postgres.DefaultParameters)

// DropSlot drops a replication slot of a primary. Each standby that connects gets one, named after its Pod.
func (p *Postgres) DropSlot(ctx context.Context, name string) error {
	return p.atOnce(ctx, "drops the slot of "+name, func() error { return p.server.DropSlot(name) })
}

// PostgresStatus is what SQL and pg_controldata would tell of an instance.
type PostgresStatus struct {
	// HasData means that the data directory is not empty, and Standby that it has standby.signal. Running means that
	// Postgres accepts connections.
	HasData, Standby, Running bool
	// Timeline is that of the last WAL that it has. FlushLSN is the end of that, and ReplayLSN how much is applied.
	Timeline            int
	FlushLSN, ReplayLSN int64

	// Upstream is the host that a standby follows, and Streaming means that it has connected and caught up.
	Upstream  string
	Streaming bool
	// Diverged means that a standby cannot stream until it is rewound. NeedsClone means that it never can, because
	// the WAL that it needs is gone, or its primary is another database.
	Diverged, NeedsClone bool

	// Standbys are the Pods that stream from a primary and have caught up, and Slots are its replication slots.
	Standbys, Slots []string
	// DiskUsed and DiskSize are in bytes.
	DiskUsed, DiskSize int64
}

// Status returns the instance's state. It works while Postgres is stopped too.
func (p *Postgres) Status(ctx context.Context) (PostgresStatus, error) {
	var status PostgresStatus
	if err := p.atOnce(ctx, "", func() error {
		h, disk, standbys := p.server.Status()
		status = PostgresStatus{
			HasData: h.Data == api.PrimaryData || h.Data == api.StandbyData, Standby: h.Data == api.StandbyData, Running: h.Up,
			Timeline: h.Timeline, FlushLSN: h.Flushed, ReplayLSN: h.Replayed, Upstream: h.Upstream, Streaming: h.Streaming,
			Diverged: h.Trouble == api.Diverged, NeedsClone: h.Trouble == api.WALGone || h.Trouble == api.Foreign,
			Standbys: standbys, DiskUsed: disk.Used, DiskSize: disk.Size,
		}
		for _, slot := range h.Slots {
			status.Slots = append(status.Slots, slot.Instance)
		}
		return nil
	}); err != nil {
		return PostgresStatus{}, err
	}
	return status, nil
}
