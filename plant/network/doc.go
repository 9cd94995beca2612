// Package network says who can reach whom, and where a Service leads.
//
// A partition is between two sides, and is silent: nothing is refused, and
// whoever calls across it learns only when a timeout is up. A Service leads to
// the Pod that it selects while the store says that the Pod is ready, and every
// change to that takes a while to reach the nodes. It decides where new
// connections go, and does nothing to those that are open.
//
// This package is not a stable API.
package network
