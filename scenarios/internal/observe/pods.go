package observe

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

// podFindings are about a cluster's Pods: their number, whether they serve, and their deletion.
type podFindings struct {
	lane                               *Observer
	gap, unserved, blackout, deletions condition
	// before are each cluster's counts at its last change.
	before map[*plant.Tally]plant.Counts
	// makers are the controllers that have created or deleted Pods.
	makers []*Team
}

func watchPods(o *Observer, charted string) *podFindings {
	w := &podFindings{lane: o, before: map[*plant.Tally]plant.Counts{}}
	if charted != "ready" && charted != "unconverged" {
		charted = "serving"
	}
	fleet := []string{"convergeTime", "queueWait", "unattended", "throttled", "apiReads", "cachedPerProcess"}
	w.gap = condition{
		lane: o, duty: Pods, ifOpen: record.Failing, describe: w.describeGap, holder: func(p *problem) record.Hold { return p.on(Pods) },
		template: record.Finding{
			Code: "off-setpoint", Name: "gap", Harm: record.Drift, Signal: "replicas", Breaks: []string{record.Converges},
			Metrics: append([]string{"creates", "deletes", "errors", "missedEvents"}, fleet...),
		},
	}
	w.unserved = condition{
		lane: o, duty: Pods, ifOpen: record.Failing, describe: describeUnserved, holder: (*problem).onPods,
		template: record.Finding{Code: "pods-not-serving", Name: "shortage of Pods", Harm: record.Drift, Signal: charted, Metrics: append([]string{"ready", "serving"}, fleet...)},
	}
	w.blackout = condition{
		lane: o, ifOpen: record.Failing, describe: describeBlackout, holder: (*problem).onPods,
		template: record.Finding{Code: "no-pod-serving", Name: "outage", Harm: record.Unavailable, Signal: "serving", Metrics: []string{"ready", "unavailable"}},
	}
	w.deletions = condition{
		lane: o, ifOpen: record.Failing, describe: describeDeletion, holder: w.holdDeletion,
		template: record.Finding{Code: "deletion", Name: "deletion", Harm: record.Drift, Signal: "replicas", Breaks: []string{record.Converges}},
	}
	return w
}

func (w *podFindings) update(t *plant.Tally) {
	o := w.lane
	if !o.census.Observes(t.Cluster) {
		return
	}
	before, known := w.before[t]
	w.before[t] = t.Counts
	if t.Going != nil {
		w.gap.set(t, false)
		w.unserved.set(t, false)
		w.blackout.set(t, false)
		w.deletions.set(t, !t.Gone || t.Replicas > 0).stands(leftOf(t))
		return
	}
	// A rollout has more Pods than its spec, and fewer that serve, on purpose.
	rolling := o.rolling(t)
	if p := w.gap.set(t, t.Replicas != t.Desired && (!rolling || w.gap.open[t] != nil)); p != nil && (t.Replicas != before.Replicas || t.Desired != before.Desired) {
		p.moved()
		p.followMistake()
	}
	if o.database != nil { // whose own findings say more
		return
	}
	more := t.Desired > before.Desired || t.Replicas > before.Replicas || t.Serving < before.Serving
	short := w.unserved.set(t, t.Serving < t.Desired && (!rolling || w.unserved.open[t] != nil))
	none := w.blackout.set(t, t.Serving == 0 && t.Desired > 0 && o.load == nil && (w.blackout.open[t] != nil || known && before.Serving > 0))
	for _, p := range []*problem{short, none} {
		if p != nil && (t.Replicas != before.Replicas || t.Desired != before.Desired) {
			p.moved()
		}
		if p != nil && more {
			p.Allow(o.plant.StartTime() + record.Late)
		}
	}
}

// wrote judges a controller's create or delete of a Pod, which has been counted already.
func (w *podFindings) wrote(by *Controller, verb kube.Verb, t *plant.Tally) {
	o := w.lane
	if !slices.Contains(w.makers, by.Team) && by.makesPods {
		w.makers = append(w.makers, by.Team)
	}
	if p := w.deletions.open[t]; p != nil && verb == kube.VerbCreate {
		p.notes = by.who()
	}
	p := w.gap.open[t]
	if p == nil || p.Mistake != 0 || p.Harm == record.Excess || o.rolling(t) {
		return
	}
	// A controller may delete a Pod to have it replaced, and a database's operator does.
	over, under := verb == kube.VerbCreate && t.Replicas > t.Desired, verb == kube.VerbDelete && t.Replicas < t.Desired && by.makesPods && o.database == nil
	if over || under {
		p.Code, p.Name, p.Harm, p.Unit, p.Mistake = "overshoot", "overshoot", record.Excess, decl.Pods, o.lastChange.Cause
		p.Metrics = []string{"doubleCreates", "creates", "deletes"}
		p.followMistake()
		if counted := by.counts[t.UID]; over && by.sensed {
			p.Because = fmt.Sprintf("%s counted only the Pods that were ready%s: %d, while %d existed", by.who(), o.sampleAge(), counted, t.Replicas-1)
			p.Suspects = []record.Option{{Path: "sensors.ready.delay", Try: "0s"}, {Controller: by.name, Path: "counts", Try: "existing"}}
		}
	}
}

func (o *Observer) sampleAge() string {
	if delay := o.plant.Config().Ready.Delay; record.Time(delay.Longest()) >= record.Late {
		return ", in a sample " + decl.FormatDelay(delay) + " old"
	}
	return ""
}

// doubleCreated comes after wrote, for a create that broke no-double-create.
func (w *podFindings) doubleCreated(t *plant.Tally) {
	if p := w.gap.open[t]; p != nil && p.Harm == record.Excess {
		p.Breaks = []string{record.NoDoubleCreate, record.Converges}
	}
}

// followMistake keeps how far an overshoot has gone.
func (p *problem) followMistake() {
	t := p.cluster
	if off := float64(max(t.Replicas-t.Desired, t.Desired-t.Replicas)); p.Harm == record.Excess && off > p.Size {
		p.Size, p.worst, p.wanted = off, t.Replicas, t.Desired
		at := record.Time(p.lane.kernel.Now())
		p.Landmarks = append(p.Landmarks[:0], record.Landmark{Kind: record.Peak, At: at, Value: float64(t.Replicas)})
	}
}

func (w *podFindings) describeGap(p *problem, f *record.Finding) {
	have, want := p.counts.Replicas, p.counts.Desired
	switch {
	case f.Open() && have > want:
		f.Detail = fmt.Sprintf("ended with %s, %d too many", record.Plural(have, "Pod"), have-want)
	case f.Open():
		f.Detail = fmt.Sprintf("ended with %d of %s", have, record.Plural(want, "Pod"))
	case f.Harm == record.Excess:
		f.Detail = describeOvershoot(p, f)
	case p.cluster.Going != nil && want == 0:
		f.Detail = fmt.Sprintf("was off its replica count for %s, until the cluster was deleted", lasted(f))
	default:
		f.Detail = fmt.Sprintf("reached %s after %s", record.Plural(want, "Pod"), lasted(f))
	}
	if f.Harm == record.Excess {
		f.Landmarks[0].Text = "the count is at its furthest, " + record.Plural(p.worst, "Pod")
		f.Because = cmp.Or(w.rivals(f.Open()), f.Because)
	}
}

func describeOvershoot(p *problem, f *record.Finding) string {
	verb := "overshot"
	if p.worst < p.wanted {
		verb = "fell"
	}
	detail := fmt.Sprintf("%s to %s when the spec asked for %d", verb, record.Plural(p.worst, "Pod"), p.wanted)
	if p.counts.Desired != p.wanted {
		return fmt.Sprintf("%s, until that changed %s later", detail, lasted(f))
	}
	return fmt.Sprintf("%s, and took %s to get back", detail, lasted(f))
}

// rivals says so if several controllers have been making the Pods or, for what lasts, are meant to.
func (w *podFindings) rivals(lasts bool) string {
	groups := w.lane.duties[Pods]
	if len(groups) < 2 || len(w.makers) < 2 && !lasts {
		return ""
	}
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.Hosts[0].Conn.Name
	}
	return decl.And(names) + " each make the same cluster's Pods"
}

func describeUnserved(p *problem, f *record.Finding) {
	if f.Open() {
		f.Detail = fmt.Sprintf("ended with %d of %s serving", p.counts.Serving, record.Plural(p.counts.Desired, "Pod"))
	} else {
		f.Detail = fmt.Sprintf("had %s serving after %s", record.Plural(p.counts.Desired, "Pod"), lasted(f))
	}
}

func describeBlackout(p *problem, f *record.Finding) {
	if f.Open() {
		f.Detail = "has had no Pod serving since " + p.lane.when(f.From)
	} else {
		f.Detail = fmt.Sprintf("had no Pod serving for %s", lasted(f))
	}
}

// leftOf says what is left of a cluster that has been deleted.
func leftOf(t *plant.Tally) string {
	if t.Gone {
		return "left " + record.Plural(t.Replicas, "Pod") + " behind when it was deleted"
	}
	return "is still terminating, and waits for " + decl.And(t.Going.Finalizers)
}

func describeDeletion(p *problem, f *record.Finding) {
	f.Subject = p.cluster.Cluster.Name
	switch {
	case f.Open():
		f.Detail = p.state
	case f.Count > 1 && f.CountOpen == 0 && p.lane.several:
		f.Subject, f.ForAll = "", true
		f.Detail = fmt.Sprintf("%d clusters were deleted, and the slowest was gone with its Pods after %s", f.Count, lasted(f))
	default:
		f.Detail = fmt.Sprintf("was deleted at %s, and was gone with its Pods after %s", p.lane.when(f.From), lasted(f))
	}
}

func (w *podFindings) holdDeletion(p *problem) record.Hold {
	o, t := w.lane, p.cluster
	if o.server.Down() {
		return p.on(Pods)
	}
	if !t.Gone && slices.ContainsFunc(t.Going.Finalizers, func(name string) bool { return !kube.IsCollectorFinalizer(name) }) {
		if o.duties[Cloud] != nil {
			return p.on(Cloud)
		}
		return p.on(Cleanup)
	}
	if who, recreates := p.notes.(string); recreates {
		return record.Hold{Code: "recreating", Holder: who, Trouble: true, Text: who + " created Pods as fast as the garbage collector deleted them"}
	}
	pods := o.server.Append(nil, api.Pods.Kind, api.Labelled(t.Cluster))
	if t.Gone && slices.ContainsFunc(pods, func(pod *kube.Object) bool { return !pod.Terminating() && len(pod.Owners) == 0 }) {
		return record.Hold{Code: "orphans", Holder: record.Collector, Trouble: true, Text: "the Pods had no owner reference to the cluster, so the garbage collector left them"}
	}
	return record.Hold{Code: "collecting", Holder: record.Collector, Text: "the garbage collector was deleting what the cluster owned"}
}

func (o *Observer) reportLostVolume(t *plant.Tally) {
	if o.volumeLoss != nil {
		o.volumeLoss.Grow(1)
		return
	}
	f := record.Finding{Code: "lost-volume", Name: "loss of volumes", Harm: record.DataLoss, Breaks: []string{record.NoLostVolume}, Unit: "volumes", Size: 1, Metrics: []string{"lostVolumes"}}
	o.volumeLoss = o.report(t.Cluster, f, o.claimChange, func(f *record.Finding) {
		f.Detail = "deleted " + record.Plural(int(f.Size), "volume") + " of a live cluster"
	})
}

// reportUnrest accounts for a violation of goes-quiet, unless an autoscaler's flapping does.
func (o *Observer) reportUnrest(lane *record.Lane, subject *manager.Group) {
	if o.pods == nil || lane.Violation(record.GoesQuiet) == nil || o.load != nil && o.load.flaps {
		return
	}
	reconciles := subject.Sum(func(h *manager.Host) int { return h.Reconciles })
	o.ledger.Add(record.Finding{
		Code: "unrest", Name: "unrest", Harm: record.Unrest, Breaks: []string{record.GoesQuiet}, Unit: "reconciles", Size: float64(reconciles),
		Metrics: []string{"reconciles", "apiWrites"}, Because: o.pods.rivals(false),
		Detail: fmt.Sprintf("was still changing objects at the end, after %s", record.Plural(reconciles, "reconcile")),
	}, o.lastChange.Cause, nil)
}
