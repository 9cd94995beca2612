package postgres_test

import (
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
)

// pg_upgrade renames the old pg_control after it has restored the schema, and before it links any file.
func TestAnUpgradeThatIsCutOff(t *testing.T) {
	for name, c := range map[string]struct {
		after    time.Duration
		disabled bool
	}{
		"while it copies the schema": {23 * time.Second, false},
		"while it links":             {25 * time.Second, true},
	} {
		t.Run(name, func(t *testing.T) {
			withDatabase(t, nil, func(r fixture) {
				r.do(primary, api.Prepare, api.Stop)
				r.check("pg_upgrade starts", r.db.Run(r.ctx, primary, time.Second, api.Command{Verb: api.Upgrade}) == nil)
				r.ctx.Sleep(c.after)
				r.FailNodes(pods.Aim{Cluster: r.pg.Key(), Target: primary, Count: 1, Hits: new(int)}, time.Second)
				r.ctx.Sleep(20 * time.Second)
				r.do(primary, api.Start)
				h := r.health(primary)
				r.check("the new directory is unusable", h.Stage == api.Botched)
				r.check("the old one starts unless linking had begun", h.Up == !c.disabled && (h.Trouble == api.Disabled) == c.disabled)
				r.do(primary, api.Discard, api.Restart)
				r.check("it starts once the upgrade is undone", r.health(primary).Up)
			})
		})
	}
}
