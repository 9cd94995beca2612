// Package reporter is a controller that should be idle whenever its cluster is.
//
// Each write causes an event, and each event causes a reconcile. So a reconcile that finds
// nothing wrong must write nothing, or it triggers itself forever. timestamp.go, ownspec.go
// and text.go each show a mistake that writes when it should not.
//
// This package is not a stable API.
package reporter
