// Package traffic is read load, and what it does to the Pods that serve it.
//
// Requests are shared equally among the Pods in which Postgres is up. Each is
// then an M/M/1 queue: with a rate λ and room for μ, a request takes 1/(μ − λ).
// CPU is in proportion to λ until the limit, and says nothing of how far past
// the limit the load is, which is why an autoscaler climbs out of overload in steps.
//
// This package is not a stable API.
package traffic
