package external

import (
	"errors"
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// breaker is a circuit breaker: it stops calling a provider that keeps failing. A backoff
// applies to one key, but the breaker applies to the whole process. Once open, it lets one
// trial call through after each cooldown, and closes when a trial succeeds.
type breaker struct {
	limit    int
	cooldown time.Duration

	failures  int // in a row
	openUntil sim.Time
	probing   bool
}

// probeWait is how long other keys wait while a trial call is in progress.
const probeWait = time.Second

func (b *breaker) guard(ctx *client.Context, call func() error) error {
	trial := b.failures >= b.limit
	switch {
	case trial && b.probing:
		ctx.HoldBack(&breakerOpen)
		return errOpen(probeWait)
	case trial && ctx.Now() < b.openUntil:
		ctx.HoldBack(&breakerOpen)
		return errOpen(b.openUntil - ctx.Now())
	case trial:
		b.probing = true
	}
	err := call()
	if trial {
		b.probing = false
	}
	if !isOutage(err) {
		if b.failures >= b.limit {
			ctx.Remark("", func() string { return "closes its circuit breaker" })
		}
		b.failures = 0
		return err
	}
	b.failures++
	if b.failures < b.limit {
		return err
	}
	b.openUntil = ctx.Now() + b.cooldown
	ctx.Remark("tripped", func() string {
		return fmt.Sprintf("opens its circuit breaker for %s, after %s in a row", decl.FormatDuration(b.cooldown), record.Plural(b.failures, "failure"))
	})
	ctx.HoldBack(&breakerOpen)
	return errOpen(b.cooldown)
}

var breakerOpen = record.Hold{Code: "circuit-breaker", Trouble: true, Text: "kept its circuit breaker open, because its calls to the cloud had been failing"}

func errOpen(d time.Duration) error { return waitError{d, api.Degraded, "the circuit breaker is open"} }

// isOutage reports whether an error suggests an outage, as opposed to a healthy provider
// rejecting one request.
func isOutage(err error) bool {
	return err != nil && !refused(err) && !errors.Is(err, kube.ErrNotFound) && !errors.Is(err, kube.ErrConflict)
}
