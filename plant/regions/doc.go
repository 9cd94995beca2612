// Package regions is the part that gives each database a replica in a second region. It declares the options,
// actions and measurements. How that replica follows its primary is in package postgres.
//
// The key remote adds the replica. It streams from the primary with the added latency, or with "follows: archive" it
// fetches WAL from the bucket. The signal remoteLag counts the commits that promoting it now would lose. The lesson is
// region-failover.
//
// # Actions
//
//   - "failRegion: {region: home}" loses a region, and "cutRegions: {for: 5m}" loses the link between the two.
//   - promoteRemote promotes the replica. New connections go to it after remote.redirect. Nothing stops the home
//     primary.
//   - "set: {follower: true}" demotes the home primary, or brings it back as a follower. The operator makes every
//     instance follow the remote one, and rewinds those that have diverged.
//   - demoteRemote, and then "set: {follower: false}", goes back to the home region.
//
// # The replica
//
// The replica is one instance, NAME-remote, which a script can query and command as it does any other. Its own
// Kubernetes cluster is not simulated: it restarts 5s after a failure, always has enough disk, takes the spec's
// parameters, and rewinds or clones itself when it cannot follow. It has no replication slot, and never confirms a
// synchronous commit. A follower's instances each stream from it directly, and take no backups and no major upgrade.
//
// promoteRemote waits until the replica is up, but not until it has caught up, and the replica streams only from a
// primary. So a planned switch loses commits if the replica was not streaming at the demotion, as happens for a few
// seconds after a change of primary.
//
// This package is not a stable API.
package regions
