// Package controllers runs one operator on a real API server and in simtest, beside the built-in
// lane of the same design. Its tests compare their double-creates, and its benchmarks their
// speed. They need the build tag fidelity.
//
// # What is compared
//
// It scales a pool from one Pod to three under one real reconciler: on the server, through a connection that delays
// its Pod watch, and in simtest. The built-in lane of the same design makes a third. Each call takes 200 ms on all
// three, and the lags put the first new Pod's event midway between two reconciles, clear of any tie.
//
//   - Cached list, generated names. Lane: cached. RequeueAfter: 1 s. Lag: 0.7 s, 2.1 s, 3.5 s. Peak Pods, on all
//     three: 4, 6, 8.
//   - The same. Lane: cached. RequeueAfter: none. Lag: 3.5 s. Peak Pods, on all three: 4.
//   - Fixed names. Lane: cached, guard: names. RequeueAfter: 1 s. Lag: 3.5 s. Peak Pods, on all three: 3.
//   - Live list. Lane: level. RequeueAfter: 1 s. Lag: 3.5 s. Peak Pods, on all three: 3.
//
// A peak depends only on the ratios of those times. A busy machine can upset them, so a run on the server that ends
// otherwise is made again with every time doubled, up to three times. The lane and simtest get one try.
//
// This package is not a stable API.
package controllers
