// Package catalog is the one list of what a scenario can name: controller
// types, the faults in a controller, and all that the parts of the plant declare.
//
// Whatever is listed here can be written in a file, and appears in its error
// messages, the JSON Schema, `loopsim explain` and the reference page.
//
// This package is not a stable API.
package catalog
