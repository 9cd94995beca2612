// Package controllertest runs a piece of a controller in a unit test, against a simulated API
// server with no plant.
//
// This package is not a stable API.
package controllertest
