// Package study asks how near a loop is to oscillating, and what gains would suit it.
//
// It does what an engineer with a signal analyser does. It opens the simulated loop, injects a
// small signal, and records the response. So sampling, windows and every delay are included
// without being modelled a second time. With the loop open, an unstable loop is as easy to
// measure as a stable one.
//
// A loop that is far from linear has no such response. It is run undisturbed until it settles
// or cycles, and then run again with increasing delay.
//
// This package is not a stable API.
package study
