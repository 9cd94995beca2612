//go:build fidelity && linux

package postgres

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
)

// Conditions on a standby.
const (
	paused  = "pg_get_wal_replay_pause_state() = 'paused'"
	delayed = "exists (select from pg_stat_activity where wait_event = 'RecoveryApplyDelay')"
)

// stateQuery fills a [state], but for its stream.
const stateQuery = `select json_build_object(
	'Up', true,
	'Standby', pg_is_in_recovery(),
	'Timeline', case when not pg_is_in_recovery() then ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int end,
	'Slot', exists (select from pg_replication_slots),
	'MaxConnections', current_setting('max_connections')::int,
	'WorkMem', pg_size_bytes(current_setting('work_mem')),
	'PendingRestart', (select bool_or(pending_restart) from pg_settings))`

// complaints are what a server logs for each trouble, in one version or another.
var complaints = []struct {
	text    string
	trouble api.Trouble
}{
	{"insufficient parameter settings", api.LowLimit},
	{"has already been removed", api.WALGone},
	{"can no longer access replication slot", api.WALGone},
	{"forked off current database system timeline", api.Diverged},
	{"is not in this server's history", api.Diverged},
}

func troubleIn(log string) api.Trouble {
	for _, c := range complaints {
		if strings.Contains(log, c.text) {
			return c.trouble
		}
	}
	return ""
}

// look goes by the servers alone to tell when they are at rest, never by what the model did.
func (p *realPair) look() [2]state {
	states := [2]state{p.servers[first].state(), p.servers[second].state()}
	for _, m := range []member{first, second} {
		s, other := p.servers[m], states[m.other()]
		switch {
		case !states[m].Up:
		case !states[m].Standby && !other.Up:
			s.awaitOrExit("its sender to end", "not exists (select from pg_stat_replication)")
		case !states[m].Standby:
		case other.Up:
			s.awaitStream(&states[m], other.Timeline)
		default:
			s.awaitOrExit("the stream to end", "not exists (select from pg_stat_wal_receiver where status = 'streaming')")
		}
	}
	return states
}

func (s *server) state() (st state) {
	if !s.running() {
		return state{Trouble: s.trouble()}
	}
	must(s.t, json.Unmarshal([]byte(s.query(stateQuery)), &st))
	return st
}

// trouble returns what a server has complained of since it started.
func (s *server) trouble() api.Trouble { return troubleIn(s.logged()[s.runBegan:]) }

// awaitStream waits until a standby has all its primary's WAL and has replayed what it
// will, or else until it says anew why it cannot stream.
func (s *server) awaitStream(st *state, timeline int) {
	end := s.upstream.query("select pg_current_wal_flush_lsn()")
	// Replay is asked about first: after a restart, flushed_lsn stays behind it until there is new WAL.
	caughtUp := fmt.Sprintf("received_tli = %d and (pg_last_wal_replay_lsn() >= '%s' or flushed_lsn >= '%[2]s' and (%s or %s)) from pg_stat_wal_receiver",
		timeline, end, paused, delayed)
	heard := fmt.Sprintf("state = 'streaming' and '%s' <= all (select restart_lsn from pg_replication_slots) from pg_stat_replication", end)
	before := len(s.logged())
	await(s.t, "the standby to catch up, or to complain", func() bool {
		st.Streaming = s.holds(caughtUp) && s.upstream.holds(heard)
		if st.Streaming {
			return true
		}
		st.Trouble = troubleIn(s.logged()[before:])
		return st.Trouble != "" && st.Trouble != api.LowLimit // that stops no stream
	})
	if st.Streaming {
		st.Timeline = timeline
		if s.holds(paused) {
			st.Trouble = s.trouble()
		}
	}
}
