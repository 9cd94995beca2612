// Package runbook is what people write before they write an operator: a loop in
// a shell, or a handler for each alert.
//
// Both work, on a good day. What they lack shows when two things happen at
// once: they keep what they know in memory, fence nothing, and promote the
// first standby that answers.
//
// This package is not a stable API.
package runbook
