// Package clusters is the part that every plant with a cluster has for what users do to
// it: deleting it, creating it again, and changing the objects that it owns.
//
// This package is not a stable API.
package clusters
