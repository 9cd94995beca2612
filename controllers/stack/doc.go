// Package stack gives a cluster its children, in order: a Login once a Pod is
// ready, and a Proxy once that Login runs. Both carry the password of a Secret that
// no cluster owns.
//
//	stack.go      the reconciler, which runs the steps in order
//	steps.go      the steps, and what each waits for
//	unordered.go  the mistake of not waiting
//	design.go     one controller or several, and what triggers each
//
// This package is not a stable API.
package stack
