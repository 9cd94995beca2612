package archive

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim/record"
)

func (w *watcher) startFindings() {
	w.exposed = plant.Condition{
		Lane: w.lane, IfOpen: record.Degrading, Holder: w.holdArchive, Describe: describeExposure,
		Template: record.Finding{Code: "archive-behind", Name: "incomplete archive", Harm: record.Drift, Signal: "recoveryPoint", Metrics: []string{"baseBackups"}},
	}
	w.restore = plant.Condition{
		Lane: w.lane, IfOpen: record.Failing, Holder: w.holdRestore, Describe: w.describeRestore,
		Template: record.Finding{Code: "restore", Name: "restore", Harm: record.Drift, Breaks: []string{plant.Converges}, Metrics: []string{"recoveryTime"}},
	}
}

// updateExposure keeps a finding open while a restore could not reach the recent commits.
func (w *watcher) updateExposure(db *database, v *postgres.Archived) {
	k := w.lane.Kernel
	defer k.SetCause(k.Cause())
	if v.Cause != 0 {
		k.SetCause(v.Cause)
	}
	if p := w.exposed.Set(w.lane.Census.Named(db.Key()), v.Problem != ""); p != nil {
		p.State = string(v.Problem)
	}
}

func describeExposure(p *plant.Problem, f *record.Finding) {
	if f.Open() {
		f.Detail = "could not restore its commits since " + p.Lane.When(f.From)
	} else {
		f.Detail = fmt.Sprintf("could not have restored its newest commits for %s", plant.Lasted(f))
	}
}

func (w *watcher) holdArchive(p *plant.Problem) record.Hold {
	v := w.byKey[p.Cluster.Cluster].Archived()
	hold := record.Hold{Holder: bucketKind.Name, Cause: v.Cause, Trouble: true}
	switch fault := plant.Model[*postgres.Bucket](w.lane.Plant).Fault(); {
	case v.Problem == postgres.ArchiveOff:
		hold.Code, hold.Holder, hold.Text = "archive-off", "the spec", "archiving was turned off"
	case fault != nil && fault.Rate == 0:
		hold.Code, hold.Text, hold.Cause = "bucket-down", "the bucket was down", fault.Cause
	case v.From == "":
		hold.Code, hold.Holder, hold.Text = "archiver-down", "the primary", "the primary was down, and its archiver with it"
	case v.Problem == postgres.ArchiveFailing:
		hold.Code, hold.Holder, hold.Text = "archiver-retry", v.From, "the archiver of "+v.From+" had not reached the bucket again"
	case v.Problem == postgres.ArchiveBehind:
		hold.Code, hold.Text = "archive-backlog", "the archiver had more WAL to upload than the bucket could take at once"
	case v.BackingUp:
		hold = record.Hold{Code: "base-backup", Holder: v.From, Text: "the archive had a gap, until a new base backup was complete"}
	default:
		hold = p.OrControllerTrouble(record.Hold{Code: "archive-gap", Holder: "the controller", Text: "the archive had a gap, and no new base backup had begun"}, api.PodsPart)
	}
	return hold
}

func (w *watcher) holdRestore(p *plant.Problem) record.Hold {
	db := w.byKey[p.Cluster.Cluster]
	if failure, cause := db.failure(); failure != "" {
		return record.Hold{Code: "restore-failed", Holder: bucketKind.Name, Text: failure, Cause: cause, Trouble: true}
	}
	if hold := db.RestoreState(db.request.RequestedAt).Hold; hold.Known() {
		return hold
	}
	return p.HoldFor(api.PodsPart)
}

func (w *watcher) describeRestore(p *plant.Problem, f *record.Finding) {
	switch failure, _ := w.byKey[p.Cluster.Cluster].failure(); {
	case !f.Open():
		f.Detail = fmt.Sprintf("was restored in %s", plant.Lasted(f))
	case failure != "":
		f.Detail, f.Because = "could not do the restore that was requested at "+p.Lane.When(f.From), failure
	default:
		f.Detail = "has not finished the restore that was requested at " + p.Lane.When(f.From)
	}
}
