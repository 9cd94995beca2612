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

// breaker stops calling a provider that keeps failing. A backoff is one key's, and
// this is the whole process's. Once open, it lets one call through each cooldown,
// and closes when that one is answered.
type breaker struct {
	limit    int
	cooldown time.Duration

	failures  int // in a row
	openUntil sim.Time
	probing   bool
}

// probeWait is how soon the other keys come back to see how a trial call went.
const probeWait = time.Second

func (b *breaker) guard(ctx *client.Context, call func() error) error {
	trial := b.failures >= b.limit
	switch {
	case trial && b.probing:
		ctx.HoldBack(&breakerOpen)
		return open(probeWait)
	case trial && ctx.Now() < b.openUntil:
		ctx.HoldBack(&breakerOpen)
		return open(b.openUntil - ctx.Now())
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
	return open(b.cooldown)
}

var breakerOpen = record.Hold{Code: "circuit-breaker", Trouble: true, Text: "kept its circuit breaker open, as its calls to the cloud had been failing"}

func open(d time.Duration) error { return wait{d, api.Degraded, "the circuit breaker is open"} }

// isOutage leaves out the errors that are a sound provider's answer to one request.
func isOutage(err error) bool {
	return err != nil && !refused(err) && !errors.Is(err, kube.ErrNotFound) && !errors.Is(err, kube.ErrConflict)
}
