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
// This package is not a stable API.
package postgres
