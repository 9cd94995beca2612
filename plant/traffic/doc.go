// Package traffic is read load, and what it does to the Pods that serve it.
//
// Requests are shared equally among the Pods in which Postgres is up. Each is
// then an M/M/1 queue: with a rate λ and room for μ, a request takes 1/(μ − λ).
// CPU is in proportion to λ until the limit, and says nothing of how far past
// the limit the load is, which is why an autoscaler climbs out of overload in steps.
//
// # Load
//
// traffic is read load, which the Pods that serve share equally. changeTraffic gives a step, a ramp or a spike,
// waveTraffic a sine, and load.traffic a CSV file. A ramp has 200 stairs, and a wave 360 a period.
//
//   - utilization: each Pod's share over its capacity, plus any start-up burst, up to its limit. So an overloaded Pod
//     understates the need.
//   - latency: that of an M/M/1 queue, 1 ÷ (spare requests a second), up to timeout.
//   - needed: the fewest Pods that meet the lane's target, and at least its minimum. A lane with no autoscaler has the
//     first one's target.
//   - timeOverloaded, replicaHours: the time with no spare capacity; the bill.
//
// Under an autoscaler needed is the setpoint of overshoot and converges, which allows the tolerance, rounded up to a
// Pod. sensors.cpu is the metrics pipeline. A Pod has no metric in its first 10 s.
//
// Requests that cannot be served are dropped, and leave no backlog. Traffic does not slow a database's replication or
// writes.
//
// This package is not a stable API.
package traffic
