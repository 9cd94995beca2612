// Package classic holds the controllers of a first course in control theory, which compute a
// control signal from an error: onoff.go and pid.go. A PID controller can also count what is in flight
// (smith.go), and act before an error shows (feedforward.go).
//
// They know nothing about what they control. Each is given an [api.Process], which is either a
// transfer function's sensor and actuator or, in replicas.go, a cluster's CPU and its replica
// count.
//
// This package is not a stable API.
package classic
