package cron

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

func (b *backups) startFindings() {
	f := record.Finding{Code: "backup-schedule", Name: "wrong backup schedule", Signal: "backupAge"}
	hold := func(p *plant.Problem) record.Hold { return p.HoldFor(api.CronPart) }
	b.finding = b.lane.DriftCondition(api.CronPart, f, hold, plant.OpenOr("has not been backed up on schedule since %s: %s", "repaired the backup's CronJob after %s"))
}

func (b *backups) reportMissed(c *clusterBackups, why string, missed sim.Cause) {
	o := b.lane
	if c.missed != nil {
		c.missed.Grow(1)
		return
	}
	if !o.IsManaged(api.CronPart) {
		return
	}
	f := record.Finding{
		Code: "missed-backup", Name: "missed backup", Harm: record.Hazard, Severity: record.Degrading, Signal: "backupAge", Unit: "backups", Size: 1,
		Metrics: []string{"missedBackups", "backups"}, Because: "at " + o.When(record.Time(o.Kernel.Now())) + " a backup was due while " + why,
	}
	var hold record.Hold
	if p := b.finding.Open[o.Census.Named(c.cluster)]; p != nil && o.Ledger.Sampling() {
		hold = p.HoldFor(api.CronPart)
		f.Causes, f.Suspects = []record.ID{hold.Cause, p.Opened}, []record.Option{hold.Option}
	}
	c.missed = o.Report(c.cluster, f, missed, func(f *record.Finding) {
		f.Detail = "missed " + record.Plural(int(f.Size), "backup")
		if hold.Known() {
			f.Because += ": " + hold.Say(o.Ledger.Clock)
		}
	})
}
