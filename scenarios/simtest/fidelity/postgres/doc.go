// Package postgres checks the model of the database against real servers. It has only tests,
// for Linux, behind the build tag fidelity.
//
// A case is a list of steps. Each is taken on a simulated primary and standby, and on a real pair
// made with the programs in the folder that LOOPSIM_POSTGRES names. After every step both must
// look the same. No case says what should happen: the real servers do.
// The tests also pass on PostgreSQL 15.18. Under root, the servers run as nobody.
//
// # What is compared
//
// After every step, the tests compare whether each server is up, its role, timeline and slot, whether it streams or why
// not, its settings and pending_restart, and whether the step was refused. The cases are:
//
//   - An edit, a reload, a revert and a restart, for pending_restart.
//   - Raising and lowering max_connections, in each order. A paused standby is resumed, promoted, and waited for with
//     synchronous_commit on and remote_apply. These cases also compare whether commits hang.
//   - A slot whose standby is away and returns, a dropped slot, and slots under and over max_slot_wal_keep_size. These
//     also compare the WAL retained, to 1 MB, and the size of pg_wal, to 32 MB.
//   - Promotion beside a live primary; after a crash, with the standby level, behind in replay, or away; with
//     asynchronous and synchronous commit; and as a switchover. These also compare, exactly, the acknowledged commits
//     that are lost.
//   - pg_rewind of a primary that crashed ahead of its standby, and of an idle one that stopped after the promotion.
//
// A full disk is tried on a primary alone, whose data directory is a tmpfs. After each step the test compares whether a
// read, an update and an insert succeed, and whether a checkpoint panicked. It is skipped where mounting is refused, as
// it is without root.
//
//   - Tables fill the disk, with WAL at max_wal_size. Five checkpoints, a restart and a larger disk follow. On both
//     sides only inserts fail, each checkpoint panics, and the server recovers by itself.
//   - A slot's WAL fills the disk. Two restarts, a larger disk and another restart follow. On both sides the server
//     stays down until there is room.
//
// The archive is tried on a primary alone. While archive_command fails, both keep every segment that has closed, and
// both free them once it works again. Recovery to a time between two archived commits succeeds on both. It fails on
// both if the time is after the last archived commit.
//
// The three checks of a probe are compared on a server with free connections, with none, and in crash recovery. A
// recovery that is interrupted must begin again at the same checkpoint.
//
// # Known differences
//
//   - The model's WAL has no headers or segments, which is what the tolerances allow for.
//   - The model can read all of the max_wal_size that it keeps. A real checkpoint recycles what no slot or
//     wal_keep_size holds, so a real standby with no slot, or a real rewind, can run out of WAL sooner.
//   - The model makes a slot when a standby first streams, and drops a demoted primary's. Postgres leaves both to its
//     operator.
//   - Times, rates, partitions, a standby's full disk and pg_upgrade are not compared.
//
// This package is not a stable API.
package postgres
