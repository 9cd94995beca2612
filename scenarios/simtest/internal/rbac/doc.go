// Package rbac authorizes a manager's calls by the roles in a project's manifests, and notes which rules are used.
//
// Every role that is read counts as bound to the manager. Bindings and aggregation are not read.
//
// This package is not a stable API.
package rbac
