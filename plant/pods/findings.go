package pods

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// podFindings holds the conditions that are tracked for a cluster's Pods: their number, whether they serve, and
// their deletion.
type podFindings struct {
	watcher                          *Watcher
	lane                             *plant.Observer
	gap, unserved, outage, deletions plant.Condition
	// before are each cluster's counts at its last change.
	before map[*plant.Tally]plant.Counts
	// podWriters are the controllers that have created or deleted Pods.
	podWriters []*team
}

func watchPods(watcher *Watcher) *podFindings {
	o, charted := watcher.lane, watcher.lane.Charted
	w := &podFindings{lane: o, watcher: watcher, before: map[*plant.Tally]plant.Counts{}}
	if charted != "ready" && charted != "unconverged" {
		charted = "serving"
	}
	fleet := []string{"convergeTime", "queueWait", "unattended", "throttled", "apiReads", "cachedPerProcess"}
	w.gap = plant.Condition{
		Lane: o, Duty: api.PodsPart, IfOpen: record.Failing, Describe: w.describeGap, Holder: holdPodCount,
		Template: record.Finding{
			Code: "off-setpoint", Name: "gap", Harm: record.Drift, Signal: "replicas", Breaks: []string{plant.Converges},
			Metrics: append([]string{"creates", "deletes", "errors", "missedEvents"}, fleet...),
		},
	}
	w.unserved = plant.Condition{
		Lane: o, Duty: api.PodsPart, IfOpen: record.Failing, Describe: describeUnserved, Holder: Hold,
		Template: record.Finding{Code: "pods-not-serving", Name: "shortage of Pods", Harm: record.Drift, Signal: charted, Metrics: append([]string{"ready", "serving"}, fleet...)},
	}
	w.outage = plant.Condition{
		Lane: o, IfOpen: record.Failing, Describe: describeOutage, Holder: holdOutage,
		Template: record.Finding{Code: "no-pod-serving", Name: "outage", Harm: record.Unavailable, Signal: "serving", Metrics: []string{"ready", "unavailable"}},
	}
	w.deletions = plant.Condition{
		Lane: o, IfOpen: record.Failing, Describe: describeDeletion, Holder: w.holdDeletion,
		Template: record.Finding{Code: "deletion", Name: "deletion", Harm: record.Drift, Signal: "replicas", Breaks: []string{plant.Converges}},
	}
	return w
}

func (w *podFindings) update(t *plant.Tally) {
	o := w.lane
	if !o.Census.Observes(t.Cluster) {
		return
	}
	before, known := w.before[t]
	w.before[t] = t.Counts
	if t.Deleting != nil {
		w.gap.Set(t, false)
		w.unserved.Set(t, false)
		w.outage.Set(t, false)
		w.deletions.Set(t, !t.Gone || t.Replicas > 0).SetState(describeRemains(t))
		return
	}
	// A rollout has more Pods than its spec, and fewer that serve, on purpose.
	rolling := w.watcher.Rolling(t)
	if p := w.gap.Open[t]; p != nil && t.Replicas == before.Replicas && t.Replicas == t.Desired {
		p.Notes = before // the spec was changed to match the count
	}
	if p := w.gap.Set(t, t.Replicas != t.Desired && (!rolling || w.gap.Open[t] != nil)); p != nil && (t.Replicas != before.Replicas || t.Desired != before.Desired) {
		p.NoteWrite()
		trackOvershoot(p)
	}
	if w.watcher.Instances != nil { // the part that runs in the Pods has more exact findings
		return
	}
	more := t.Desired > before.Desired || t.Replicas > before.Replicas || t.Serving < before.Serving
	short := w.unserved.Set(t, t.Serving < t.Desired && (!rolling || w.unserved.Open[t] != nil))
	none := w.outage.Set(t, t.Serving == 0 && t.Desired > 0 && !o.Plant.Config.Has(api.TrafficPart) && (w.outage.Open[t] != nil || known && before.Serving > 0))
	for _, p := range []*plant.Problem{short, none} {
		if p != nil && (t.Replicas != before.Replicas || t.Desired != before.Desired) {
			p.NoteWrite()
		}
		if p != nil && more {
			p.Allow(Of(o.Plant).StartTime() + record.Late)
		}
	}
}

// checkWrite checks whether a controller's create or delete of a Pod overshot the spec. The census must already include
// the write.
func (w *podFindings) checkWrite(by *process, verb kube.Verb, t *plant.Tally) {
	o := w.lane
	if !slices.Contains(w.podWriters, by.team) && by.Role.Keeps(api.PodsPart) {
		w.podWriters = append(w.podWriters, by.team)
	}
	if p := w.deletions.Open[t]; p != nil && verb == kube.VerbCreate {
		p.Notes = by.subjectName()
	}
	p := w.gap.Open[t]
	if p == nil || p.Mistake != 0 || p.Harm == record.Excess || w.watcher.Rolling(t) {
		return
	}
	// A controller may delete a Pod to have it replaced, and a database's operator does.
	over, under := verb == kube.VerbCreate && t.Replicas > t.Desired, verb == kube.VerbDelete && t.Replicas < t.Desired && by.Role.Keeps(api.PodsPart) && w.watcher.Instances == nil
	if over || under {
		p.Code, p.Name, p.Harm, p.Unit, p.Mistake = "overshoot", "overshoot", record.Excess, decl.Pods, o.LastChange.Cause
		p.Metrics = []string{"doubleCreates", "creates", "deletes"}
		trackOvershoot(p)
		if counted := by.counts[t.UID]; over && by.sensed {
			p.Because = fmt.Sprintf("%s counted only the Pods that were ready%s: %d, while %d existed", by.subjectName(), sampleAge(o), counted, t.Replicas-1)
			p.Suspects = []record.Option{{Path: "sensors.ready.delay", Try: "0s"}, {Controller: by.Name, Path: "counts", Try: "existing"}}
		}
	}
}

func sampleAge(o *plant.Observer) string {
	if delay := plant.OptionsOf[Options](o.Plant.Config).Ready.Delay; record.Time(delay.Longest()) >= record.Late {
		return ", in a sample " + decl.FormatDelay(delay) + " old"
	}
	return ""
}

// doubleCreated is called after wrote, for a create that violated no-double-create.
func (w *podFindings) doubleCreated(t *plant.Tally) {
	if p := w.gap.Open[t]; p != nil && p.Harm == record.Excess {
		p.Breaks = []string{NoDoubleCreate, plant.Converges}
	}
}

// trackOvershoot records the furthest point of an overshoot.
func trackOvershoot(p *plant.Problem) {
	t := p.Cluster
	if off := float64(max(t.Replicas-t.Desired, t.Desired-t.Replicas)); p.Harm == record.Excess && off > p.Size {
		p.Size, p.Worst, p.Wanted = off, t.Replicas, t.Desired
		at := record.Time(p.Lane.Kernel.Now())
		p.Landmarks = append(p.Landmarks[:0], record.Landmark{Kind: record.Peak, At: at, Value: float64(t.Replicas)})
	}
}

func (w *podFindings) describeGap(p *plant.Problem, f *record.Finding) {
	have, want := p.Counts.Replicas, p.Counts.Desired
	before, respecified := p.Notes.(plant.Counts)
	switch {
	case f.Open() && have > want:
		f.Detail = fmt.Sprintf("ended with %s, %d too many", record.Plural(have, "Pod"), have-want)
	case f.Open():
		f.Detail = fmt.Sprintf("ended with %d of %s", have, record.Plural(want, "Pod"))
	case f.Harm == record.Excess:
		f.Detail = describeOvershoot(p, f)
	case respecified:
		f.Detail = fmt.Sprintf("had %s instead of %d, until the spec changed to match %s later", record.Plural(have, "Pod"), before.Desired, plant.Lasted(f))
	case p.Cluster.Deleting != nil && want == 0:
		f.Detail = fmt.Sprintf("had the wrong number of replicas for %s, until the cluster was deleted", plant.Lasted(f))
	default:
		f.Detail = fmt.Sprintf("reached %s after %s", record.Plural(want, "Pod"), plant.Lasted(f))
	}
	if f.Harm == record.Excess {
		f.Landmarks[0].Text = "the count is furthest from the spec, at " + record.Plural(p.Worst, "Pod")
		f.Because = cmp.Or(w.describeConflict(f.Open()), f.Because)
	}
}

func describeOvershoot(p *plant.Problem, f *record.Finding) string {
	verb := "overshot"
	if p.Worst < p.Wanted {
		verb = "fell"
	}
	detail := fmt.Sprintf("%s to %s when the spec asked for %d", verb, record.Plural(p.Worst, "Pod"), p.Wanted)
	if p.Counts.Desired != p.Wanted {
		return fmt.Sprintf("%s, until the spec changed %s later", detail, plant.Lasted(f))
	}
	return fmt.Sprintf("%s, and took %s to recover", detail, plant.Lasted(f))
}

// describeConflict describes a conflict between several controllers that manage the Pods, or returns "". At least two of
// them must have created or deleted Pods, unless the problem lasts to the end.
func (w *podFindings) describeConflict(lasts bool) string {
	groups := w.lane.ManagersOf(api.PodsPart)
	if len(groups) < 2 || len(w.podWriters) < 2 && !lasts {
		return ""
	}
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.Hosts[0].Conn.Name
	}
	return decl.And(names) + " each create the same cluster's Pods"
}

func describeUnserved(p *plant.Problem, f *record.Finding) {
	if f.Open() {
		f.Detail = fmt.Sprintf("ended with %d of %s serving", p.Counts.Serving, record.Plural(p.Counts.Desired, "Pod"))
	} else {
		f.Detail = fmt.Sprintf("had %s serving after %s", record.Plural(p.Counts.Desired, "Pod"), plant.Lasted(f))
	}
}

func describeOutage(p *plant.Problem, f *record.Finding) {
	if f.Open() {
		f.Detail = "has had no Pod serving since " + p.Lane.When(f.From)
	} else {
		f.Detail = fmt.Sprintf("had no Pod serving for %s", plant.Lasted(f))
	}
}

// describeRemains describes what remains of a deleted cluster.
func describeRemains(t *plant.Tally) string {
	if t.Gone {
		return "left " + record.Plural(t.Replicas, "Pod") + " behind when it was deleted"
	}
	return "is still terminating, and waits for " + decl.And(t.Deleting.Finalizers)
}

func describeDeletion(p *plant.Problem, f *record.Finding) {
	f.Subject = p.Cluster.Cluster.Name
	switch {
	case f.Open():
		f.Detail = p.State
	case f.Count > 1 && f.CountOpen == 0 && p.Lane.Several:
		f.Subject, f.ForAll = "", true
		f.Detail = fmt.Sprintf("%d clusters were deleted, and the slowest took %s to be removed with its Pods", f.Count, plant.Lasted(f))
	default:
		f.Detail = fmt.Sprintf("was deleted at %s, and was removed with its Pods after %s", p.Lane.When(f.From), plant.Lasted(f))
	}
}

func (w *podFindings) holdDeletion(p *plant.Problem) record.Hold {
	o, t := w.lane, p.Cluster
	if o.Server.Down() {
		return p.HoldFor(api.PodsPart)
	}
	if !t.Gone && slices.ContainsFunc(t.Deleting.Finalizers, func(name string) bool { return !kube.IsCollectorFinalizer(name) }) {
		if o.ManagersOf(api.CloudPart) != nil {
			return p.HoldFor(api.CloudPart)
		}
		return p.HoldFor(api.FinalizersPart)
	}
	if subjectName, recreates := p.Notes.(string); recreates {
		return record.Hold{Code: "recreating", Holder: subjectName, Trouble: true, Text: subjectName + " created Pods as fast as the garbage collector deleted them"}
	}
	pods := o.Server.Append(nil, api.Pods.Kind, api.Labelled(t.Cluster))
	if t.Gone && slices.ContainsFunc(pods, func(pod *kube.Object) bool { return !pod.Terminating() && len(pod.Owners) == 0 }) {
		return record.Hold{Code: "orphans", Holder: record.Collector, Trouble: true, Text: "the Pods had no owner reference to the cluster, so the garbage collector left them"}
	}
	return record.Hold{Code: "collecting", Holder: record.Collector, Text: "the garbage collector was deleting what the cluster owned"}
}

// reportChurn adds a finding for a violation of goes-quiet, unless another part's finding explains the violation.
func (w *podFindings) reportChurn(lane *record.Lane, subject *manager.Group) {
	o := w.lane
	if lane.Violation(plant.GoesQuiet) == nil || o.UnrestExplained {
		return
	}
	reconciles := subject.Sum(func(h *manager.Host) int { return h.Reconciles })
	o.Ledger.Add(record.Finding{
		Code: "unrest", Name: "endless reconciling", Harm: record.Unrest, Breaks: []string{plant.GoesQuiet}, Unit: "reconciles", Size: float64(reconciles),
		Metrics: []string{"reconciles", "apiWrites"}, Because: w.describeConflict(false),
		Detail: fmt.Sprintf("was still changing objects at the end, after %s", record.Plural(reconciles, "reconcile")),
		Otherwise: fmt.Sprintf("the last change came at %s, in the last tenth of the %s that the run had to settle",
			o.When(record.Time(o.LastChange.At)), record.Time(o.Kernel.Now()-o.LastAction)),
	}, o.LastChange.Cause, nil)
}
