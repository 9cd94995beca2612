// Package stack gives a cluster its children, in order: a Login once a Pod is
// ready, and a Proxy once that Login runs. Both carry the password of a Secret that
// no cluster owns.
//
//	stack.go      one pass, over some of the steps
//	steps.go      the steps, and what each waits for
//	unordered.go  the same, waiting for nothing
//	design.go     one controller or several, and what wakes each
//
// This package is not a stable API.
package stack
