// Package wire answers Kubernetes' HTTP API within the process, for the clients that are made
// from a rest.Config: clientsets, dynamic and metadata clients, and their informers.
//
// It only translates. Each request becomes a call of an [access.Client], and each watch a handler
// on an informer, so both meet the same delays and faults as the manager's own.
//
// This package is not a stable API.
package wire
