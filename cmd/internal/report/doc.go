// Package report prints a Recording: as a page for a person, or as JSON, CSV
// or JUnit for a program. It reads the Recording and nothing else.
//
// This package is not a stable API.
package report
