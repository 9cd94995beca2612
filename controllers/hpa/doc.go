// Package hpa is Kubernetes' HorizontalPodAutoscaler, on CPU.
//
// Each pass goes through three stages, a file each after hpa.go:
//
//   - recommend.go: how many Pods would bring the CPU to its target, in doubt
//     about those that are unready or unmeasured, and not for a small error
//     (target.go has the arithmetic of each type of target);
//   - history.go: no fewer than any recent recommendation;
//   - policy.go: no faster than the policies allow.
//
// Only the first is feedback. The rest is there because the news is late.
//
// This package is not a stable API.
package hpa
