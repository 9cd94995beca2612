// Package postgres checks the model of the database against real servers. It has only tests,
// for Linux, behind the build tag fidelity.
//
// A case is a list of steps. Each is taken on a simulated primary and standby, and on a real pair
// made with the programs in the folder that LOOPSIM_POSTGRES names. After every step both must
// look the same. No case says what should happen: the real servers do.
// The cases of a full disk have a primary alone, on a tmpfs.
//
// This package is not a stable API.
package postgres
