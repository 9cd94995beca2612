// Package runbook is what people write before they write an operator for a database: a loop in
// a shell script (watchdog.go), or a handler for each alert (edge.go).
//
// Both work when one thing fails at a time. Their weaknesses show when two things happen at
// once: they keep their state in memory, never fence the old primary, and promote the first
// standby that answers.
//
// This package is not a stable API.
package runbook
