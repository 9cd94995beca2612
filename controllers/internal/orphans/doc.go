// Package orphans lets a new cluster adopt the objects that an earlier cluster with the same
// name left behind, as a StatefulSet adopts the Pods that match its selector.
//
// This package is not a stable API.
package orphans
