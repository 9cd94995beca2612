// Package linear is the textbook's plant: a transfer function with dead time,
//
//	Y(s) = num(s)/den(s) · e^(−delay·s) · (limited U(s) + disturbance(s))
//
// or the same in state space, with process noise and a sensor that may see only some of the states.
//
// Its input moves only in steps, so its state can be advanced exactly over any
// stretch by one matrix exponential. There is no integration step to choose, and
// dead time need not be a multiple of anything.
//
// This package is not a stable API.
package linear
