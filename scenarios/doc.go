// Package scenarios is the course: the lessons in this folder, embedded in the
// binary.
//
// A lesson is an ordinary scenario file with a text, at least two lanes and an
// expect. Nothing in the simulator knows of any of them.
//
// This package is not a stable API.
package scenarios
