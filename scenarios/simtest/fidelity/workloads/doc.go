// Package workloads checks simtest's Deployments, StatefulSets and Jobs against the real
// kube-controller-manager. It has only tests.
//
// Each story is told to both clusters in the same calls. Its Pods have a scheduling gate, so
// that no kubelet runs them and the story can say when each is ready or ends. A transcript in
// testdata has what the real controllers had made and reported, once at rest, after each beat.
// The plain tests hold the model to it, and need no server. With the build tag fidelity the real
// controllers are held to it too, and -update writes it anew from them: never from the model.
//
// # What is compared
//
// The stories roll out, scale and delete the workloads. After each step, the tests compare the objects that were made,
// with their labels, annotations and owners, and each status. Times, messages, hashes and the order of writes within a
// step are not compared.
//
// This package is not a stable API.
package workloads
