// Package plots draws a Recording as a figure that can go on a slide untouched.
//
// Each kind of figure lays a scene out from the Recording alone. The scene is
// then drawn on gonum/plot's canvases: whole, for a still, or up to a time or a
// lane, for the frames of a build or a GIF.
//
// The layout is our own, and not gonum/plot's axes and legends, because a slide
// needs what those cannot give: lines labelled where they end, no label over
// data, and nothing moving from one frame to the next.
//
// The same Recording and options always give the same bytes.
//
// # Where to start
//
// Follow [Draw], in plots.go. options.go fills in what was left unsaid, lay picks the
// method of a figure that lays the kind out, frames.go takes views of the scene,
// and encode writes them. compare.go is the smallest kind, and the one to copy.
// HTML takes another way, through internal/player.
//
// A figure works inward. Its room is the part of the page that is still empty, and
// each thing drawn at an edge takes some of that. These are shared by the kinds:
//
//	figure.go        the page, its title and its caption
//	axes.go, key.go  time and value axes; the key
//	moments.go       what the timeline did, in a strip above the axis
//	trouble.go       outages, partitions and violations
//	standings.go     how the parts of the plant stood, as ribbons; with shifts.go
//	trial.go         what differs for a Go test's trial
//
// # The kinds
//
// Response, in response.go, is signals over time. It shares the page among panels:
//
//	panel.go                 one chart
//	curve.go, strands.go     a lane's line, and lines that coincide
//	labels.go, outcome.go    each lane's name, and the words beneath it
//	annotate.go              beliefs, overshoot and settling
//	incidents.go, bounds.go  what went wrong, and the scenario's bounds
//	analog.go, load.go       signals that move smoothly; Pods under load
//	answers.go, measured.go  each step of a linear plant; what was measured
//	escape.go                an unstable lane, leaving the scale
//
// Timeline is rows along one axis, which tracks.go draws:
//
//	timeline.go, lives.go    a row to each Pod
//	work.go, decisions.go    a controller's passes; an autoscaler's
//	database.go              a database's rows, and which of them fit
//	clients.go, deeds.go     what its clients felt; what its controller did
//	roles.go, instances.go   each instance
//	fleet.go                 many clusters, in sum
//
// Sequence, in sequence.go, first picks its steps and then draws them:
//
//	script.go, abridge.go    the steps of a count of Pods, and how they are cut to fit
//	arrows.go                a step's arrows
//	beats.go, story.go       a database's steps, whose arrows are in exchange.go
//	rescales.go, cloud.go    both, for an autoscaler and for the cloud
//	trialscript.go           a trial's steps
//
// Loop, in loop.go, is the block diagram, with cascade.go for an autoscaler and
// transfer.go for a linear plant. Compare, in compare.go, is metrics as bars.
//
// # Beyond one run
//
//	DrawSweep  sweep.go, with sweepcurve.go, gamut.go and heatmap.go
//	DrawStudy  study.go, with bode.go and nyquist.go
//	Deck       deck.go, with card.go
//	DrawSite   site.go
//
// This package is not a stable API.
package plots
