// Package scene is a figure as a list of marks, laid out once and then drawn
// on any of gonum/plot's canvases.
//
// Between the layout and the canvas stands this list, for two reasons. Every
// label has a known box, so one can be placed where it covers nothing, and a
// test can check that none does. And every mark says from when, and in which
// lane, it is to be seen, so the frames of a build are views of one layout and
// nothing moves between them.
//
// Coordinates run right and down from the top left, in units of a 1920 by 1080
// slide.
//
// This package is not a stable API.
package scene
