// Package trial runs a real reconciler once, in its own world and synctest bubble, and checks the invariants.
// The world is like a lane's world in package lab. It has an API server, the built-in controllers, the process
// under test, the test's steps and a timeline of faults.
//
// This package is not a stable API.
package trial
