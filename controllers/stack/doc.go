// Package stack gives a cluster its children, in order: a Login once a Pod is
// ready, and a Proxy once that Login runs. Both carry the password of a Secret that
// no cluster owns.
//
//	stack.go      the reconciler, which runs the steps in order
//	steps.go      the steps, and what each waits for
//	unordered.go  the mistake of not waiting
//	design.go     one controller or several, and what triggers each
//
// # Behaviour
//
// The clusters of a namespace share the Secret that cluster.secret names, and the action rotateSecret changes its
// password. A Login needs a Pod that serves, and a Proxy needs a Login with the same password. A child takes 2 s to
// start, and starts again when its password changes. One that lacks what it needs fails, and backs off from 10 s to 300
// s.
//
//   - With "ordered: false", both children are written at once.
//   - With "split: true", each kind of child has its own controller, so slow calls for one do not delay the other.
//   - With "watchSecret: false", a change of the Secret triggers no reconcile. Only another event, or a resync, brings
//     the new password.
//
// Login and Proxy are kinds of this model alone. A database's own clients do not go through them.
//
// This package is not a stable API.
package stack
