// Package engine answers a live page: it turns a JSON request into a JSON response. `loopsim serve` calls it over
// HTTP, and the WebAssembly build calls it in a worker.
//
// A request carries the whole resolved scenario and the experiment, so the engine reads no file and keeps no state
// but a cache. A page can therefore cancel a run by ending its worker, and start another.
//
// This package is not a stable API.
package engine
