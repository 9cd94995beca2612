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
// This package is not a stable API.
package postgres
