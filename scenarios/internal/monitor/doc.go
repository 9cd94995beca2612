// Package monitor is a lane's Prometheus. It scrapes what the controllers'
// processes count of themselves, under controller-runtime's names, and the
// clusters' conditions; and it evaluates alerts on those samples alone.
//
// So it is as blind as the real one: a pass that never ends is in no histogram, a
// process that is dead or frozen exports nothing, and a condition is only what a
// controller last wrote.
//
// This package is not a stable API.
package monitor
