// Package archive is the part that gives the databases a bucket, for their WAL and their base backups. It declares
// the options, actions and measurements. What Postgres does with the bucket is in package postgres.
//
// # Archiving
//
// The primary uploads each 16MiB segment of WAL once it is full, or when the option timeout has passed since the last
// upload. A segment that is closed early still takes 16MiB. WAL stays on the disk until it is archived. Under heavy
// load, segments are uploaded in batches, 5s apart.
//
// While the bucket is down, the archiver retries every minute, and whenever a segment is closed. It runs only while
// Postgres does. An instance that is cut off from everything cannot reach the bucket either.
//
// A clean shutdown archives all its WAL. A promoted standby does not archive what its primary had left behind, so the
// archive then has a gap. It also has one for any time in which the option enabled is false.
//
// The signal recoveryPoint counts the commits that losing the cluster now would lose. With a steady load it peaks at
// the commits of one timeout, or of one segment if that fills sooner.
//
// # Backups and restores
//
// A base backup takes the tables' size divided by plant.bucket.uploadRate, and then waits for its WAL. The schedule
// follows the scenario's start and its time zone. A restart or an outage abandons the backup.
//
// A restore erases the primary's data, downloads the last backup that ended before the target, and replays the WAL
// since. It fails unless the archive has a commit after the target. Commits after a target that the user chose do not
// count as lost. The metric recoveryTime is the time from the request for a restore until clients can commit again.
//
// The operator takes the scheduled backups, makes up one that it missed, and takes one after a gap. Before a restore it
// checks that the archive reaches the target with no gap, and waits if the WAL is still on its way. Once a restore has
// begun, it promotes no standby that lacks the restored data, so if the primary's node dies, the clients wait for its
// Pod. It reports in the conditions Archiving and Restored. A script has ctx.archive, whose restore checks nothing.
//
// # Simplifications
//
// Transfers do not share the bucket's bandwidth. A restore is always in place, and no probe interrupts one.
//
// This package is not a stable API.
package archive
