package external

import (
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

func TestClassify(t *testing.T) {
	forbidden := api.CloudError{Err: kube.ErrForbidden}
	for _, c := range []struct {
		name   string
		retry  retry
		err    error
		reason api.CloudReason
		after  time.Duration
	}{
		{"success", retry{policy: classifyErrors}, nil, api.Provided, 0},
		{"an outage uses the backoff", retry{policy: classifyErrors}, errOutage, api.Retrying, 0},
		{"an outage uses retryAfter", retry{classifyErrors, time.Minute}, errOutage, api.Retrying, time.Minute},
		{"Forbidden is permanent", retry{classifyErrors, time.Minute}, forbidden, api.Failed, 0},
		{"cleanup is always retried", retry{policy: allPermanent}, mustRetry{forbidden}, api.Retrying, 0},
		{"an API server error is always retried", retry{allPermanent, time.Minute}, kube.ErrConflict, api.Retrying, 0},
		{"a wait is no failure", retry{policy: allPermanent}, waitError{time.Second, api.Waiting, "not ready"}, api.Waiting, time.Second},
		{"transient retries Forbidden", retry{policy: allTransient}, forbidden, api.Retrying, 0},
		{"permanent gives up on an outage", retry{policy: allPermanent}, errOutage, api.Failed, 0},
	} {
		condition, result, err := c.retry.classify(c.err)
		if condition.Reason != c.reason || result.RequeueAfter != c.after {
			t.Errorf("%s: got %s after %v, want %s after %v", c.name, condition.Reason, result.RequeueAfter, c.reason, c.after)
		}
		// The queue ignores RequeueAfter if there is an error too.
		if wantErr := c.err != nil && c.after == 0; (err != nil) != wantErr {
			t.Errorf("%s: returned error %v, want an error: %v", c.name, err, wantErr)
		}
	}
}
