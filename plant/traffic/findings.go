package traffic

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// recentWindow is how long a past need for Pods still justifies asking for them.
const recentWindow = time.Minute

// need is a number of Pods that the traffic needed until some time.
type need struct {
	pods  int
	until sim.Time
}

func (l *loadObserver) startFindings() {
	o := l.lane
	l.overload = plant.Condition{
		Lane: o, Duty: api.ScalingPart, IfOpen: record.Failing, Describe: l.describeOverload, Holder: l.holdOverload,
		Template: record.Finding{Code: "overload", Name: "overload", Harm: record.Unavailable, Signal: OverloadedSignal, Metrics: []string{"timeOverloaded", "latency", "utilization"}},
	}
	l.wrongSize = plant.Condition{
		Lane: o, Duty: api.ScalingPart, IfOpen: record.Failing, Describe: l.describeWrongSize, Holder: l.holdWrongSize,
		Template: record.Finding{
			Code: "wrong-size", Name: "sizing error", Harm: record.Drift, Signal: "replicas", Breaks: []string{plant.Converges},
			Metrics: []string{"trackingError", "replicaHours", "desired"},
		},
	}
}

// updateFindings is called after a cluster's load has been updated. before and neededBefore are the previous
// values.
func (l *loadObserver) updateFindings(cluster *clusterLoad, before plant.Counts, neededBefore int) {
	o := l.lane
	if o.Ledger == nil {
		return
	}
	t, now := o.Census.Named(cluster.key), o.Kernel.Now()
	if neededBefore != cluster.needed {
		cluster.needs = append(slices.DeleteFunc(cluster.needs, func(n need) bool { return n.until < now-recentWindow }), need{neededBefore, now})
	}
	cluster.flapping.need(cluster.needed)
	if t.Desired != before.Desired {
		cluster.flapping.rescale(now, o.Kernel.Cause(), t.Desired, cluster.needed, l.aim.Allows(cluster.needed))
	}
	l.overload.Set(t, cluster.Overloaded && t.Deleting == nil)
	off := func(pods int) bool {
		return max(pods-cluster.needed, cluster.needed-pods) > l.aim.Allows(cluster.needed)
	}
	p := l.wrongSize.Set(t, l.hasAutoscaler && t.Deleting == nil && (off(t.Desired) || off(t.Replicas) && !l.pods.Rolling(t)))
	if p == nil {
		return
	}
	p.Notes = cluster.needed
	if t.Desired != before.Desired {
		l.checkRescale(p, cluster, before)
	}
}

// checkRescale records a change of the spec that moves far outside the range of Pods that were recently needed.
func (l *loadObserver) checkRescale(p *plant.Problem, cluster *clusterLoad, before plant.Counts) {
	o, t := l.lane, p.Cluster
	least, most := cluster.needed, cluster.needed
	for _, n := range cluster.needs {
		if n.until >= o.Kernel.Now()-recentWindow {
			least, most = min(least, n.pods), max(most, n.pods)
		}
	}
	near := min(max(t.Desired, least), most)
	off := t.Desired - near
	size := float64(max(off, -off))
	if off*(t.Desired-before.Desired) <= 0 || size <= max(1, float64(near)/5) || p.Harm == record.Excess && size <= p.Size {
		return
	}
	p.Code, p.Name, p.Harm, p.Unit, p.Size = "wrong-move", "scaling error", record.Excess, decl.Pods, size
	p.Worst, p.Wanted, p.Mistake = t.Desired, near, o.Kernel.Cause()
	p.Landmarks = []record.Landmark{{Kind: record.Peak, At: record.Time(o.Kernel.Now()), Value: float64(t.Desired), Text: "the spec asks for " + record.Plural(t.Desired, "Pod")}}
	p.Because, p.Suspects = l.explainRescale(cluster, before, off > 0)
}

func (l *loadObserver) explainRescale(cluster *clusterLoad, before plant.Counts, up bool) (string, []record.Option) {
	seen, truth := cluster.terms[seenUtilization], 100*cluster.Utilization
	at := "at " + l.lane.When(record.Time(l.lane.Kernel.Now()))
	switch coming := before.Desired - before.Serving; {
	case !inAutoscaler(l.lane):
		return "", nil
	case math.Abs(seen-truth) > truth/10 && up == (seen > truth):
		return fmt.Sprintf("%s its metric said %.0f%% when the CPU was %.0f%%", at, seen, truth),
			[]record.Option{{Path: "sensors.cpu.window", Try: "15s"}, {Path: "sensors.cpu.delay", Try: "0s"}, {Path: "sensors.cpu.noise", Try: "0"}}
	case up && cluster.Bursting():
		return at + " its new Pods were ready but still using CPU to start up, which it mistook for load", []record.Option{{Path: "traffic.burst.for", Try: "0s"}}
	case up && coming > 0:
		return fmt.Sprintf("%s it asked for more while %s had not started serving", at, record.Plural(coming, "Pod")), nil
	default:
		return "", nil
	}
}

// inAutoscaler reports whether the write that is being committed is an autoscaler's.
func inAutoscaler(o *plant.Observer) bool {
	for _, g := range o.ManagersOf(api.ScalingPart) {
		for _, h := range g.Hosts {
			if h.Conn.Name == o.Server.Author() {
				return true
			}
		}
	}
	return false
}

func (l *loadObserver) holdOverload(p *plant.Problem) record.Hold {
	if t := p.Cluster; t.Serving < t.Desired {
		if hold := pods.Hold(p); hold.Known() {
			return hold
		}
	}
	if l.byKey[p.Cluster.Cluster].Bursting() && p.Cluster.Desired >= l.byKey[p.Cluster.Cluster].needed {
		return record.Hold{Code: "burst", Holder: "the Pods", Text: "new Pods were using CPU to start up", Option: record.Option{Path: "traffic.burst.for", Try: "0s"}}
	}
	return p.HoldFor(api.ScalingPart)
}

func (l *loadObserver) holdWrongSize(p *plant.Problem) record.Hold {
	if p.Cluster.Replicas != p.Cluster.Desired && !l.pods.Rolling(p.Cluster) {
		return p.HoldFor(api.PodsPart)
	}
	// The spec asks for enough Pods, so it is their slow start that keeps the load high.
	if needed, _ := p.Notes.(int); p.Cluster.Serving < needed && p.Cluster.Desired > needed {
		return p.OrControllerTrouble(pods.Hold(p), api.ScalingPart)
	}
	return p.HoldFor(api.ScalingPart)
}

func (l *loadObserver) describeOverload(p *plant.Problem, f *record.Finding) {
	f.Context = l.rescaled()
	if f.Open() {
		f.Detail = "has been overloaded since " + p.Lane.When(f.From)
	} else {
		f.Detail = "was overloaded for " + plant.Lasted(f).String()
	}
}

func (l *loadObserver) describeWrongSize(p *plant.Problem, f *record.Finding) {
	f.Context = l.rescaled()
	needed, _ := p.Notes.(int)
	ending := fmt.Sprintf("ended at %s where %d are needed, which is outside its tolerance", record.Plural(p.Counts.Replicas, "Pod"), needed)
	switch {
	case f.Harm == record.Excess:
		f.Detail = fmt.Sprintf("went to %s when %d were needed", record.Plural(p.Worst, "Pod"), p.Wanted)
		if f.Open() {
			f.Detail += fmt.Sprintf(", and ended at %d", p.Counts.Replicas)
		}
	case f.Open():
		f.Detail = ending
	default:
		f.Detail = fmt.Sprintf("took %s to scale to the load", plant.Lasted(f))
	}
	if f.Open() && l.unmet() == "" { // the spec is wrong, but the Pods have not followed it yet
		f.Severity, f.Breaks = record.Info, nil
	}
}

// reportRescaling adds one finding that summarizes all of an autoscaler's changes.
func (l *loadObserver) reportRescaling(m analysis.Motion) {
	o := l.lane
	if o.Ledger == nil || l.rescales == 0 || !l.hasAutoscaler {
		return
	}
	f := record.Finding{
		Code: "rescaling", Name: "rescaling", Harm: record.Work, Unit: "rescales", Size: float64(l.rescales),
		Metrics: []string{"rescales", "replicas.reversals", "desired.reversals", "replicaHours"},
		Detail: fmt.Sprintf("rescaled %s, and ended at %s where %s needed", record.Times(l.rescales),
			record.Plural(o.Census.Total.Replicas, "Pod"), record.Number(l.value(needed))+map[bool]string{true: " is", false: " are"}[l.value(needed) == 1]),
	}
	noisy := plant.OptionsOf[Options](o.Plant.Config).CPU.Noise > 0
	if noisy {
		f.Suspects = []record.Option{{Path: "sensors.cpu.noise", Try: "0"}}
	}
	rescales := l.lastRescales
	i := slices.IndexFunc(l.each, func(c *clusterLoad) bool { return c.flapping.lasts(o.Kernel.Now()) })
	switch {
	case m.NeverSettles() && !l.moving() && o.ChangedRecently():
		f.Harm, f.Breaks, f.Detail = record.Excess, []string{plant.GoesQuiet}, record.DescribeCycle(&m)+", with the load steady"
		o.UnrestExplained = true
	case i >= 0 && (l.moving() || m.Behaviour == analysis.Steady):
		cluster := l.each[i]
		m, rescales = cluster.flapping.latest, cluster.flapping.causes
		f.Harm, f.Severity, f.Detail = record.Excess, record.Failing, record.DescribeCycle(&m)+", which is far more than the load changes"
		if o.Several {
			f.Subject = cluster.key.Name
		}
	}
	last := len(rescales) - 1
	if f.Harm == record.Excess {
		f.Code, f.Name, f.Size, f.Causes = "flapping", "flapping", m.High-m.Low, rescales[:last]
		if noisy && f.Size <= max(2, l.value(needed)/4) {
			f.Because = "it reacts to the noise in its metric"
		}
		f.Suspects = append(f.Suspects, o.Tuning...)
	}
	o.Ledger.Add(f, 0, nil).Opened = rescales[last]
}

// rescaled summarizes an autoscaler's changes, or returns "" if there were none.
func (l *loadObserver) rescaled() string {
	if !l.hasAutoscaler || l.rescales == 0 {
		return ""
	}
	return fmt.Sprintf("the count was rescaled %s, and ended at %d", record.Times(l.rescales), l.lane.Census.Total.Replicas)
}
