// Package client is how a controller reaches the API server.
//
// A call takes time. The caller sleeps for half the latency, the call commits, and
// the caller sleeps for the other half. So objects can change between a read and
// the write that relies on it, and after a crash or a lost reply a controller may
// not know what it has done.
//
// As in controller-runtime, a [Client] writes to the API server and reads from its
// [Source], which is [Live] or a cache. The calling code cannot tell which. The
// client records each call and read, so controllers do not have to.
//
// This package is not a stable API.
package client
