//go:build fidelity && linux

package postgres

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

type story struct {
	name string
	// from changes the parameters that both servers start with, unless it is nil.
	from  func(*api.Parameters)
	steps []step
}

func (s story) parameters() api.Parameters {
	p := api.Parameters{MaxConnections: 100, WorkMem: 4 * decl.MiB, MaxWALSize: 64 * decl.MiB, MaxSlotWAL: api.NoLimit}
	if s.from != nil {
		s.from(&p)
	}
	return p
}

func synchronous(p *api.Parameters) { p.Synchronous = 1 }

var stories = []story{
	{"pending_restart", nil, []step{
		limit(first, 50), edit(first, "work_mem 8MB", func(p *api.Parameters) { p.WorkMem = 8 * decl.MiB }), command(first, api.Reload),
		limit(first, 100), command(first, api.Reload),
		limit(first, 50), command(first, api.Reload), command(first, api.Restart),
	}},

	{"raise the standby first", nil, []step{
		limit(second, 200), command(second, api.Restart), limit(first, 200), command(first, api.Restart),
	}},
	{"raise the primary first", nil, []step{
		limit(first, 200), command(first, api.Restart), commit(5),
		limit(second, 200), command(second, api.Reload), command(second, api.Restart),
	}},
	{"raise while the standby is down, and resume its replay", nil, []step{
		command(second, api.Stop), limit(first, 200), command(first, api.Restart), command(second, api.Start),
		command(second, api.ResumeReplay), command(second, api.Start), limit(second, 200), command(second, api.Start),
	}},
	{"promote a paused standby", nil, []step{
		limit(first, 200), command(first, api.Restart), command(second, api.Promote), limit(second, 200), command(second, api.Start),
	}},
	{"commit through a paused standby", synchronous, []step{
		limit(first, 200), command(first, api.Restart), commit(5),
		edit(first, "remote_apply", func(p *api.Parameters) { p.RemoteApply = true }), command(first, api.Reload), commit(1),
		limit(second, 200), command(second, api.Restart), commit(5),
	}},
	{"lower the primary first", nil, []step{
		limit(first, 50), command(first, api.Restart), limit(second, 50), command(second, api.Restart),
	}},
	{"lower the standby first", nil, []step{
		limit(second, 50), command(second, api.Restart),
		limit(first, 50), command(first, api.Restart), command(second, api.Start),
		limit(second, 100), command(second, api.Start), limit(second, 50), command(second, api.Restart),
	}},

	{"a slot retains WAL until its standby is back", nil, []step{
		command(second, api.Stop), load(100), load(60), command(second, api.Start), checkpoint, measure,
	}},
	{"a slot retains WAL until it is dropped", nil, []step{
		command(first, api.DropSlot), command(second, api.Stop), load(130), command(first, api.DropSlot), measure, checkpoint, measure,
	}},
	{"max_slot_wal_keep_size", func(p *api.Parameters) { p.MaxSlotWAL = 64 * decl.MiB }, []step{
		command(second, api.Stop), load(40), command(second, api.Start),
		command(second, api.Stop), load(130), command(second, api.Start),
	}},

	{"promote beside a live primary", nil, []step{
		command(first, api.Promote), commit(10), command(second, api.Promote), commit(7), countLost,
	}},
	{"fail over to a standby that has kept up", nil, []step{
		commit(20), crash, command(second, api.Promote), countLost,
	}},
	{"fail over to a standby that has yet to replay", nil, []step{
		delayReplay, commit(20), crash, command(second, api.Promote), countLost,
	}},
	{"fail over to an asynchronous standby that was away, and rewind", nil, []step{
		commit(20), command(second, api.Stop), commit(30), crash, limit(second, 120), command(second, api.Start),
		command(second, api.Promote), countLost, command(first, api.Demote), command(first, api.Start), command(first, api.Rewind),
	}},
	{"fail over to a synchronous standby that was away", synchronous, []step{
		commit(20), command(second, api.Stop), commit(1), crash, command(second, api.Start), command(second, api.Promote), countLost,
	}},
	{"switch over", nil, []step{
		commit(20), together(command(first, api.Demote), command(second, api.Promote)), countLost,
	}},
	{"promote before an idle primary has stepped down", nil, []step{
		commit(20), command(second, api.Promote), countLost, command(first, api.Demote), command(first, api.Rewind),
	}},
}
