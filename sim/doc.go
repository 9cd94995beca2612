// Package sim is a discrete-event kernel: a virtual clock, timers, processes
// and random streams.
//
// Nothing happens between events, so the clock jumps from one to the next and
// an idle month costs nothing. One seed decides a whole run: time is an
// integer, events of one instant fire in the order they were scheduled, and
// each component draws from a stream of its own.
//
// A [Timer] is a callback. A [Process] is straight-line code that can sleep,
// which is how a reconciler waits for an API call while the world moves on.
// Only one of them runs at a time, so a model needs no locks.
//
// This package is not a stable API.
package sim
