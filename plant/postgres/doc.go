// Package postgres simulates the database: instances with their data and WAL, the
// replication streams between them, and the clients that write to them.
//
// It does not simulate single bytes or commits. Every quantity is a position and a
// rate. When something happens, the cluster first advances each position to the present.
// It then recomputes the connections and the rates, and sleeps until one of them must
// change: a standby catches up, a disk fills, or a timeout ends. So the cost of a run
// depends on its number of events, and not on its length or on the bytes written.
//
// Postgres does not protect itself. It promotes when it is told to, does not know about
// other primaries, and keeps WAL for a slot until the disk is full. Safety comes from the
// controller, and from the agent beside each instance, which fences a primary that does
// not hold the Lease.
//
// Start with cluster.go, which has that cycle, and position.go, which has a position with its rate.
//
//	instance.go, task.go, command.go       one instance: starts and stops, slow tasks, commands
//	wal.go, stream.go, disk.go             timelines, replication, and WAL retention
//	fulldisk.go                            what happens when a disk is full
//	crashrecovery.go, healthcheck.go       the time that a start after a crash takes, and answers to probes
//	bucket.go, archiver.go, restore.go     the archive and its backups; what writes to it; what reads it
//	remote.go                              the replica in another region
//	clients.go                             the clients' connections and commits
//	agent.go, lease.go                     the controller's probes, and fencing
//	accounting.go, losses.go, downtime.go  lost writes and downtime
//	blockers.go, causes.go                 what a database is waiting for, and why an incident happened
//	display.go, entities.go                what observers and the Recording are shown
//	config.go, seed.go, faults.go          options, the state at time zero, and injected faults
//	hosted.go, server.go, postmaster.go    a database whose instances a test's own programs run
//	fleet.go                               all the databases of a lane
//	part.go, options.go, build.go          the part's declaration, its keys, and how a lane builds it
//	actions.go, sensors.go                 the timeline's actions, and the controller's sensors
//	observe.go, metrics.go, findings.go    the part's signals, metrics and findings
//
// # Storage
//
// Each instance has a claim, or with ephemeral: true a disk that goes with its Pod. Provisioning, attaching and
// mounting are separate loops. A volume is on one node at a time, and a node that falls silent keeps it for six more
// minutes.
//
// The kubelet retries a failed mount or filesystem resize after 500 ms, doubling to 2m2s. A CSI sidecar retries a
// failed provision, attach, detach or device resize after 1 s, doubling to 5 minutes.
//
// A resize grows the device and then the filesystem. A claim cannot shrink. The options cooldown and resizesPerDay are
// the provider's limits.
//
// One disk holds tables and WAL. It keeps max_wal_size of WAL, and all that a slot still needs; the rest goes at a
// checkpoint. What a full disk does depends on what needs the room:
//
//   - If a primary's tables need it while its WAL is recycled, it stays up and serves reads. Imports wait, and the
//     share of the clients' writes that clients.growth gives fails. Each checkpoint panics and drops all connections,
//     and the server is back in 200 ms with no restart of its container. A restart succeeds.
//   - If WAL needs it, because a slot holds the WAL or it has not reached max_wal_size, Postgres panics, and cannot
//     start until there is room.
//   - If a standby's tables need it, to replay more than its disk holds, Postgres exits, and cannot start until there
//     is room.
//
// In each case the instance's health reports that its disk is full.
//
// # Replication
//
// A standby has a sent, a flushed and a replayed position. With synchronous: k a commit waits for any k standbys, and
// hangs while there are fewer. A broken stream is tried again every 5 s, and a silent one is dropped after 60 s.
//
// A promotion replays all that was flushed and begins a timeline. It fences nothing and keeps no slots. An instance
// that has WAL past the fork needs a rewind, or a new clone if rewind is off or that WAL is gone. A clean shutdown
// writes a checkpoint, and hands the standbys all its WAL. So a primary that stops after the promotion needs a rewind
// even if it was idle.
//
// The WAL that a standby lacks at time 0, and the rows written meanwhile, are part of initial.diskUsed. A lag that
// they would not fit in is refused.
//
// # Configuration
//
// A parameter has three values: in the spec, on disk, and in effect. A reload applies all but max_connections, which
// shows as pending_restart. A running standby that replays a higher max_connections than its own pauses replay. It
// still confirms flushes, and it shuts down if it is resumed or promoted. A standby whose value is too low refuses to
// start.
//
// pg_upgrade --link disables the old data directory before it links the files, which the model does after four fifths
// of upgradeTime. If it is cut off later than that, Postgres cannot start until the new directory is discarded, which
// enables the old one again.
//
// # Network and clients
//
// Each new Pod has a new IP. A stable name follows it after nameDelay, and a Service after serviceDelay. A Service
// steers new connections only: those that are open stay where they are. A partition is silent, so whoever calls across
// it waits for a timeout.
//
// Clients hold their connections until these fail, fall silent for timeout, or reach their lifetime. Postgres keeps
// three of max_connections for superusers, and clients that it refuses write nothing. A pooler serves them all over
// its own few.
//
// # Fencing
//
// An agent beside each Postgres renews the Lease every 2 s while its instance is the primary that the status names. It
// fences that primary 12 s after the last renewal that succeeded, and the Lease runs out at 15 s. So an API outage of
// more than 12 s stops all writes. With no Lease, nothing fences.
//
// # Signals and metrics
//
//   - lostWrites is the most acknowledged commits that were ever missing from the history that survives. It counts from
//     time 0.
//   - downtime is the time in which clients could not commit, weighted by their share.
//   - primaries counts the instances that would accept a write.
//   - healthy counts the primary, unless its disk is full, and the standbys that stream from it and whose replay is
//     neither paused nor over a minute behind.
//   - replayPauses counts the times that a standby paused for max_connections. Any pause, however short, makes the lane
//     degraded.
//
// An outage that a promotion ended is divided into five phases:
//
//  1. detecting lasts until the controller considers the primary failed, and includes failoverDelay.
//  2. deciding lasts until it orders the promotion, after any wait for a quorum and for the Lease.
//  3. promoting lasts until the standby has replayed its backlog, and is a primary.
//  4. rerouting lasts until clients have reached it.
//  5. standbyWait lasts until it has the synchronous standbys that their commits wait for.
//
// # Simplifications
//
//   - WAL has no segments, so pg_wal may be up to 32 MB smaller than a real one. A slot reserves WAL from its
//     creation.
//   - Timeline numbers are unique in the cluster, where two real primaries could pick the same one. Standbys do not
//     cascade.
//   - Clients are four equal groups that only write, at a steady rate. There are no transactions, locks or vacuum.
//   - Crash recovery takes podStart, or 200 ms after a checkpoint's panic, however much WAL there is, unless you give
//     a recoveryRate.
//   - If tables and WAL are both growing as the disk fills, WAL is taken to run out first. On a real server either
//     may.
//   - A full standby with nothing more to replay stays up, and its restartpoints do not panic.
//   - An attach or a detach counts as soon as it succeeds. The real attach-detach controller has its own backoff, and
//     may notice up to 2m2s later.
//   - Renewals of the Lease are computed, and written only when something could observe them.
//   - A Pooler needs no Pods. A Certificate and a BackupSchedule are plain owned objects.
//
// This package is not a stable API.
package postgres
