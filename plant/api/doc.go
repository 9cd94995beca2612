// Package api is all that a controller may know of the plant: the kinds of
// object that it reads and writes, and the sensors that it can ask.
//
// What is true lives in the rest of plant, which no controller imports.
//
// This package is not a stable API.
package api
