// Package janitor deletes a cluster's claims when the cluster is deleted, and holds a
// finalizer on it until it has.
//
// A name is not an identity. A cache can go back in time, when its controller
// restarts onto an API server that lags, and then shows a cluster being deleted whose
// name is by now another's. Whatever is done to that cluster's claims by name is done
// to the new one's. A UID as a precondition has the server refuse it.
//
// This package is not a stable API.
package janitor
