// Package tui is the stepper: a debugger for feedback loops.
//
// It is a cursor over a Recording, and never touches the kernel. Stepping and
// rewinding move the cursor. A what-if revises the scenario and runs it again,
// off the main loop; since an entry changes nothing before it fires, the past
// is the same in the new Recording.
//
// One key map drives both the handling of keys and the help. View only formats.
//
// This package is not a stable API.
package tui
