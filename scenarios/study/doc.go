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
// # Details of the methods
//
//   - The loop is measured without its limits, deadband, noise and timeline. On a linear plant, stability is judged by
//     Nyquist's criterion.
//   - Of several crossovers, the one nearest to instability counts, as in python-control. Sampling limits every loop's
//     gain, so a margin that is infinite in theory is only large here.
//   - The filter that is fitted to a script has up to six modes.
//   - On Pods, the margins are only an estimate if most of the loop's lag is the difference between starting and
//     stopping a Pod.
//   - An hpa's load is stepped each way. Its delay margin is about a fall in the load, and is 0 if it already
//     overcorrects.
//   - The response of Pods does not depend on the gains, so [Tune] measures it once and replays it to each controller.
//
// This package is not a stable API.
package study
