// Package orphans lets a new cluster take over what an earlier one of its name was
// deleted without, as a StatefulSet takes over the Pods that match its selector.
//
// This package is not a stable API.
package orphans
