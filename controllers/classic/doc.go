// Package classic holds the controllers of a first course in control theory,
// which answer "how much": onoff.go and pid.go.
//
// They know nothing of what they steer. Each is given an [api.Process], which is
// a transfer function's sensor and actuator or, in replicas.go, a cluster's CPU
// and its replica count.
//
// This package is not a stable API.
package classic
