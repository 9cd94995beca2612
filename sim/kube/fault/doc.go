// Package fault holds the faults that are injected into one controller.
//
// A timeline entry arms a fault. On each call and each event, the controller's
// client and informers check whether a fault applies. Faults are stored outside
// the controller's process, so they survive a crash.
//
// This package is not a stable API.
package fault
