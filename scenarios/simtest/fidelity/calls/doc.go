// Package calls checks whole calls to simtest's API server: dry runs, subresources, selectors, namespaces and Events.
// It has only tests.
//
// Each of the 18 probes has the answers that a real server gives. The plain tests check simtest against them, through
// the manager's client and through clients made from its config. With the build tag fidelity, a real server is checked
// too.
//
// # What is compared
//
//   - Writes: dry runs; a long generateName; data over 1 MiB; updates that create; a Node's first status; an invalid
//     propagation policy; one apply repeated around the writes of others.
//   - Reads: field selectors; pages and their tokens; SelfSubjectAccessReview.
//   - Namespaces: those of the system; a missing one; deleting default, or a collection.
//   - Subresources: scale of a Deployment and of a custom resource; eviction under one budget and under two.
//   - Events: both groups; what the manager's two recorders drop and combine; client-go's recorder.
//
// This package is not a stable API.
package calls
