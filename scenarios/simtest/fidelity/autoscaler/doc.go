// Package autoscaler gives the same HorizontalPodAutoscalers and the same load to the hpa lane and
// to kube-controller-manager, and compares the counts that they set. Its tests need the build tag fidelity.
//
// The real controller reads a fake metrics API, which holds each request until the test answers
// it. So the test steps the controller one reconcile at a time, however busy the machine is.
//
// # What is compared
//
//   - Stabilization windows. Cases: up and down; with no behavior. Compared: the count after each reconcile.
//   - Rate policies. Cases: Pods and Percent; Max, Min and Disabled; changes that are overwritten or kept. Compared:
//     the same.
//   - Targets. Cases: AverageValue and Utilization, with and without Pods that have no metric. Compared: the same.
//   - Durations. Cases: a window in each direction, a policy's period, and the default period. Compared: the model's
//     hold ends between the last real reconcile that keeps the count and the first that changes it.
//
// The real Pods are all ready and never change. Unready Pods, warmUp and a tolerance in behavior are not compared.
//
// This package is not a stable API.
package autoscaler
