// Package hpa is Kubernetes' HorizontalPodAutoscaler, on CPU.
//
// Each reconcile, in hpa.go, goes through three stages:
//
//   - recommend.go computes how many Pods would bring the CPU to its target. It is
//     cautious about unready and unmeasured Pods, and ignores a small error.
//     target.go has the arithmetic of each type of target.
//   - history.go keeps the count from falling below any recent recommendation.
//   - policy.go limits how fast the count changes.
//
// Only the first stage is feedback. The others exist because the measurements are delayed.
//
// This package is not a stable API.
package hpa
