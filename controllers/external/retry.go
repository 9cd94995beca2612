package external

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// waitError ends a reconcile that has not failed, but cannot make progress yet. If after is
// zero, the queue's backoff applies, as it does for a failure.
type waitError struct {
	after   time.Duration
	reason  api.CloudReason
	message string
}

func (w waitError) Error() string { return w.message }

// permanentError is an error that no retry can fix.
type permanentError struct{ error }

// mustRetry wraps an error during cleanup or rollback. Giving up there would leak the
// resource.
type mustRetry struct{ error }

func (e mustRetry) Unwrap() error { return e.error }

// refused reports whether an error means that the request itself is wrong, so that a retry
// cannot help.
func refused(err error) bool {
	return errors.Is(err, kube.ErrForbidden) || errors.Is(err, kube.ErrInvalid)
}

// errorPolicy says which of the cloud's errors are permanent.
type errorPolicy string

const (
	classifyErrors errorPolicy = "classify"
	// allTransient is a mistake: it retries a request that can never succeed.
	allTransient errorPolicy = "transient"
	// allPermanent is a mistake: it gives up after a brief outage.
	allPermanent errorPolicy = "permanent"
)

func (e errorPolicy) isPermanent(err error) bool {
	return e == allPermanent || e == classifyErrors && refused(err)
}

// retry decides what happens after a reconcile that did not finish.
type retry struct {
	// policy selects which of the cloud's errors are not retried.
	policy errorPolicy
	// after is the delay before any other cloud error is retried, or zero for the queue's backoff.
	after time.Duration
}

func (r retry) isFinal(err error) bool {
	return !is[mustRetry](err) && (is[permanentError](err) || is[api.CloudError](err) && r.policy.isPermanent(err))
}

// classify returns the condition to report, and the values that Reconcile should return.
func (r retry) classify(err error) (api.CloudCondition, manager.Result, error) {
	if err == nil {
		return api.CloudCondition{Reason: api.Provided}, manager.Result{}, nil
	}
	condition := api.CloudCondition{Reason: api.Retrying, Message: err.Error()}
	var after time.Duration
	switch w, waits := errors.AsType[waitError](err); {
	case waits:
		condition.Reason, after = w.reason, w.after
	case r.isFinal(err):
		condition.Reason, err = api.Failed, manager.Terminal(err)
	case is[api.CloudError](err):
		after = r.after
	}
	if after > 0 {
		err = nil // or RequeueAfter would be ignored
	}
	return condition, manager.Result{RequeueAfter: after}, err
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
