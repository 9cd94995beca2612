// Package signal says how a signal is shown: the ticks of its axis, its extent and
// its line. The figures and the player share it, so that they agree.
//
// This package is not a stable API.
package signal
