// Package controllers runs one operator on a real API server and in simtest, beside the built-in
// lane of the same design. Its tests compare their double-creates, and its benchmarks their
// speed. They need the build tag fidelity.
//
// # What is compared
//
// The reconciler scales a pool from one Pod to three. On the server, it uses a connection that delays its Pod watch.
// Each call takes 200 ms on all three sides, and the lags put the first new Pod's event midway between two reconciles,
// to avoid ties. All three must reach the same peak:
//
//	Reconciler                    Lane                  RequeueAfter  Lag                  Peak Pods
//	Cached list, generated names  cached                1 s           0.7 s, 2.1 s, 3.5 s  4, 6, 8
//	Cached list, generated names  cached                none          3.5 s                4
//	Fixed names                   cached, guard: names  1 s           3.5 s                3
//	Live list                     level                 1 s           3.5 s                3
//
// A peak depends only on the ratios of those times. A busy machine can upset them, so a run on the server that ends
// otherwise is made again with every time doubled, up to three times. The lane and simtest get one try.
//
// This package is not a stable API.
package controllers
