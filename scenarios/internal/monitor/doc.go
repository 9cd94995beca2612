// Package monitor is a lane's Prometheus. It scrapes the metrics of the
// controllers' processes, under controller-runtime's names, and the clusters'
// conditions. It evaluates alerts on those samples only.
//
// It therefore has the blind spots of a real Prometheus. A reconcile that never
// ends is in no histogram, a dead or frozen process exports nothing, and a
// condition is only what a controller last wrote.
//
// This package is not a stable API.
package monitor
