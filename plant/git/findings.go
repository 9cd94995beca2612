package git

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/record"
)

func (d *driftObserver) startFindings() {
	f := record.Finding{Code: "git-drift", Name: "drift from Git", Signal: "gitDrift", Metrics: []string{"gitDriftTime"}}
	d.finding = d.lane.DriftCondition(api.GitPart, f, d.hold, plant.OpenOr("has been out of sync with Git since %s: %s", "was out of sync with Git for %s"))
}

func (d *driftObserver) hold(p *plant.Problem) record.Hold {
	if head := d.repo.Head.Number; d.fetched < head {
		hold := record.Hold{Code: "git-poll", Holder: "Git", Text: fmt.Sprintf("commit %d had not been fetched yet, because Git is only polled", head)}
		hold.Option = record.Option{Controller: d.lane.ManagersOf(api.GitPart)[0].Hosts[0].Conn.Name, Path: "refresh", Try: "30s"}
		return p.OrControllerTrouble(hold, api.GitPart)
	}
	return p.HoldFor(api.GitPart)
}

// reportRevert is called for each sync that undoes an edit. The sync must be the API server's latest write.
func (d *driftObserver) reportRevert(c *clusterDrift, key api.SpecKey) {
	o, editor := d.lane, c.editor
	if editor == record.User {
		return
	}
	d.undone.Add(o.Kernel.Now())
	if d.fight != nil {
		d.fight.Grow(1)
		return
	}
	f := record.Finding{Code: "revert", Name: "revert", Harm: record.Excess, Unit: "reverts", Size: 1, Metrics: []string{"reverts", "syncs"}}
	d.fight = o.Report(c.key, f, o.LastChange.Cause, func(f *record.Finding) {
		f.Detail = fmt.Sprintf("undid %s's edits %s", editor, record.Times(int(f.Size)))
		f.Because = fmt.Sprintf("Git and %s both set %s, and a sync applies the whole manifest", editor, key)
		if o.Persists(d.undone) {
			f.Code, f.Name, f.Harm, f.Breaks = "fight", "fight", record.Hazard, []string{plant.Converges, plant.GoesQuiet}
			f.Because = fmt.Sprintf("Git and %s both set %s, and each treats the other's write as drift", editor, key)
		}
	})
}
