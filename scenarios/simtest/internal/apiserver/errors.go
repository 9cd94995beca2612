package apiserver

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/sim/kube"
)

// The reasons that only real objects can be refused for.
const (
	ErrBadRequest       kube.Error = "BadRequest"
	ErrMethodNotAllowed kube.Error = "MethodNotAllowed"
	ErrUnsupportedMedia kube.Error = "UnsupportedMediaType"
)

// refusalError is a reason, with what the server says of it.
type refusalError struct {
	reason kube.Error
	detail string
	causes []metav1.StatusCause
}

// Refuse returns an error that is the reason, and has a detail for the caller.
func Refuse(reason kube.Error, detail string) error {
	return &refusalError{reason: reason, detail: detail}
}

func (e *refusalError) Error() string { return string(e.reason) }
func (e *refusalError) Unwrap() error { return e.reason }

// statusRefusalError is a refusal whose answer to the client is given in full.
type statusRefusalError struct {
	reason kube.Error
	status *apierrors.StatusError
}

// RefuseWith returns an error that is both a reason of the store and a client's error. [Kind.StatusError] returns
// the client's error unchanged.
func RefuseWith(status *apierrors.StatusError) error {
	reason := kube.Error(status.ErrStatus.Reason)
	if _, known := statuses[reason]; !known { // a webhook may give any reason, or none
		reason = kube.ErrForbidden
		if status.ErrStatus.Code >= http.StatusInternalServerError {
			reason = kube.ErrInternal
		}
	}
	return &statusRefusalError{reason, status}
}

func (e *statusRefusalError) Error() string   { return string(e.reason) + ": " + e.status.Error() }
func (e *statusRefusalError) Unwrap() []error { return []error{e.reason, e.status} }

// UnsupportedError names something that a real cluster does, and the simulator does not.
type UnsupportedError struct{ What string }

func (e *UnsupportedError) Error() string { return "simtest does not support " + e.What }

// Unsupported returns an [UnsupportedError].
func Unsupported(format string, args ...any) error {
	return &UnsupportedError{fmt.Sprintf(format, args...)}
}

// IsUnsupported reports whether an error is an [UnsupportedError].
func IsUnsupported(err error) bool { return errors.As(err, new(*UnsupportedError)) }

var statuses = map[kube.Error]struct {
	code  int32
	words string
}{
	ErrBadRequest:           {http.StatusBadRequest, "cannot be handled"},
	kube.ErrForbidden:       {http.StatusForbidden, "is forbidden"},
	kube.ErrNotFound:        {http.StatusNotFound, "not found"},
	ErrMethodNotAllowed:     {http.StatusMethodNotAllowed, "does not support this call"},
	kube.ErrAlreadyExists:   {http.StatusConflict, "already exists"},
	kube.ErrConflict:        {http.StatusConflict, "cannot be written"},
	ErrUnsupportedMedia:     {http.StatusUnsupportedMediaType, "cannot be patched in this way"},
	kube.ErrInvalid:         {http.StatusUnprocessableEntity, "is invalid"},
	kube.ErrTooManyRequests: {http.StatusTooManyRequests, "must wait: the server has too many requests"},
	kube.ErrInternal:        {http.StatusInternalServerError, "caused an internal error"},
	kube.ErrUnavailable:     {http.StatusServiceUnavailable, "cannot be reached: the server is unavailable"},
	kube.ErrTimeout:         {http.StatusGatewayTimeout, "got no answer in time"},
}

// StatusError converts an error of the store to the one that a real client returns, so that apierrors.IsNotFound
// and the like work.
func (k *Kind) StatusError(err error, name string) error {
	if given, is := errors.AsType[*statusRefusalError](err); is {
		return given.status
	}
	reason, known := errors.AsType[kube.Error](err)
	if !known {
		return err
	}
	resource := k.Resource.GroupResource()
	refusal, detailed := errors.AsType[*refusalError](err)
	if reason == kube.ErrConflict && !detailed { // some reconcilers match these words
		return apierrors.NewConflict(resource, name, errors.New("the object has been modified; please apply your changes to the latest version and try again"))
	}
	status := metav1.Status{
		Status: metav1.StatusFailure, Code: statuses[reason].code, Reason: metav1.StatusReason(reason),
		Message: fmt.Sprintf("%s %q %s", resource, name, statuses[reason].words),
		Details: &metav1.StatusDetails{Group: resource.Group, Kind: resource.Resource, Name: name},
	}
	if detailed {
		status.Message, status.Details.Causes = status.Message+": "+refusal.detail, slices.Clone(refusal.causes)
	}
	if detailed && reason == kube.ErrInternal { // the real server names no reason for a request that it has no rule for
		status.Reason = metav1.StatusReasonUnknown
	}
	return &apierrors.StatusError{ErrStatus: status}
}
