// Package cli is the command line, one command to a file.
//
// Results go to standard output and all else to standard error. The exit
// status is 0; 1 if an expectation failed or a lane was stopped at a limit; or
// 2 for bad input or usage.
//
// This package is not a stable API.
package cli
