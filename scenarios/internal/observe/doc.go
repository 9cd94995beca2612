// Package observe computes a lane's signals, metrics and invariants.
//
// It is told of each change as it happens: by the plant, of what is true, and
// by the controller's client, of what was read and written. It never reads the
// Recording, so the results are the same with recording on or off.
//
// Each signal, metric and invariant is declared here beside its computation.
//
// This package is not a stable API.
package observe
