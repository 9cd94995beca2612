// Package tracks holds the routes through the course: the whole course, a talk, and a
// workshop.
//
// A track is a timed list of stops. It names lessons and exercises, and takes their titles,
// questions and tasks from them, so that `list`, the slides and the site cannot disagree with
// what `run` shows. It adds only what a speaker would: how long to spend, which figures to
// show, and one sentence to remember.
//
// This package is not a stable API.
package tracks
