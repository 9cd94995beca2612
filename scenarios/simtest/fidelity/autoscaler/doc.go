// Package autoscaler gives the same HorizontalPodAutoscalers and the same load to the hpa lane and
// to kube-controller-manager, and compares the counts that they set. Its tests need the build tag fidelity.
//
// The real controller reads a fake metrics API, which holds each request until the test answers
// it. So the test steps the controller one reconcile at a time, however busy the machine is.
//
// This package is not a stable API.
package autoscaler
