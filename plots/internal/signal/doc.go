// Package signal says how a signal is shown: the ticks of its axis, its extent, its
// line, and the firings of the timeline that are marked on it. The figures and the
// player share it, so that they agree.
//
// This package is not a stable API.
package signal
