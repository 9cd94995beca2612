package manager

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Demand is something that a controller should act on, but has not yet acted on.
type Demand struct {
	// Object is what the work is for.
	Object *kube.Object
	// Since is when the need arose, or last changed.
	Since sim.Time
	// Matters, if not nil, reports whether the change with a resourceVersion would
	// show the demand to a controller.
	Matters func(version int64) bool
	// Kind, if not nil, is the kind of the first such change.
	Kind *kube.Kind

	// lost is the first event that a controller which trusts events has missed.
	lost *client.Miss
	// failed is the failure of an edge-triggered handler. It is kept even after a
	// crash.
	failed record.Hold
}

// holdQuery holds the state for working out why one demand is delayed.
type holdQuery struct {
	*Host
	*Demand
	subject string
	tasks   []*task
	// who names the controller in a sentence, and whose is its possessive.
	who, whose string
}

// Hold explains what currently prevents the controller from meeting a demand. The
// group must be tracked.
func (g *Group) Hold(d *Demand) record.Hold {
	q := holdQuery{Demand: d, who: g.Hosts[0].Conn.Name}
	q.whose = q.who + "'s"
	if g.UnderTest {
		q.who, q.whose = "it", "its"
	}
	for _, h := range g.Hosts {
		if (d.Object == nil || h.Conn.Sees(d.Object)) && (q.Host == nil || h.readiness() > q.readiness()) {
			q.Host = h
		}
	}
	hold := q.answer(g)
	if hold.Holder == "" {
		hold.Holder = g.Hosts[0].Conn.Name
	}
	if hold.Option.Controller == ownOption {
		hold.Option.Controller = g.Hosts[0].Conn.Name
	}
	return hold
}

// ownOption is a placeholder for the name of the controller that owns an option.
const ownOption = "."

// Own marks an option as belonging to the controller that passes it to
// [client.Context.HoldBack].
func Own(o record.Option) record.Option {
	o.Controller = ownOption
	return o
}

func (h *Host) readiness() int {
	switch {
	case h.Running() && !h.paused():
		return 3
	case h.elector != nil && h.elector.process != nil && !h.paused():
		return 2
	case h.paused():
		return 1
	default:
		return 0
	}
}

func (q *holdQuery) answer(g *Group) record.Hold {
	switch {
	case q.Host == nil:
		return record.Hold{Code: "unwatched", Trouble: true, Text: "the cluster was outside " + q.whose + " namespaces or selector"}
	case q.readiness() == 2:
		last := slices.MaxFunc(g.Hosts, func(a, b *Host) int { return int(a.tracker.exitAt - b.tracker.exitAt) })
		return record.Hold{
			Code: "lease", Holder: "the Lease", Trouble: true, Cause: last.tracker.exit,
			Text: "no copy could act until the Lease had expired and another copy had acquired it",
		}
	case q.paused():
		return record.Hold{Code: "paused", Trouble: true, Cause: q.tracker.exit, Words: q.describeExit(" had been frozen since ", "")}
	case !q.Running():
		return record.Hold{Code: "down", Trouble: true, Cause: q.tracker.exit, Words: q.describeExit(" was down after a "+record.ExitNoun(q.exitReason)+" at ", "")}
	case q.current.shuttingDown:
		return record.Hold{Code: "shutting-down", Trouble: true, Cause: q.current.shutdownCause, Text: q.who + " was shutting down"}
	case q.Conn.Server.Down():
		return OutageHold(q.Conn.Server)
	case q.Conn.Down():
		return record.Hold{Code: "cut-off", Trouble: true, Cause: q.Conn.CutCause(), Text: q.who + " was cut off from the API server"}
	case !q.current.running:
		return q.listing()
	}
	if q.Object != nil {
		q.subject = q.Conn.Server.SubjectOf(q.Object.Name)
	}
	q.tasks = q.tracker.bySubject[q.subject]
	if shared := q.tracker.bySubject[""]; q.subject != "" && shared != nil {
		q.tasks = slices.Concat(q.tasks, shared)
	}
	for _, find := range [...]func(*holdQuery) record.Hold{
		(*holdQuery).blocked, (*holdQuery).queued, (*holdQuery).failing, (*holdQuery).missed, (*holdQuery).late, (*holdQuery).declined, (*holdQuery).working,
	} {
		if hold := find(q); hold.Known() {
			return hold
		}
	}
	return q.idle()
}

// OutageHold is the wait for an API server that is down.
func OutageHold(s *kube.Server) record.Hold {
	return record.Hold{Code: "api-outage", Holder: "the API server", Trouble: true, Cause: s.OutageCause(), Text: "the API server was down"}
}

// describeExit returns a function that formats the time of the last crash or pause
// between two texts.
func (q *holdQuery) describeExit(before, after string) func(record.Clock) string {
	who, exit := q.who, record.Time(q.tracker.exitAt)
	return func(c record.Clock) string { return who + before + c.When(exit) + after }
}

func (q *holdQuery) listing() record.Hold {
	if record.Time(q.kernel.Now()-q.current.startedAt) < record.Late {
		return record.Hold{Code: "listing", Routine: true, Text: q.who + " was filling its caches"}
	}
	hold := record.Hold{Code: "listing-late", Trouble: true, Cause: q.Conn.LastFault(), Text: q.who + " could not fill its caches, so no worker started"}
	for _, inf := range q.informers {
		if allowed, _ := q.Conn.Role.Allows(kube.Permission{Verb: kube.VerbList, Endpoint: kube.Endpoint{Kind: inf.Kind}}); !allowed {
			hold.Text = fmt.Sprintf("%s role did not allow list on %s, so its cache never filled and no worker started", q.whose, inf.Kind.Name)
		}
	}
	return hold
}

// blocked finds a reconcile that is itself held up.
func (q *holdQuery) blocked() record.Hold {
	for _, t := range q.tasks {
		if t.running {
			if hold := q.blockedIn(t); hold.Known() {
				return hold
			}
		}
	}
	return record.Hold{}
}

// manyRefusals is the number of failed calls in one reconcile that indicates a
// retry loop.
const manyRefusals = 20

func (q *holdQuery) blockedIn(t *task) record.Hold {
	b, refused, refusals, who, whose := t.now.Blocked, t.now.Refused, t.now.Refusals, q.who, q.whose
	switch {
	case refusals >= manyRefusals && !t.now.Wrote:
		blindly := " without reading again"
		if t.now.Reread {
			blindly = ""
		}
		return record.Hold{Code: "retry-loop", Trouble: true, Cause: refused.Cause, Words: func(record.Clock) string {
			return fmt.Sprintf("%s retried within one reconcile%s, and %s %s failed with %v %s", who, blindly, whose, refused.Call, refused.Err, record.Times(refusals))
		}}
	case b.Until <= q.kernel.Now():
	case b.On == client.OnRateLimit:
		return record.Hold{Code: "rate-limit", Text: whose + " calls waited for its own rate limit", Option: Own(record.Option{Path: "qps", Try: "off"})}
	case b.On == client.OnCache:
		return record.Hold{
			Code: "cache-wait", Text: "a reconcile waited for " + whose + " " + b.Call.Kind.Name + " cache to catch up",
			Option: record.NoWatchDelay(b.Call.Kind.Name),
		}
	case b.On == client.OnReply && (b.Slowed || record.Time(b.For) >= record.Late && !b.Call.Kind.Outside):
		hold := record.Hold{Code: "slow-call", Trouble: b.Slowed, Cause: b.Cause, Words: func(record.Clock) string {
			if b.By != "" {
				return fmt.Sprintf("%s %s waited for %s", whose, b.Call, b.By)
			}
			return fmt.Sprintf("%s waited for a slow %s", who, b.Call)
		}}
		if !b.Slowed {
			hold.Option = record.Option{Path: "api.latency", Try: "5ms"}
		}
		return hold
	}
	return record.Hold{}
}

// queued finds a key that is due, and has no worker.
func (q *holdQuery) queued() record.Hold {
	if slices.ContainsFunc(q.tasks, func(t *task) bool { return t.running }) {
		return record.Hold{}
	}
	for _, t := range q.tasks {
		if t.loop == nil && t.waiting > 0 {
			return record.Hold{Code: "queue", Text: "its event waited behind other events for " + q.whose + " one worker"}
		}
		if t.loop != nil && t.loop.queue.Dirty(t.key) {
			return q.waitingForWorker(t)
		}
	}
	return record.Hold{}
}

func (q *holdQuery) waitingForWorker(t *task) record.Hold {
	c, whose := t.loop, q.whose
	more := Own(record.Option{Path: "workers", Try: fmt.Sprint(min(4*c.workers.size, 1000))})
	for _, busy := range c.busy[:min(len(c.busy), fewWorkers)] {
		if hold := q.blockedIn(busy); hold.Known() && (len(c.busy) == 1 || hold.Code == "rate-limit") {
			inner := hold
			hold.Code, hold.Text = "queue-"+hold.Code, ""
			hold.Words = func(clock record.Clock) string { return "the key waited for a worker, while " + inner.Say(clock) }
			if hold.Option.Path == "" {
				hold.Option = more
			}
			return hold
		}
	}
	t.peakDepth = max(t.peakDepth, c.depth)
	peakDepth, filledBy, filledAt := t.peakDepth, c.filledBy, c.filledAt
	return record.Hold{Code: "queue", Option: more, Routine: peakDepth < 2, Words: func(clock record.Clock) string {
		source := filledBy.Waker()
		if filledBy == record.Watched {
			source = "events"
		}
		return fmt.Sprintf("the key waited in %s queue, which %s at %s had filled with %s", whose, source, clock.When(record.Time(filledAt)), record.Plural(peakDepth, "key"))
	}}
}

const fewWorkers = 4

// failing finds a key whose last reconcile failed.
func (q *holdQuery) failing() record.Hold {
	var worst *task
	for _, t := range q.tasks {
		if t.failures > 0 && (t.loop != nil || t.lastBegan >= q.Since) && (worst == nil || t.failures > worst.failures) {
			worst = t
		}
	}
	if worst == nil {
		return q.failed
	}
	hold := q.failingIn(worst)
	if worst.loop == nil {
		q.failed = hold
	}
	return hold
}

func (q *holdQuery) failingIn(t *task) record.Hold {
	refused, err, failures, backoff, who, whose := t.last.Refused, t.err, t.failures, record.Time(t.longestBackoff), q.who, q.whose
	retries := t.loop != nil && (t.running || t.loop.queue.Timed(t.key) || t.loop.queue.Dirty(t.key) || t.key == kube.Key{})
	mixed, woken := t.mixed, q.comingWake()
	hold := record.Hold{Code: "failing", Trouble: true, Cause: t.firstFailure}
	if backoff >= record.Time(10e9) {
		hold.Option = Own(record.Option{Path: "backoff.max", Try: "5s"})
	}
	hold.Words = func(c record.Clock) string {
		text := fmt.Sprintf("%s reconcile failed %s (%s)", whose, record.Times(failures), firstLine(err))
		if refused.Err != nil {
			text = fmt.Sprintf("%s %s failed", whose, refused.Call)
			if failures > 1 {
				text += fmt.Sprintf(" in %d reconciles in a row", failures)
			}
			text += " (" + firstLine(refused.Err) + ")"
		}
		if mixed {
			text = fmt.Sprintf("%s reconcile failed %d times in a row (last error: %s)", whose, failures, firstLine(err))
		}
		switch {
		case !retries:
			return text + ", and " + who + " did not retry"
		case woken.reason == record.Resync:
			return text + ", until the resync at " + c.When(record.Time(woken.at)) + " ended its backoff early"
		case backoff >= record.Late:
			return text + ", and its backoff grew to " + backoff.String()
		default:
			return text
		}
	}
	return hold
}

// missed finds an event that would have triggered the controller, but did not
// reach it.
func (q *holdQuery) missed() record.Hold {
	if q.reconcilingDemand() {
		return record.Hold{}
	}
	edgeTriggered, lastReconcileStart := q.current.events != nil, q.lastReconcileStart()
	miss := q.lost
	for i, m := range q.tracker.misses[q.subject] {
		// A predicate drops many events on purpose, so it is blamed only for one that is known to matter.
		matters := m.At >= q.Since && (q.Matters == nil && m.How != record.Filter || q.Matters != nil && q.Matters(m.Version))
		recovered := m.How == record.Lose && m.Reason == record.Broken // the relist recovers it
		wouldWake := m.Version == 0 || slices.ContainsFunc(q.current.wakesOn, func(k *kube.Kind) bool { return k.Name == m.Kind })
		if miss == nil && matters && wouldWake && !recovered && (edgeTriggered || m.At >= lastReconcileStart) {
			miss = new(q.tracker.misses[q.subject][i])
		}
	}
	if miss == nil && edgeTriggered && q.tracker.interrupted != sim.Never && q.tracker.interrupted >= q.Since {
		who, exited, at := q.who, record.ExitVerb(q.exitReason), record.Time(q.tracker.interrupted)
		return record.Hold{Code: "interrupted", Trouble: true, Cause: q.tracker.exit, Words: func(c record.Clock) string {
			return who + " " + exited + " at " + c.When(at) + " with the work half done, and acts only on events"
		}}
	}
	if miss == nil {
		return record.Hold{}
	}
	if edgeTriggered && miss.How != record.HeldBack {
		q.lost = miss
	}
	next, who, whose := q.nextWake(), q.who, q.whose
	var besides string
	switch down := miss.Reason == record.Down || miss.Reason == record.Unlisted; {
	case miss.How == record.Filter && q.tracker.refusesResyncs:
		besides = ", and then each resync of " + whose + " informers"
	case down && edgeTriggered && q.tracker.refusesLists:
		besides = ", " + who + " ignored the list at " + whose + " restart"
	}
	return record.Hold{Code: "missed-event", Trouble: true, Cause: miss.Cause, Option: next.Option, Words: func(c record.Clock) string {
		return describeMiss(miss, c, who, whose) + besides + ", and " + next.Say(c)
	}}
}

func describeMiss(m *client.Miss, c record.Clock, who, whose string) string {
	change := fmt.Sprintf("the %s of %s at %s", m.What, m.Name, c.When(record.Time(m.At)))
	if m.Version == 0 {
		change = fmt.Sprintf("the event that %s %s, at %s,", m.Name, m.What, c.When(record.Time(m.At)))
	}
	switch {
	case m.How == record.Filter:
		return whose + " predicate filtered out " + change
	case m.How == record.HeldBack:
		return change + " was delayed until after a later event"
	case m.Reason == record.Down || m.Reason == record.Unlisted:
		return change + " happened while " + who + " was down"
	case m.How == record.Lose:
		return change + " was lost with " + whose + " watch"
	default:
		return change + " never reached " + who
	}
}

// reconcilingDemand reports whether a reconcile that began after the demand arose is under way.
func (q *holdQuery) reconcilingDemand() bool {
	return slices.ContainsFunc(q.tasks, func(t *task) bool { return t.running && t.began >= q.Since && t.lastBegan < q.Since })
}

// lastReconcileStart returns when the latest reconcile of the subject began, or
// -1.
func (q *holdQuery) lastReconcileStart() sim.Time {
	last := sim.Time(-1)
	for _, t := range q.tasks {
		last = max(last, t.lastBegan)
		if t.running {
			last = max(last, t.began)
		}
	}
	return last
}

// late finds delayed events, if the controller is triggered by them or read a
// stale cache because of them.
func (q *holdQuery) late() record.Hold {
	misled := slices.ContainsFunc(q.tasks, func(t *task) bool { return t.last.Misled.Kind != nil })
	if hold := q.inFlight(); !hold.Routine && !q.reconcilingDemand() && (len(q.current.wakesOn) > 0 || misled) {
		return hold
	}
	return record.Hold{}
}

func (q *holdQuery) inFlight() (hold record.Hold) {
	wanted := func(o *kube.Object) bool { return q.subject == "" || q.Conn.Server.SubjectOf(o.Name) == q.subject }
	for _, inf := range q.informers {
		if delay := inf.Delay(q.whose, wanted); delay.Known() && (!hold.Known() || hold.Routine || delay.Trouble && !hold.Trouble) {
			hold = delay
		}
	}
	return hold
}

// declined finds why a reconcile that has run since the demand arose left it unmet.
func (q *holdQuery) declined() record.Hold {
	for _, t := range q.tasks {
		misled, refused, whose := t.last.Misled, t.last.Refused, q.whose
		switch {
		case t.lastBegan < q.Since:
		case misled.Sensor != "":
			code := "sensor-low"
			if misled.Value > misled.Truth {
				code = "sensor-high"
			}
			return record.Hold{Code: code, KeepFirst: true, Holder: "the " + misled.Sensor + " sensor", Cause: misled.Cause, Words: func(record.Clock) string {
				format := func(x float64) string { return record.Value(x).Format(misled.Unit) }
				return fmt.Sprintf("%s %s sensor read %s when the actual value was %s", whose, misled.Sensor, format(misled.Value), format(misled.Truth))
			}}
		case t.last.Restraint.Known():
			hold, who, reason := t.last.Restraint, q.who, t.last.Restraint
			hold.Restraint, hold.Text = true, ""
			hold.Words = func(c record.Clock) string { return who + " " + reason.Say(c) }
			return hold
		case refused.Err != nil && t.err == nil && !t.last.Wrote:
			next := q.nextWake()
			return record.Hold{Code: "refused", Refused: refused.Call.Name, Cause: refused.Cause, Option: next.Option, Words: func(c record.Clock) string {
				return fmt.Sprintf("%s %s for %s failed (%s), and %s", whose, refused.Call, refused.Call.Name, firstLine(refused.Err), next.Say(c))
			}}
		}
	}
	return record.Hold{}
}

// working finds ordinary work under way.
func (q *holdQuery) working() record.Hold {
	for _, t := range q.tasks {
		polls := t.loop != nil && t.key == kube.Key{}
		switch {
		case t.running && polls && q.subject != "":
			return record.Hold{Code: "round", Text: q.who + " was checking all the clusters, one at a time"}
		case t.running && (!polls || t.lastBegan < q.Since):
			return record.Hold{Code: "reconciling", Routine: true, Obvious: true, Text: q.who + " was reconciling"}
		case t.loop != nil && t.timer != record.Backoff && t.timer != record.Requeue && t.loop.queue.Timed(t.key):
			who, delay := q.who, record.Time(t.delay)
			return record.Hold{Code: "coalescing", Option: Own(record.Option{Path: "coalesce", Try: "0s"}), Words: func(record.Clock) string {
				return fmt.Sprintf("%s waited %s for more events, to reconcile once for all of them", who, delay)
			}}
		}
	}
	if len(q.current.wakesOn) > 0 {
		return q.inFlight()
	}
	return record.Hold{}
}
