// Package scene is a figure as a list of marks, laid out once and then drawn
// on any of gonum/plot's canvases.
//
// The list separates the layout from the canvas, for two reasons. Every
// label has a known box, so it can be placed where it covers nothing, and a
// test can check that. And every mark says from when, and in which
// lane, it is visible, so the frames of a build are views of one layout and
// nothing moves between them.
//
// Coordinates run right and down from the top left, in units of a 1920 by 1080
// slide.
//
// This package is not a stable API.
package scene
