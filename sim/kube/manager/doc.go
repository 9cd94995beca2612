// Package manager runs a controller: it wires informers to a work queue and the
// queue to workers, and it owns retries and backoff.
//
// A controller is a setup function, which is given a [Manager] and says what to
// watch and what to call. [Manager.Reconcile] runs level-triggered code, which is
// given a key and nothing else. [Handle] runs edge-triggered code, which is given
// each event.
//
// A [Host] is the process in which the controller runs. It calls the setup
// function again after each crash, so a crash loses all the state that the
// function created.
//
// # Queues and retries
//
// A key is in a queue once, and with one worker at a time. The priority queue has one entry for a key, so an event
// uses up a pending timer, and objects that were merely listed go last. The key then has the place in line that it
// took when the timer was set, unless the event raised its priority. In the classic queue the timer survives.
//
// After failure n a key waits min(5 ms · 2ⁿ⁻¹, 1000 s); the classic queue adds a shared bucket of 10 a second with a
// burst of 100. Events and resync bypass both. resync is a timer of the controller's own, not the informer's resync.
//
// # How a controller is deployed
//
// These are options of every type.
//
//   - copies: so many processes, named LANE, LANE/2 and on. Counters are summed over them. Faults in events, watches
//     and calls hit them all.
//   - leaderElection: client-go's, with a Lease of 15 s, a deadline of 10 s and a retry of 2 s, or those given.
//   - qps, burst: a token bucket in each process. The metric throttled is the time spent waiting for it.
//   - namespaces, selector, shards: confine its watches and lists. An object that leaves the selector is seen as
//     deleted.
//   - syncPeriod: replays each cache as updates. Unlike resync, it goes through the predicates.
//
// crashController, pauseController and a partition hit the leader, or with no election the first copy that is acting;
// copy picks another. A paused process sends nothing and hears nothing, and then goes on from the same line.
//
// The leader renews every 2 s, and exits once it has failed to for 10 s. It then restarts as a standby. A standby has
// empty caches, and looks at the Lease every 2 to 4.4 s. It takes over once it has seen no change for 15 s by its own
// clock. A leader does not give the Lease up, since no process here ends in good order. The election's calls count in
// apiReads and apiWrites, and are left out of the trace; a fault hits them only with kind: LeaderLease.
//
// This package is not a stable API.
package manager
