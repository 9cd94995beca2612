// Package lessontest picks the lessons that a viewer's tests go through.
//
// To draw, step and print every lesson in every way takes minutes. So go test
// takes one lesson of each sort of plant, and go test -tags thorough takes all.
// It also has the recording of a Go test, which they cannot make themselves.
//
// This package is not a stable API.
package lessontest
