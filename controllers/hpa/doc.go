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
// # The algorithm
//
// Every 15 s it computes ceil(Pods measured × utilisation ÷ target), with utilisation rounded down to a whole percent,
// unless the ratio is within the tolerance. When scaling up, unready and unmeasured Pods count as idle. When scaling
// down, unready Pods are left out, and unmeasured ones count as busy. If that brings the ratio within the tolerance or
// reverses its direction, nothing is done.
//
// With "targetType: AverageValue", the mean is rounded down to whole millicores instead, and when scaling down an
// unmeasured Pod counts at the target. The sensor resolves a thousandth of the request.
//
// With no behavior, it takes the highest recommendation of the last 5 minutes. It scales up to at most twice the count,
// or to 4 if that is more, and scales down at once.
//
// With any behavior, even an empty one, it scales up no higher than the lowest recommendation in the scaleUp window,
// and down no lower than the highest in the scaleDown window. The policies then limit the rate. By default, in each 15
// s they allow a rise of 100% or 4 Pods, whichever is more, and a fall of 100%.
//
// A policy starts from the count of one period ago, which is worked out from the stored changes. Each direction has
// its own list, and a new change overwrites one that is older than that direction's longest period. So a long
// scaleDown policy can miss earlier scale-ups: after 4 → 8 → 16 → 32 under the default scaleUp, one Pod each 10
// minutes allows a fall to 15.
//
// It sets the spec, and creates no Pods. A lane with nothing else to create them gets a ReplicaSet's logic alongside,
// or the operator on a database.
//
// This package is not a stable API.
package hpa
