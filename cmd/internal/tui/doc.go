// Package tui is the stepper: a debugger for feedback loops.
//
// It is a cursor over a Recording, and never touches the kernel. Stepping and
// rewinding move the cursor. A what-if revises the scenario and runs it again,
// off the main loop; since an entry changes nothing before it fires, the past
// is the same in the new Recording.
//
// One key map drives both the handling of keys and the help. View only formats.
//
// # Where to start
//
// model.go has all the state, and keys.go all that a key can do. take.go indexes a
// run once: a take is one run, and a track is one lane of it. view.go then draws a
// screen from each lane's state at the cursor, which package replay works out.
//
//	layout.go          how the screen is shared out, whatever the cursor
//	lanes.go           the table of lanes
//	charts.go, log.go  the charts and the log beneath it
//	row.go, words.go   a line of the screen; small helpers for its text
//
// In that table a lane is a column, a band is some rows that tell the same thing of
// every lane, and a cell is several wordings, of which the longest that fits is
// shown. To add a row, write a method of column that returns a cell, and list it
// among the bands of its plant:
//
//	pods.go, queue.go                       a count of Pods, and the work queue
//	database.go, instances.go, dealings.go  a database, and what was asked of it and told
//	linear.go, scaling.go, regulation.go    a linear plant, an autoscaler, and what they share
//	standings.go, copies.go                 any other part, and fleets; several processes
//	trial.go                                a Go test's trial
//
// Moving:
//
//	move.go, play.go, mouse.go  the cursor
//	steps.go, lines.go          the instants to stop at, and the events to log
//	moments.go                  the stops of a loop that answers "how much",
//	                            with linearmoments.go and scalingmoments.go
//
// A dialog takes the keys for a while. dialogs.go and prompt.go have the pager, the
// menu and the prompt, from which these are made:
//
//	inspect.go, objects.go, why.go       the lesson and the source; an object; causes
//	whatif.go, save.go                   another run; writing it out
//	quiz.go, questions.go, forecasts.go  predictions
//
// This package is not a stable API.
package tui
