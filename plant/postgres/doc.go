// Package postgres is the database: instances with their data and WAL, the
// streams between them, and the clients that write to them.
//
// Nothing here is simulated a byte or a commit at a time. Every quantity is a
// position and a rate. Whenever something happens, the cluster first advances
// each position to the present, then settles who is connected to whom and at
// what rates, and then sleeps until the first moment at which one of those must
// change: a standby catches up, a disk fills, a timeout ends. So cost follows
// events, and neither time nor bytes.
//
// Postgres does not protect itself. It promotes when told, knows of no other
// primary, and keeps WAL for a slot until the disk is full. What safety there is
// comes from the agent beside it, which fences a primary that lacks the Lease,
// and from the controller.
//
// Start with cluster.go, which has that cycle, and mover.go, a position with its rate.
//
//	instance.go, task.go, command.go   one Postgres: its life, its long jobs, what it is told
//	wal.go, stream.go, disk.go         the WAL's history, its way to a standby, its room
//	full.go                            what a full disk does
//	clients.go, wait.go                the writers, and what they wait for
//	agent.go, lease.go                 what a controller can ask, and the fence
//	ledger.go, losses.go, downtime.go  the accounts: writes lost, and time without any
//	display.go                         what observers and the Recording are shown
//	config.go, seed.go, disturb.go     options, the state at time zero, faults
//	fleet.go                           all of a lane's clusters
//	part.go, options.go, build.go      the part: its declaration, its keys, how a lane builds it
//	actions.go, senses.go              what the timeline can do; what a controller is given
//	observe.go, metrics.go, findings.go  its signals, metrics and findings
//
// This package is not a stable API.
package postgres
