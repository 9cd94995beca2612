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
// Follow [Draw], in plots.go. options.go, defaults.go and crop.go fill in the defaults, layOut calls
// the figure's method for the chosen kind, frames.go takes views of the scene,
// and encode writes them. compare.go is the smallest kind, and the one to copy.
// HTML takes another way, through internal/player.
//
// A figure only draws. Verdicts, findings, waits and moments come from sim/diagnosis, and entities,
// spans, beliefs and the declarations of signals from the Recording. No file here names a part of
// the plant, an action, a signal or a type of controller.
//
// A figure is laid out from the edges inward. Its room is the part of the page that is still
// empty, and each thing drawn at an edge makes that smaller. All the kinds share these files:
//
//	figure.go, marks.go     the page, its title and its caption; ✓, ! and ✗
//	theme.go                a user's colours, font and logo
//	highlight.go            which lanes have a colour
//	headings.go             plain names for signals and metrics; a lane's sentence
//	axes.go, legend.go      time and value axes; the legend
//	keep.go                 choosing the items to show when not all fit
//	notices.go              what the timeline did, in a strip above the axis
//	findings.go, spans.go   outages and incidents; spans of trouble
//	status.go               the status of the plant's parts, as ribbons; with segments.go and copies.go
//
// # The kinds
//
// Response, in response.go, is signals over time. It shares the page among panels:
//
//	panel.go                   one chart
//	curve.go, overlap.go       a lane's line, and lines that coincide
//	labels.go, outcome.go      each lane's name, and the text beneath it
//	annotate.go, landmarks.go  beliefs; peaks, offsets and settling times
//	incidents.go, bounds.go    what went wrong, and the scenario's bounds
//	analog.go, measured.go     signals that move smoothly; what was measured
//	offscale.go                an unstable lane, leaving the scale
//
// Timeline, in timeline.go, is as many tracks as fit, along the time axis of tracks.go:
//
//	troubles.go             incidents, spans, and the waits of the worst finding
//	entities.go, gauges.go  entities that have a row each; their gauges, and a fleet's signals
//	lifetimes.go            entities that are counted, with lifetimerows.go
//	reconciles.go           a controller's reconciles and commands
//	decisions.go            an outer loop's decisions
//
// Sequence, in sequence.go, first picks its steps and then draws them:
//
//	steps.go               which events share a row, and the row's text
//	selection.go           which rows fit, by the diagnosis's moments
//	lifelines.go           the participants
//	arrows.go              a step's arrows
//
// Loop, in loop.go, is the block diagram, with cascade.go for a loop around another and
// transfer.go for a transfer function. Compare, in compare.go, is metrics as bars.
//
// Cluster, in clusterfigure.go, chooses the lanes and the moment. Package cluster lays each picture out:
//
//	clusterpaint.go    paints a picture on the scene
//	clusterframes.go   the frames of a build or a GIF
//	clusterpace.go     the times of a GIF's frames
//
// # Beyond one run
//
//	DrawSweep  sweep.go, with sweepcurve.go, sweepscale.go and heatmap.go
//	DrawStudy  study.go, with bode.go and nyquist.go
//	Deck       deck.go, with card.go and paragraph.go; deckhtml.go and deckmarkdown.go
//	DrawSite   site.go
//
// # What is kept when room is short
//
// A response overlays up to four different lines, or three in the print theme. More lines, different setpoints or a
// busy line get a panel each, if that makes at most 18. An unstable lane may widen the scale by the others' range on
// each side or, if all are unstable, by five times the target's range.
//
// A sequence keeps its steps in this order, and counts the rest:
//
//  1. Violations, and where the findings in the lane's sentence begin, peak and end.
//  2. The steps that `why` goes through, and what led to each.
//  3. Timeline entries, and commands to anything outside the API server.
//  4. Other incidents, and changes in the charted signal, from the first timeline entry on.
//  5. What the scheduler and the kubelets wrote meanwhile.
//
// This package is not a stable API.
package plots
