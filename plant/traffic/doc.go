// Package traffic is read load, and what it does to the Pods that serve it.
//
// Requests are shared equally among the Pods in which Postgres is up. Each is
// then an M/M/1 queue: with a rate λ and room for μ, a request takes 1/(μ − λ).
// CPU is in proportion to λ until the limit, and says nothing of how far past
// the limit the load is, which is why an autoscaler climbs out of overload in steps.
//
// The action changeTraffic gives a step, a ramp or a spike, waveTraffic gives a sine, and the key load.traffic reads a
// CSV file. A ramp has 200 steps, and a wave has 360 in each period.
//
// # Signals and metrics
//
//   - utilization is each Pod's share of the load over its capacity, plus any start-up burst, up to its limit.
//   - latency is the time that a request takes, up to the option timeout.
//   - needed is the fewest Pods that meet the lane's target, and at least its minimum. A lane with no autoscaler uses
//     the first autoscaler's target.
//   - timeOverloaded is the time with no spare capacity, and replicaHours is the cost of the Pods.
//
// Under an autoscaler, needed is the setpoint for overshoot and for the invariant converges, which allows the
// tolerance, rounded up to a Pod. The key sensors.cpu is the metrics pipeline. A Pod has no metric in its first 10 s.
//
// # Simplifications
//
// Requests that cannot be served are dropped, and leave no backlog. Traffic does not slow a database's replication or
// writes.
//
// This package is not a stable API.
package traffic
