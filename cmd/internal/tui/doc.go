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
// model.go has all the state, and keys.go all that a key can do. index.go indexes a
// run once, as a runIndex with a laneIndex for each lane. view.go then draws a
// screen from each lane's state at the cursor, which package replay works out.
//
// The stepper only draws. Its stops, marks and explanations come from package
// diagnosis, and its rows from the facts in the Recording. It knows no part of the
// plant, so a new part needs no change here.
//
//	layout.go          how the screen is shared out, whatever the cursor
//	lanes.go           the table of lanes
//	clusterpane.go     the cluster view in its place, which package diagram draws
//	charts.go, log.go  the charts and the log beneath it
//	row.go, format.go  a line of the screen; small helpers for its text
//
// In that table a lane is a column, a band is some rows that show the same fact for
// every lane, and a cell is several wordings, of which the longest that fits is
// shown. A section is the bands for one sort of fact, with its requests for rows.
// sections.go lists them:
//
//	signals.go              signals, and beliefs about them
//	entities.go, trouble.go entities; spans, and what is unhealthy
//	queue.go, copies.go     the work queue; several processes
//	reads.go, calls.go      what a reconcile read and asked; what it changed
//	plan.go                 what it set out to change
//	decisions.go            the arithmetic of a controller such as a PID
//
// Moving:
//
//	move.go, play.go, mouse.go  the cursor
//	future.go                   hiding what comes after it
//	steps.go, lines.go          the instants to stop at, and the events to log
//
// A dialog receives the keys while it is open. dialogs.go and prompt.go have the pager, the
// menu and the prompt, from which these are made:
//
//	inspect.go, objects.go, why.go       the lesson and the source; an object; causes
//	whatif.go, save.go                   another run; writing it out
//	quiz.go, questions.go, answers.go  predictions
//
// This package is not a stable API.
package tui
