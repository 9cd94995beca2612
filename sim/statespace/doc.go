// Package statespace is the linear algebra of a system with one input and one output,
//
//	dx/dt = A·x + B·u + w
//	y     = C·x + D·u
//
// where w is white noise and time is in seconds. A [System] is those matrices, given directly or made from a
// [Transfer] function. It can say which of its modes a sensor cannot see or an actuator cannot move, and design a
// Kalman filter. A [Model] advances its state exactly, by matrix exponential.
//
// The source is Åström and Murray, Feedback Systems, chapters 6 to 8.
//
// This package is not a stable API.
package statespace
