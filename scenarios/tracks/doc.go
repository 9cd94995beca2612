// Package tracks holds the ways through the course: all of it, a talk, and a workshop.
//
// A track is a list of stops against the clock. It names lessons and exercises, and takes
// their titles, questions and tasks from them, so that `list`, the deck and the site cannot
// disagree with what `run` shows. It adds only what a speaker would: how long to stay, which
// figures to show, and the one sentence to leave with.
//
// This package is not a stable API.
package tracks
