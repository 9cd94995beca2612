// Package clusters has the actions that a user takes on a cluster: deleting it, creating it
// again, and changing the objects that it owns. Every plant with a cluster has this part.
//
// This package is not a stable API.
package clusters
