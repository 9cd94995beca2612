package kube

import "errors"

// Error is a refusal or failure of the API server, by its Kubernetes reason.
type Error string

// The reasons, with their HTTP status.
const (
	ErrForbidden       Error = "Forbidden"          // 403
	ErrNotFound        Error = "NotFound"           // 404
	ErrAlreadyExists   Error = "AlreadyExists"      // 409
	ErrConflict        Error = "Conflict"           // 409
	ErrInvalid         Error = "Invalid"            // 422
	ErrTooManyRequests Error = "TooManyRequests"    // 429
	ErrInternal        Error = "InternalError"      // 500
	ErrUnavailable     Error = "ServiceUnavailable" // 503
	ErrTimeout         Error = "Timeout"            // 504
)

func (e Error) Error() string { return string(e) }

// IgnoreNotFound returns nil for NotFound, and any other error as it is.
func IgnoreNotFound(err error) error { return ignore(err, ErrNotFound) }

// IgnoreAlreadyExists returns nil for AlreadyExists, and any other error as it is.
func IgnoreAlreadyExists(err error) error { return ignore(err, ErrAlreadyExists) }

func ignore(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}
