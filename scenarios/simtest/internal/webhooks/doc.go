// Package webhooks is the API server's side of admission webhooks. It chooses the webhooks that take a write, sends
// each an AdmissionReview, and applies or returns the answer. How a review reaches its handler is up to the caller.
//
// This package is not a stable API.
package webhooks
