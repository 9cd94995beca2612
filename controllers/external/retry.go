package external

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// wait ends a pass that has not failed, and can get no further for now. With no
// time given, it is left to the backoff as if it had failed.
type wait struct {
	after   time.Duration
	reason  api.CloudReason
	message string
}

func (w wait) Error() string { return w.message }

// hopeless is an error that no retry can mend.
type hopeless struct{ error }

// mustRetry is one in undoing something. Giving up there would leave it for ever.
type mustRetry struct{ error }

func (e mustRetry) Unwrap() error { return e.error }

// refused picks the errors that say the request is wrong, and not the moment.
func refused(err error) bool {
	return errors.Is(err, kube.ErrForbidden) || errors.Is(err, kube.ErrInvalid)
}

func always(error) bool { return true }

func never(error) bool { return false }

// retry is what is done about a pass that did not finish.
type retry struct {
	// permanent picks, of the cloud's errors, those not to try again.
	permanent func(error) bool
	// after is the wait after any other of them, or zero for the queue's backoff.
	after time.Duration
}

func (r retry) isFinal(err error) bool {
	return !is[mustRetry](err) && (is[hopeless](err) || is[api.CloudError](err) && r.permanent(err))
}

// judge returns the condition to report, and what Reconcile is to return.
func (r retry) judge(err error) (api.CloudCondition, manager.Result, error) {
	if err == nil {
		return api.CloudCondition{Reason: api.Provided}, manager.Result{}, nil
	}
	condition := api.CloudCondition{Reason: api.Retrying, Message: err.Error()}
	var after time.Duration
	switch w, waits := errors.AsType[wait](err); {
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
