package external

import (
	"errors"
	"testing"
	"time"

	"github.com/loopsim/loopsim/controllers/internal/controllertest"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

var errOutage = api.CloudError{Err: errors.New("unavailable")}

func TestBreakerOpensAndCloses(t *testing.T) {
	controllertest.Run(t, func(ctx *client.Context) {
		b := &breaker{limit: 2, cooldown: time.Minute}
		for _, step := range []struct {
			name     string
			sleep    time.Duration
			reply    error
			called   bool
			openLeft time.Duration
		}{
			{"one failure", 0, errOutage, true, 0},
			{"NotFound is an answer, and resets the count", 0, api.CloudError{Err: kube.ErrNotFound}, true, 0},
			{"one failure again", 0, errOutage, true, 0},
			{"the second in a row opens it", 0, errOutage, true, time.Minute},
			{"no call during the cooldown", 20 * time.Second, nil, false, 40 * time.Second},
			{"a failed trial opens it again", 40 * time.Second, errOutage, true, time.Minute},
			{"a successful trial closes it", time.Minute, nil, true, 0},
			{"one failure does not reopen it", 0, errOutage, true, 0},
		} {
			ctx.Sleep(step.sleep)
			called := false
			err := b.guard(ctx, func() error {
				called = true
				return step.reply
			})
			if wait, _ := errors.AsType[waitError](err); called != step.called || wait.after != step.openLeft {
				t.Errorf("%s: called is %v and it is open for %v, want %v and %v", step.name, called, wait.after, step.called, step.openLeft)
			}
		}
	})
}

func TestBreakerAllowsOneTrialAtATime(t *testing.T) {
	controllertest.Run(t, func(ctx *client.Context) {
		b := &breaker{limit: 1, failures: 1, cooldown: time.Minute}
		calls := 0
		ctx.Together(3, func(ctx *client.Context, _ int) error {
			return b.guard(ctx, func() error {
				calls++
				ctx.Sleep(time.Second)
				return nil
			})
		})
		if calls != 1 {
			t.Errorf("made %d trial calls, want 1", calls)
		}
	})
}
