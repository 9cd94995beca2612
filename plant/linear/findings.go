package linear

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/statespace"
)

// excursion is a period in which a linear plant's output is off its target. It begins with a step in the target,
// or with the action after which the output left its settling band. It is known to be over only when the next
// excursion begins or the run ends, since the output may leave the band again.
type excursion struct {
	*record.Episode
	demand manager.Demand
	// step is the distance from the output to the new target. It is zero after a disturbance.
	target, step, band float64
	// peak is the point furthest past the target or, with no step, from it.
	peak record.Point
	// crossed is when the output passed the target, and settled is when it last entered the band. Each is Never until
	// that happens.
	crossed, settled record.Time
	// saturatedFor is how long the control stayed at a limit after the crossing, and limit is that limit's value.
	saturatedFor record.Time
	limit        float64
	// next is when the next excursion began, or Never.
	next record.Time
}

// responses holds the state from which a linear plant's findings are made.
type responses struct {
	current *excursion
	// The last action was at actedAt, and last is the output's latest point.
	actedAt     record.Time
	actionCause sim.Cause
	last        record.Point
	target      float64
	// control is the latest control value. movedAt is when it last changed by more than 0.1%.
	control float64
	movedAt record.Time
}

func (a *watcher) noteAction() {
	a.actedAt, a.actionCause = record.Time(a.lane.Kernel.Now()), a.lane.Kernel.Cause()
}

// followResponse updates the current excursion with the plant's current values.
func (a *watcher) followResponse() {
	if a.lane.Ledger == nil {
		return
	}
	r, now := &a.responses, record.Time(a.lane.Kernel.Now())
	x, point := r.current, record.Point{At: now, Value: a.Output}
	switch outside := math.Abs(a.Output-a.Target) >= analysis.SettlingBand*analysis.Scale(0, a.Target); {
	case a.Target != r.target:
		a.beginExcursion(now, a.Target-a.Output)
	case x == nil && outside, x != nil && x.settled < r.actedAt && math.Abs(a.Output-a.Target) >= x.band:
		a.beginExcursion(r.actedAt, 0)
	}
	if r.current != nil {
		r.current.follow(r.last, point)
		if x := r.current; x.crossed != record.Never && r.movedAt <= x.crossed && a.atLimit(r.control) {
			x.saturatedFor, x.limit = now-x.crossed, r.control
		}
	}
	if math.Abs(a.Control-r.control) > math.Abs(r.control)/1000 {
		r.control, r.movedAt = a.Control, now
	}
	r.last, r.target = point, a.Target
}

func (a *watcher) atLimit(control float64) bool {
	limits := a.options.Limits
	return control == limits.Min || control == limits.Max
}

func (a *watcher) beginExcursion(from record.Time, step float64) {
	o, r := a.lane, &a.responses
	if before := r.current; before != nil {
		before.next = from
		before.end(min(before.settled, from))
	}
	x := &excursion{
		target: a.Target, step: step, band: analysis.SettlingBand * analysis.Scale(step, a.Target),
		peak: record.Point{At: from, Value: a.Target}, crossed: record.Never, settled: record.Never, next: record.Never,
	}
	x.Episode = o.Ledger.Open(record.Finding{Code: "off-target", Name: "response", Harm: record.Drift, Signal: OutputSignal, Breaks: []string{plant.Converges}, Metrics: []string{ControlSignal}})
	x.From, x.Opened, x.demand.Since, x.IfOpen = from, r.actionCause, sim.Time(from), record.Failing
	x.Step = record.Tidy(step)
	x.Holder = func() record.Hold { return a.hold(x) }
	x.Describe = func(f *record.Finding) { a.describe(x, f) }
	r.current = x
}

func (x *excursion) follow(before, p record.Point) {
	off, was := p.Value-x.target, before.Value-x.target
	reached := func(level float64) record.Time { // on the line between the two points
		if off == was {
			return p.At
		}
		share := min(max((level-was)/(off-was), 0), 1)
		return max(before.At+record.Time(share*float64(p.At-before.At)), x.From)
	}
	if off*x.step >= 0 && math.Abs(off) > math.Abs(x.peak.Value-x.target) {
		x.peak = p
		if x.step != 0 && x.crossed == record.Never {
			x.crossed = reached(0)
		}
	}
	if math.Abs(off) >= x.band {
		x.settled = record.Never
	} else if x.settled == record.Never {
		x.settled = reached(math.Copysign(x.band, was))
	}
}

func (x *excursion) overshoot() float64 {
	return 100 * math.Abs(x.peak.Value-x.target) / analysis.Scale(x.step, x.target)
}

func (x *excursion) end(at record.Time) {
	if x.step != 0 && x.overshoot() >= 100*analysis.SettlingBand {
		x.Code, x.Name, x.Harm, x.Size, x.Unit = "overshoot", "overshoot", record.Excess, x.overshoot(), decl.Percent
	}
	if at == record.Never {
		x.Severity = x.IfOpen
	}
	if at == x.From {
		x.Discard()
	} else {
		x.CloseAt(at, 0)
	}
}

// finishResponse ends the last excursion. It must be called after the plant's motion has been classified.
func (a *watcher) finishResponse() {
	x := a.current
	switch {
	case x == nil:
	case a.lane.Stopped && x.settled == record.Never:
		x.IfOpen = record.Info
		x.end(record.Never)
	case a.unmet() != "":
		x.end(record.Never)
	default:
		x.IfOpen = record.Info
		x.end(x.settled)
	}
}

func (a *watcher) hold(x *excursion) record.Hold {
	o := a.lane
	if x.settled == record.Never {
		if hold := o.HoldOf(api.LinearPart, kube.Key{}, &x.demand); hold.Trouble || hold.Restraint && !a.atLimit(a.Control) {
			return hold
		}
		if hold := a.wiring.Outage(); hold.Known() {
			return hold
		}
	}
	if control := a.Control; a.atLimit(control) {
		return record.Hold{Code: "saturated", Holder: "the actuator", Words: func(record.Clock) string { return "the actuator was at its limit of " + record.Number(control) }}
	}
	return record.Hold{Code: "response", Holder: "the plant", Routine: true, Obvious: true, Text: "the loop was responding"}
}

func (a *watcher) describe(x *excursion, f *record.Finding) {
	number, took := record.Number, plant.Lasted(f)
	if x.crossed != record.Never && x.overshoot() >= 0.5 {
		f.Landmarks = append(f.Landmarks, record.Landmark{Kind: record.Crossing, At: x.crossed, Value: x.target, Text: "the output passes the target"})
	}
	if x.overshoot() >= 0.5 {
		f.Landmarks = append(f.Landmarks, record.Landmark{Kind: record.Peak, At: x.peak.At, Value: record.Tidy(x.peak.Value), Text: "the output is furthest from the target, at " + number(x.peak.Value)})
	}
	settled := !f.Open() && x.settled == f.To
	if settled {
		f.Landmarks = append(f.Landmarks, record.Landmark{Kind: record.Settling, At: f.To, Value: x.target, Text: "the output settles within 2% of the target"})
	}
	slices.SortStableFunc(f.Landmarks, func(a, b record.Landmark) int { return int(a.At - b.At) })
	// The table's settling time runs to the end of the last response, so only that one has settled.
	arrived := fmt.Sprintf("settled at %s in %s", number(x.target), took)
	if x.next != record.Never {
		arrived = fmt.Sprintf("was within 2%% of %s after %s, until the change at %s", number(x.target), took, a.lane.When(x.next))
	}
	switch {
	case f.Open():
		a.describeUnsettled(x, f)
		return
	case !settled && f.Harm == record.Excess:
		f.Detail = fmt.Sprintf("overshot by %s%%, and had not settled when the target changed at %s", number(math.Round(10*f.Size)/10), a.lane.When(f.To))
	case !settled:
		f.Detail = fmt.Sprintf("had not reached %s when the target changed at %s", number(x.target), a.lane.When(f.To))
	case x.step == 0:
		f.Detail = fmt.Sprintf("was pushed to %s by a disturbance at %s, and was back at %s in %s", number(x.peak.Value), a.lane.When(f.From), number(x.target), took)
	case x.overshoot() >= 0.5:
		f.Detail = fmt.Sprintf("overshot by %s%%, and %s", number(math.Round(10*x.overshoot())/10), arrived)
	default:
		f.Detail = arrived
	}
	switch {
	case f.Harm != record.Excess:
	case x.saturatedFor > took/20:
		f.Because = fmt.Sprintf("the actuator stayed at its limit of %s for %s after the output had passed the target", number(x.limit), x.saturatedFor)
	default:
		// A delay is blamed only if it is long compared with the rise time. Otherwise the reruns may find the cause.
		config := a.options
		f.Because, f.Suspects = a.delays()
		if record.Time(config.Output.Delay.Longest()+config.Filter.Average/2+config.Delay) < (x.peak.At-f.From)/5 {
			f.Because = ""
		}
		f.Suspects = append(f.Suspects, a.lane.Tuning...)
	}
}

func (a *watcher) describeUnsettled(x *excursion, f *record.Finding) {
	m, number := &a.motion, record.Number
	delays, suspects := a.delays()
	f.Because, f.Suspects = delays, suspects
	switch {
	case m.Unstable():
		f.Code, f.Name, f.Harm, f.Detail = "unstable", "instability", record.Hazard, "was unstable, and diverged"
		if m.Behaviour == analysis.Growing {
			f.Detail = fmt.Sprintf("was unstable, with swings that grew %s times every %s", number(m.Growth), record.FromSeconds(m.Period))
		}
		f.Because = a.whyUnstable(x, delays)
	case m.Behaviour == analysis.Cycling && !a.isNoiseOnAnOffset():
		f.Code, f.Name, f.Detail = "cycling", "cycling", record.DescribeCycle(m)
		if noise := a.options.Output.Noise; noise > 0 && !m.Regular {
			f.Because, f.Suspects = "it reacts to its sensor's noise of "+number(noise), []record.Option{{Path: "sensors.output.noise", Try: "0"}}
		} else if a.levels.alternates() {
			f.Because = fmt.Sprintf("its control output is always %s or %s", number(min(a.levels[0], a.levels[1])), number(max(a.levels[0], a.levels[1])))
		}
	case m.Behaviour == analysis.Ringing:
		f.Detail = fmt.Sprintf("was still ringing at the end, with a period of %s", record.FromSeconds(m.Period))
	default:
		f.Detail, f.Because = fmt.Sprintf("ended at %s for a target of %s", number(record.Tidy(a.Output)), number(x.target)), ""
		end := record.Time(a.lane.Kernel.Now())
		saturated := len(f.Waits) > 0 && !f.Waits[len(f.Waits)-1].Routine
		if !saturated && end-a.movedAt > (end-f.From)/10 {
			f.Because = "its control output stays at " + number(a.Control) + ", although an error remains"
		} else if !saturated {
			f.Because = "its control output was still changing at the end"
		}
	}
	if hidden := a.hiddenError(x); hidden != "" {
		f.Because, f.Suspects = hidden, nil
	}
	f.Suspects = append(f.Suspects, a.lane.Tuning...)
}

// hiddenError explains an error that the controller cannot know of, because what it reads is on target.
func (a *watcher) hiddenError(x *excursion) string {
	if a.options.Measured == nil || math.Abs(a.Seen-x.target) > math.Abs(a.Output-x.target)/2 {
		return ""
	}
	var missing []string
	for i, weight := range a.options.Measured {
		if weight == 0 && a.options.C[i] != 0 {
			missing = append(missing, a.options.StateName(i))
		}
	}
	if missing == nil {
		return "it reads " + record.Number(a.Seen) + ", because its sensor does not measure the output itself"
	}
	return "it reads " + record.Number(a.Seen) + ", because its sensor does not measure " + decl.Or(missing)
}

// whyUnstable says only what the plant's own poles show. Whether less gain or more would help is for a rerun to find.
func (a *watcher) whyUnstable(x *excursion, delays string) string {
	switch {
	case slices.ContainsFunc(a.options.Poles(), statespace.Grows):
		return "the plant is unstable by itself, and this controller does not stabilize it"
	case a.motion.Behaviour == analysis.Runaway && a.swings.Count == 0 && (a.Output-x.target)*x.step < 0:
		return "the output went the wrong way, so the gains may have the wrong sign"
	case a.swings.Count >= 3 && delays != "":
		return delays + ", so it corrects an error that no longer exists"
	default:
		return ""
	}
}

// delays describes the delays between a control action and its measurement, and returns the options that remove
// them.
func (a *watcher) delays() (string, []record.Option) {
	var clauses []string
	var options []record.Option
	config := a.options
	if delay := config.Output.Delay; record.Time(delay.Longest()) >= record.Late && !config.Filter.Kalman {
		clauses, options = append(clauses, "its measurements are "+decl.FormatDelay(delay)+" old"), append(options, record.Option{Path: "sensors.output.delay", Try: "0s"})
	}
	if span := config.Filter.Average; span > 0 {
		clauses, options = append(clauses, "it reads an average of the last "+decl.FormatDuration(span)), append(options, record.Option{Path: "sensors.output.filter", Try: "none"})
	}
	if delay := config.Delay; delay > 0 {
		clauses, options = append(clauses, "the plant has "+decl.FormatDuration(delay)+" of dead time"), append(options, record.Option{Path: "plant.linear.delay", Try: "0s"})
	}
	return decl.And(clauses), options
}

// levels are the last four values that the control has had, the latest first.
type levels [4]float64

func (l *levels) add(control float64) {
	if control != l[0] && control > -api.MaxLevel && control < api.MaxLevel {
		*l = levels{control, l[0], l[1], l[2]}
	}
}

// alternates reports whether the control has been switching between two values.
func (l *levels) alternates() bool { return l[0] == l[2] && l[1] == l[3] }
