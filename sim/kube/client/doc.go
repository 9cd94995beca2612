// Package client is how a controller reaches the API server.
//
// A call takes time. The caller sleeps for half the latency, the call commits,
// and the caller sleeps for the other half. So the world moves between a read
// and the write that relies on it, and a crash or a lost reply can leave a
// controller not knowing what it has done.
//
// As in controller-runtime, a [Client] writes to the server and reads from
// wherever it was told to: [Live], or a cache. The code that uses it cannot
// tell which. The client records each call and read, so controllers need not.
//
// This package is not a stable API.
package client
