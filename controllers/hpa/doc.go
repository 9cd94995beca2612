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
// Every 15 s it takes ceil(Pods measured × utilisation ÷ target), with utilisation cut to a whole percent, unless the
// ratio is within the tolerance. Going up, unready and unmeasured Pods count as idle. Going down, unready ones are
// left out and unmeasured ones count as busy. If that brings the ratio within the tolerance or turns it round, nothing
// is done.
//
// With targetType: AverageValue the mean is cut to whole millicores instead, and going down an unmeasured Pod counts
// at the target. The sensor resolves a thousandth of the request.
//
//   - Window. With no behavior: the highest recommendation of 5 minutes. With any, even an empty one: no higher than
//     the lowest of the window up, and no lower than the highest of the window down.
//   - Up. With no behavior: to twice the count, or 4. With any, even an empty one: by the policies: the larger of 100%
//     and 4 Pods each 15 s.
//   - Down. With no behavior: at once. With any, even an empty one: by the policies: 100% each 15 s.
//
// A policy starts from the count of one period ago, which is worked out from the stored changes. Each direction has
// its own list, and a new change overwrites one that is older than that direction's longest period. So a long
// scaleDown policy can miss earlier scale-ups: after 4 → 8 → 16 → 32 under the default scaleUp, one Pod each 10
// minutes allows a fall to 15.
//
// It sets the spec, and makes no Pod. A lane with nothing else to make them gets a ReplicaSet's logic alongside, or in
// a database the operator.
//
// This package is not a stable API.
package hpa
