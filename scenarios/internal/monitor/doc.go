// Package monitor is a lane's Prometheus. It scrapes the metrics of the
// controllers' processes, under controller-runtime's names, and the clusters'
// conditions. It evaluates alerts on those samples only.
//
// It therefore has the blind spots of a real Prometheus. A reconcile that never
// ends is in no histogram, a dead or frozen process exports nothing, and a
// condition is only what a controller last wrote.
//
// # Scrapes
//
// A scrape comes after all else at its instant. The label job is the controller's name, and instance is NAME, NAME/2
// and so on. The label controller is the reconciled kind in lower case, or "main" for a controller that polls or
// handles events. A process on standby exports only up, its requests and its leader status. An alert must hold for each
// cluster, and for each controller label, by itself.
//
// # Simplifications
//
//   - The function rate is Prometheus 2.42's, whose window includes both its ends. Prometheus 3 leaves out the first.
//   - Scrapes are on the exact second and never fail for a live process, and rules run at the same instants.
//   - Backfilled data has no staleness markers, so a query sees a dead process's last sample for five more minutes.
//     Alerts here lose it at once, as in a live Prometheus.
//   - Counters begin at zero at time zero, though the controller has been running. Watches are not counted as
//     requests.
//   - There are no native histograms, request latencies, panics, timeouts, or metrics of the Go runtime.
//
// This package is not a stable API.
package monitor
