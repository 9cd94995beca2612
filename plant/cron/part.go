package cron

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// Part turns backup schedules into backups.
var Part = &plant.Part{
	Name: api.CronPart, Hint: "give cluster a backup, such as hourly, and add a kopf controller", Duty: "manages the backups",
	Script: &api.Binding{InNeeds: true},
	Check: func(c *plant.Config) *decl.Problem {
		if c.Has(api.DatabasePart) {
			return nil
		}
		return &decl.Problem{Key: "cluster", What: "kopf has no backup schedule to manage", Hint: "give cluster a backup, such as hourly"}
	},
	Start:   func(p *plant.Plant) { p.Add(Start(p.Server)) },
	Signals: signals, Metrics: metrics, Observe: observe,
}

const backupAge plant.Signal = 0

var signals = []decl.Signal{
	backupAge: {Name: "backupAge", Heading: "time since the last backup", Unit: decl.Seconds, Doc: "The time since the last backup, in the cluster whose last backup is oldest. One was taken at time 0."},
}
