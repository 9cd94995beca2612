package gitops

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// These are Argo CD's default backoff for a failed sync, whose factor is 2.
const (
	retryBase = 5 * time.Second
	retryMax  = 3 * time.Minute
)

// retryWait returns the wait before the nth retry. Argo CD increments its retry count before
// it computes the wait, so the first wait is already twice the base.
func retryWait(n int) time.Duration { return min(retryBase<<min(max(n, 0), 10), retryMax) }

// retryAt returns when a sync is to be retried, or sim.Never.
func retryAt(last api.Sync) sim.Time {
	if !last.Retrying {
		return sim.Never
	}
	return sim.Time(last.Finished) + retryWait(last.Retries)
}

// failed schedules a retry of a sync, whatever the error was, or gives up if no retries are
// left.
func (r *syncer) failed(ctx *client.Context, attempt api.Sync, err error) api.Sync {
	if attempt.Retries >= r.retryLimit {
		attempt.Failed = true
		ctx.Remark(record.Left, func() string {
			return fmt.Sprintf("gives up on commit %d after %s (the last failed with %v), and waits for a new commit", attempt.Commit, record.Plural(attempt.Retries+1, "attempt"), err)
		})
		return attempt
	}
	attempt.Retrying = true
	attempt.Retries++
	ctx.Remark(record.Deferred, func() string {
		return fmt.Sprintf("failed to sync commit %d, and will make retry %d in %s", attempt.Commit, attempt.Retries, record.Time(retryWait(attempt.Retries)))
	})
	return attempt
}
