// Package queues checks the model's work queues and rate limiters against client-go's and
// controller-runtime's. It has only tests, behind the build tag fidelity, and needs no server.
//
// Both sides are given the same seeded random operations. The real ones run in a
// [testing/synctest] bubble, so their times too are exact, and must agree to the nanosecond.
//
// This package is not a stable API.
package queues
