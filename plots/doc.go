// Package plots draws a Recording as a figure that can go on a slide untouched.
//
// Each kind of figure is a file here, and lays a scene out from the Recording
// alone. The scene is then drawn on gonum/plot's canvases: whole, for a still,
// or up to a time or a lane, for the frames of a build or a GIF.
//
// The layout is our own, and not gonum/plot's axes and legends, because a slide
// needs what those cannot give: lines labelled where they end, no label over
// data, and nothing moving from one frame to the next.
//
// The same Recording and options always give the same bytes.
//
// This package is not a stable API.
package plots
