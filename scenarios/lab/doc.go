// Package lab runs a scenario: it builds one world for each lane, applies the
// timeline to it, and gathers the results into a Recording. Start with [Run].
// As each lane ends, it asks sim/diagnosis for the lane's summary.
//
// Every world gets the same seed and the same disturbances, and shares nothing
// that changes with any other. So lanes can run in parallel, and a lane's
// result does not depend on its neighbours or on the number of cores.
//
// A [Sweeper] runs a whole grid of settings and seeds in the same way. It
// records nothing, and keeps only the distribution of each point's metrics.
//
// This package is not a stable API.
package lab
