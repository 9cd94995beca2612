// Package manager runs a controller: it wires informers to a work queue and the
// queue to workers, and it owns retries and backoff.
//
// A controller is a setup function, which is given a [Manager] and says what to
// watch and what to call. [Manager.Reconcile] runs level-triggered code, which is
// given a key and nothing else. [Handle] runs edge-triggered code, which is given
// each event.
//
// A [Host] is the process in which the controller runs. It calls the setup
// function again after each crash, so a crash loses all the state that the
// function created.
//
// This package is not a stable API.
package manager
