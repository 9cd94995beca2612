// Package fault holds the faults that are armed against one controller.
//
// A timeline entry arms a fault; the controller's client and informers ask,
// at each call and each event, whether one applies. A fault lives outside the
// controller's process, so it outlasts a crash.
//
// This package is not a stable API.
package fault
