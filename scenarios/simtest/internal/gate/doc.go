// Package gate makes ordinary goroutines repeatable beside the kernel.
//
// Both live in one synctest bubble, whose clock moves only when every goroutine is
// blocked. That makes time virtual, but the Go scheduler still picks who runs first
// within an instant. Two rules take that choice away:
//
//   - A goroutine touches the world only by a request. Requests wait until all goroutines
//     are blocked, and are then admitted in an order that depends on the requests alone.
//   - The kernel wakes one goroutine at a time, and waits until all are blocked again.
//
// This package is not a stable API.
package gate
