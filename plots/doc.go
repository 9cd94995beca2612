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
// A figure only draws. Verdicts, findings, waits and moments come from sim/diagnosis, and entities,
// spans, beliefs and the declarations of signals from the Recording. No file here names a part of
// the plant, an action, a signal or a type of controller.
//
// A figure works inward. Its room is the part of the page that is still empty, and
// each thing drawn at an edge takes some of that. These are shared by the kinds:
//
//	figure.go, marks.go     the page, its title and its caption; ✓, ! and ✗
//	axes.go, key.go         time and value axes; the key
//	keep.go                 which few of many to show
//	moments.go              what the timeline did, in a strip above the axis
//	findings.go, shades.go  outages and mishaps; spans of trouble
//	standings.go            how the parts of the plant stood, as ribbons; with spans.go and shifts.go
//
// # The kinds
//
// Response, in response.go, is signals over time. It shares the page among panels:
//
//	panel.go                   one chart
//	curve.go, strands.go       a lane's line, and lines that coincide
//	labels.go, outcome.go      each lane's name, and the words beneath it
//	annotate.go, landmarks.go  beliefs; peaks, offsets and settling times
//	incidents.go, bounds.go    what went wrong, and the scenario's bounds
//	analog.go, measured.go     signals that move smoothly; what was measured
//	escape.go                  an unstable lane, leaving the scale
//
// Timeline, in timeline.go, is as many tracks as fit, along the axis of tracks.go:
//
//	troubles.go             mishaps, spans, and the waits of the worst finding
//	entities.go, gauges.go  entities that have a row each; their gauges, and a fleet's signals
//	lives.go, liferows.go   entities that are counted
//	work.go, decisions.go   a controller's reconciles and commands; an outer loop's decisions
//
// Sequence, in sequence.go, first picks its steps and then draws them:
//
//	steps.go               which events share a row, and its words
//	script.go              which rows fit, by the diagnosis's moments
//	parties.go, arrows.go  the lifelines; a step's arrows
//
// Loop, in loop.go, is the block diagram, with cascade.go for a loop around another and
// transfer.go for a transfer function. Compare, in compare.go, is metrics as bars.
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
