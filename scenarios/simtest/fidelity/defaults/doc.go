// Package defaults checks simtest's built-in kinds against a real cluster. It has only tests.
//
// Each story in testdata/*.yaml is a few writes, and the .txt file beside it is what a real
// cluster made of them. The plain tests hold the model to those transcripts, and need no server.
// With the build tag fidelity, the programs in KUBEBUILDER_ASSETS are held to them too, and
// -update writes them anew from the real cluster: never from the model.
//
// # What is compared
//
// The stories write Pods, workloads, Jobs, Services, claims, a custom resource and other kinds, and compare each field
// that the server fills in or refuses. That includes common mistakes in built-in kinds, and each sort of rule in a
// definition. Ratcheting needs a definition that changes, so it is tested on the model alone.
//
// This package is not a stable API.
package defaults
