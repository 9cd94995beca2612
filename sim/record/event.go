package record

import "github.com/loopsim/loopsim/sim"

// ID is an event's place in its lane, from 1. Zero is no event.
type ID = sim.Cause

// Event is one thing that happened in a lane. Its Type says which of the
// other fields it uses.
type Event struct {
	ID   ID   `json:"id"`
	At   Time `json:"at"`
	Type Type `json:"type"`
	// Cause is the earlier event that led to this one, if any did.
	Cause ID `json:"cause,omitempty"`
	// Actor did it: a controller, by its name, one of the constants below, or a loop of the plant.
	Actor string `json:"actor"`
	// Reconcile is the [Reconcile] event that this one is part of.
	Reconcile ID `json:"pass,omitempty"`

	// Fault is the [Action] that armed the fault which hit this event or call.
	Fault ID `json:"fault,omitempty"`

	Verb    string `json:"verb,omitempty"`
	Kind    string `json:"kind,omitempty"`
	Name    string `json:"name,omitempty"`
	Version int64  `json:"version,omitempty"`

	Reason Reason `json:"reason,omitempty"`
	// Wait is how long something is put off for, or how late it came. In a [Plant] event, that is a restart.
	Wait Time `json:"wait,omitempty"`
	// Merged marks an [Enqueue] that changed nothing: the key was due already.
	Merged bool `json:"merged,omitempty"`
	// Preempts marks an [Enqueue] that used up the key's pending timer.
	Preempts bool `json:"preempts,omitempty"`
	// Peer names what a call went to, if that was not the API server. Its reply and its answer have it too.
	Peer string `json:"peer,omitempty"`
	// Signal is the one that a [Read] measures, if the controller under test takes it for that.
	// In a [Change] or a [Call] it is the one that counts objects of its Kind, and Effect is what the
	// change does to that count, or what the call would: +1, -1 or 0.
	Signal string `json:"signal,omitempty"`
	Effect int8   `json:"effect,omitempty"`
	// StatusOnly marks a [Change] that touched nothing but a status.
	StatusOnly bool `json:"statusOnly,omitempty"`
	// Safeguard marks a [Plant] event or a [Remark] in which harm was averted.
	Safeguard bool `json:"safeguard,omitempty"`
	// Lapse marks one in which a safeguard failed to avert it.
	Lapse bool `json:"lapse,omitempty"`
	// Notable marks a [Change] or a [Plant] event that belongs in the account of an incident.
	Notable bool   `json:"notable,omitempty"`
	Error   string `json:"error,omitempty"`
	Text    string `json:"text,omitempty"`
	// Entry is the place in the Timeline, from 1, of an [Action] or [Note].
	Entry int      `json:"entry,omitempty"`
	Read  *Reading `json:"read,omitempty"`
	// DecisionTerms is a [Decide]'s arithmetic.
	DecisionTerms *DecisionTerms `json:"working,omitempty"`
}

// DecisionTerms is how a controller came to a decision.
type DecisionTerms struct {
	// Error is the target less the measurement, and P, I and D what a PID controller made of it.
	Error float64 `json:"error,omitempty"`
	P     float64 `json:"p,omitempty"`
	I     float64 `json:"i,omitempty"`
	D     float64 `json:"d,omitempty"`
	// Found is the measurement as the controller reckoned it, if it sets part of a
	// sample aside.
	Found float64 `json:"found,omitempty"`
	// Wanted is the control or the count that its rule gave, before any limit.
	Wanted float64 `json:"wanted"`
}

// The actors that any world has. A part names its own.
const (
	User      = "user"
	World     = "world"
	Collector = "garbage collector"
	Sensor    = "sensor"
)

// Type is what sort of thing happened.
type Type string

// In the world.
const (
	Action Type = "action" // a timeline entry fired
	Note   Type = "note"   // likewise, with a note alone
	Change Type = "change" // the store made a Version; Verb is added, modified or deleted
	Plant  Type = "plant"  // something became true that the store does not show
	Sample Type = "sample" // a sensor's reading came in
	Breach Type = "breach" // an invariant was violated
)

// On the way from a [Change] to a controller.
const (
	Cache     Type = "cache"     // it reached the cache, Wait after it was made
	Lose      Type = "lose"      // it will never reach the cache
	Deliver   Type = "deliver"   // it was handed to the controller
	Drop      Type = "drop"      // it reached the cache, and not the controller
	HeldBack  Type = "hold"      // it is held back until the next has been handed over
	Filter    Type = "filter"    // it was handed over, and a predicate refused it
	WatchStop Type = "watchStop" // the watch on a Kind stalled or broke, for Wait
	WatchOn   Type = "watchOn"   // the watch resumed, or began afresh from a list that was Wait old
)

// In a controller.
const (
	Start     Type = "start"
	Crash     Type = "crash"
	Pause     Type = "pause" // its process froze, for Wait
	Resume    Type = "resume"
	Elect     Type = "elect"     // it took the Lease from Name, Wait after the last renewal, or lost it
	Throttle  Type = "throttle"  // a call waits for the rate limit, for Wait
	Enqueue   Type = "enqueue"   // a key was queued, to be due after Wait
	Reconcile Type = "reconcile" // a pass began: a reconcile, or an event's handler
	Read      Type = "read"      // a read returned
	Decide    Type = "decide"    // the controller's own account of a decision, in Text; Reason is what held it back
	Remark    Type = "remark"    // its own word on a turn that it has taken, in Text
	Call      Type = "call"      // an API call was sent
	Reply     Type = "reply"     // a write returned, or a read failed
	Done      Type = "done"      // a pass ended
)

// Reason says why an event happened, or by which way.
type Reason string

// Why a key was queued, or an event handed over.
const (
	Watched   Reason = "watch"
	Listed    Reason = "list"   // in the list that a controller starts from
	Relisted  Reason = "relist" // in the list after a broken watch
	Repeated  Reason = "repeat" // handed over a second time
	Reordered Reason = "reorder"
	Commanded Reason = "command" // told directly
	Resync    Reason = "resync"
	Synced    Reason = "sync" // replayed from the cache, by the informer's own resync
	Tick      Reason = "tick"
	Requeue   Reason = "requeue"
	Backoff   Reason = "backoff"
	Sampled   Reason = "sample"
	Collected Reason = "collected" // sent by a collector of the controller's own
)

// Why a change was lost or late, or a reply did not come.
const (
	Down      Reason = "down"
	Unlisted  Reason = "unlisted" // the controller had started, and had yet to get its first list
	Broken    Reason = "broken"
	Stalled   Reason = "stalled"
	Outage    Reason = "outage"
	ReplyLost Reason = "replyLost" // the write landed, and the caller was told it failed
)

// The reasons of [Plant] and [Remark] events that several parts and controllers share. Each may have others
// of its own. The end of an outage of the API server has the reason [Outage].
const (
	Troubled Reason = "troubled" // something went wrong in the plant
	Deferred Reason = "deferred" // a step waits, for a backoff or for what it depends on
	Left     Reason = "left"     // a difference is left as it is
)

// What became of a Lease.
const (
	Acquired Reason = "acquired"
	Lost     Reason = "lost"
)

// What held a decision back.
const (
	Tolerated  Reason = "tolerated"  // the error is within its tolerance
	Unmeasured Reason = "unmeasured" // a part of the measurement is missing, which leaves it in doubt
	Stabilized Reason = "stabilized" // an earlier recommendation is still in its window
	Throttled  Reason = "throttled"  // a policy limits the pace
	Saturated  Reason = "saturated"  // it is at its least or its most
)

// Where a read was answered.
const (
	FromCache     Reason = "cache"
	FromServer    Reason = "server"
	FromSensor    Reason = "sensor"
	FromGauge     Reason = "gauge"     // a sensor of something other than a count
	FromPeer      Reason = "peer"      // the Event's Text is the answer
	FromCollector Reason = "collector" // likewise
)

// The verbs of a [Change].
const (
	Added    = "added"
	Modified = "modified"
	Deleted  = "deleted"
)

// Reading is what a read returned, beside the truth at that moment.
type Reading struct {
	// Versions are the objects returned.
	Versions []int64 `json:"versions,omitempty"`
	// Held are those that the store would have returned, if a trial's read is Stale.
	Held []int64 `json:"held,omitempty"`
	// Value is a sensor's reading, or how many of the objects are not
	// terminating. Truth is what it would be with no delay or noise.
	Value float64 `json:"value"`
	Truth float64 `json:"truth"`
	// Stale means that the store held something else.
	Stale bool `json:"stale,omitempty"`
	// Age is how far behind the cache was, or how old the sample.
	Age Time `json:"age,omitempty"`
	// Unit is a gauge's.
	Unit Unit `json:"unit,omitempty"`
}

// IsWrite reports whether e is the call or reply of a write.
func (e *Event) IsWrite() bool {
	return (e.Type == Call || e.Type == Reply) && e.Verb != "get" && e.Verb != "list"
}

// routine reports whether e is the sort of event that an idle controller makes.
func (e *Event) routine() bool {
	switch e.Type {
	case Read:
		return e.Reason != FromCache || !e.Read.Stale
	case Enqueue, Reconcile, Decide, Sample, Call, Reply, Done:
		// An entity that stays dead is asked, and fails to answer, in every pass.
		return (e.Error == "" || e.ToEntity()) && !e.IsWrite()
	default:
		return e.Reason == Synced
	}
}

// IsAnomaly reports whether e is something going wrong for a controller: an event
// mangled, a call failed, a false count, a crash.
func (e *Event) IsAnomaly() bool {
	switch e.Type {
	case Lose, Drop, HeldBack, WatchStop, Crash, Pause:
		return true
	case Deliver:
		return e.Reason == Repeated || e.Reason == Reordered
	case Alerted:
		return e.Reason == Triggered
	case Read:
		return (e.Reason == FromPeer || e.Read.Held != nil) && e.Read.Stale || e.Read.Value != e.Read.Truth && e.Reason != FromGauge // which is never quite right
	default:
		return e.Error != ""
	}
}

// ToEntity reports whether a call, its reply or its answer is with the very thing that it names, such
// as a database instance. Any other event with a Peer is with a service, and names something in it.
func (e *Event) ToEntity() bool { return e.Peer != "" && e.Peer == e.Name && e.Peer != e.Kind }
