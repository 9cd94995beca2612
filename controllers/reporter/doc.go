// Package reporter is a controller that should be at rest whenever its cluster is.
//
// Each write is an event, and each event a pass. So a pass that finds nothing
// wrong must write nothing, or it wakes itself for ever. The three mistakes here
// each write once too often.
//
// This package is not a stable API.
package reporter
