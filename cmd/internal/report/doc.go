// Package report prints results: as a page for a person, or as JSON, CSV, JUnit or
// OpenMetrics for a program. It is given what has been run, and runs nothing.
//
// Start with [Page], in page.go, which is what `loopsim run` prints. Its sections are
// in timeline.go, chart.go, metrics.go (with standard.go), gaps.go and alerts.go.
//
//	of            for a person                   for a program
//	a run         page.go, trace.go              json.go, csv.go, junit.go, openmetrics.go
//	its causes    explanation.go, traceback.go
//	a sweep       sweep.go, points.go, heat.go   sweepdata.go
//	a search      explore.go                     exploredata.go
//	an exercise   grade.go                       gradedata.go
//	a study       margins.go, tuning.go          the same
//
// This package is not a stable API.
package report
