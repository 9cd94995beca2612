// Package janitor deletes a cluster's claims when the cluster is deleted. It keeps a finalizer
// on the cluster until that is done.
//
// A name is not an identity. A cache can go back in time, when its controller restarts and
// connects to an API server that lags. It may then show a terminating cluster whose name now
// belongs to a new cluster. Deleting the old cluster's claims by name deletes the new
// cluster's claims. With a UID as a precondition, the API server refuses that.
//
// This package is not a stable API.
package janitor
