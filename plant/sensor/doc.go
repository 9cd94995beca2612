// Package sensor models how a controller measures a true value.
//
// A sensor samples once a period, averages over a window, adds noise, and
// delivers each sample after a delay. Period, window and delay all make the
// reading older than the truth, and a loop that acts on old readings keeps
// pushing after the gap has closed. With no period there are no samples: each
// read measures afresh, through the same window, noise and delay.
//
// This package is not a stable API.
package sensor
