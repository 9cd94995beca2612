// Package autoscaler gives the same HorizontalPodAutoscalers and the same load to the hpa lane and
// to kube-controller-manager, and compares the counts that they set. Its tests need the build tag fidelity.
//
// The real controller reads a fake metrics API, which holds each request until the test answers
// it. So the test steps the controller one reconcile at a time, however busy the machine is.
//
// # What is compared
//
// The count after each reconcile is compared for:
//
//   - stabilization windows, up and down, and with no behavior;
//   - the rate policies Pods and Percent, under Max, Min and Disabled, with changes that are overwritten or kept;
//   - the targets AverageValue and Utilization, with and without Pods that have no metric.
//
// Durations are compared for a window in each direction, a policy's period, and the default period. The model must
// change the count between the last real reconcile that keeps it and the first that changes it.
//
// The real Pods are all ready and never change. Unready Pods, warmUp and a tolerance in behavior are not compared.
//
// This package is not a stable API.
package autoscaler
