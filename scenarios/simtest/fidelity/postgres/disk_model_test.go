//go:build fidelity && linux

package postgres

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	model "github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// modelPrimary is the first of a pair whose second has been stopped.
type modelPrimary struct{ *modelPair }

func (p modelPrimary) size() float64 { return float64(p.config.Spec.Storage) }

func (p modelPrimary) fillWithRows() {
	p.check(p.agents.Run(p.ctx, first.pod(), callTimeout, api.Command{Verb: api.DropSlot, Instance: second.pod()}))
	p.load(p.config.Spec.Storage)
}

func (p modelPrimary) fillWithWAL() {
	p.cluster.ChangeLoad(func(l *model.Load) { l.WriteRate = p.size() / rest.Seconds() }, rest)
	p.ctx.Sleep(rest)
}

func (p modelPrimary) timedCheckpoint() (panicked bool) {
	period := plant.OptionsOf[model.Options](&p.config).Checkpoint
	p.ctx.Sleep(period - p.ctx.Now()%period + time.Millisecond)
	panicked = !p.health(first).Up
	p.ctx.Sleep(time.Second)
	return panicked
}

func (p modelPrimary) restart() {
	p.check(p.agents.Run(p.ctx, first.pod(), callTimeout, api.Command{Verb: api.Start}))
	p.check(p.agents.Run(p.ctx, first.pod(), callTimeout, api.Command{Verb: api.Restart}))
	p.ctx.Sleep(rest)
}

func (p modelPrimary) grow() {
	claim := api.Claims.View(p.server.Get(api.Claims.Kind, kube.Key{Namespace: p.cluster.Key().Namespace, Name: api.ClaimName(first.pod())}))
	claim.Spec.Size *= 2
	_, err := p.server.Update(record.User, api.Claims.Object(claim), kube.Main)
	p.check(err)
	p.ctx.Sleep(time.Minute)
}

func (p modelPrimary) try() abilities {
	if !p.health(first).Up {
		p.hold(first)
		return abilities{}
	}
	return abilities{Read: true, Update: p.commits(0), Insert: p.commits(1)}
}

// commits reports whether clients can commit, if this share of what they write is new rows.
func (p modelPrimary) commits(growth float64) bool {
	p.cluster.ChangeLoad(func(l *model.Load) { l.Writes, l.WriteRate, l.Growth = 1, decl.KiB, growth }, 2*time.Second)
	p.ctx.Sleep(time.Second)
	writable := p.cluster.Vitals.Writable
	p.ctx.Sleep(2 * time.Second)
	return writable == 1
}
