// Package lab runs a scenario: it builds one world for each lane, lets the
// timeline loose on it, and gathers the results into a Recording.
//
// Every world gets the same seed and the same disturbances, and shares nothing
// that changes with any other. So lanes can run in parallel, and a lane's
// result does not depend on its neighbours or on the number of cores.
//
// This package is not a stable API.
package lab
