// Package fleet is the parts that watch many clusters: how long each takes to converge,
// and what they cost the controller under test.
//
// This package is not a stable API.
package fleet
