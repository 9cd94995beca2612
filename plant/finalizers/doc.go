// Package finalizers is the part that watches the clusters' finalizers, and who removes them.
//
// This package is not a stable API.
package finalizers
