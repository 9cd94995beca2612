// Package study asks how near a loop is to oscillating, and what gains would suit it.
//
// It does what an engineer with a signal analyser does. It cuts the simulated
// loop open, sends in a small signal, and records what comes back, so sampling,
// windows and every delay count without being modelled a second time. With the
// loop open, an unstable one is as easy to measure as a stable one.
//
// A loop that is far from linear has no such response. It is left alone until it
// rests or cycles, and then given more and more delay.
//
// This package is not a stable API.
package study
