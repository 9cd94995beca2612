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
// replaces a pending timer. The key keeps the place in line that it took when the timer was set, unless the event
// raised its priority. Objects that were only listed go last. In the classic queue, the timer survives an event.
//
// After failure n a key waits min(5 ms · 2ⁿ⁻¹, 1000 s). The classic queue adds a shared token bucket of 10 a second,
// with a burst of 100. Events and resync bypass both limits.
//
// # How a controller is deployed
//
// Every type of controller has these options:
//
//   - copies is the number of processes, which are named LANE, LANE/2 and so on. Counters are summed over them. Faults
//     in events, watches and calls hit them all.
//   - leaderElection is client-go's. By default the Lease lasts 15 s, the renew deadline is 10 s and the retry period 2
//     s.
//   - qps and burst set a token bucket in each process. The metric throttled is the time spent waiting for it.
//   - namespaces, selector and shards limit its watches and lists.
//   - syncPeriod is the informer's resync, which replays each cache as updates through the predicates. The option
//     resync is a timer of the controller's own, and bypasses them.
//
// The actions crashController, pauseController and partition hit the leader or, with no election, the first copy that
// is acting. Their option copy picks another. A paused process sends and receives nothing, and then continues from the
// same line.
//
// # Leader election
//
// The leader renews every 2 s, and exits once it has failed to for 10 s. It then restarts as a standby. A standby has
// empty caches, and reads the Lease every 2 to 4.4 s. It takes over once it has seen no change for 15 s by its own
// clock. A leader never releases the Lease, even when it shuts down cleanly.
//
// The election's calls count in apiReads and apiWrites, and are left out of the trace. A fault hits them only with
// "kind: LeaderLease".
//
// This package is not a stable API.
package manager
