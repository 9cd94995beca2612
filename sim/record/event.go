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
	// Actor is who caused the event: a controller's name, one of the constants below,
	// or a loop of the plant.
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
	// Wait is how long something is delayed, or how late it arrived. In a [Plant]
	// event, it is the delay of a restart.
	Wait Time `json:"wait,omitempty"`
	// Merged marks an [Enqueue] that changed nothing: the key was due already.
	Merged bool `json:"merged,omitempty"`
	// Preempts marks an [Enqueue] that used up the key's pending timer.
	Preempts bool `json:"preempts,omitempty"`
	// Peer names the target of a call, if that was not the API server. The call's
	// reply or answer has the same Peer.
	Peer string `json:"peer,omitempty"`
	// In a [Read], Signal is the signal that the controller under test measures with
	// that read. In a [Change] or a [Call], it is the signal that counts objects of
	// this Kind, and Effect is how the change or call alters that count: +1, -1 or 0.
	Signal string `json:"signal,omitempty"`
	Effect int8   `json:"effect,omitempty"`
	// StatusOnly marks a [Change] that touched nothing but a status.
	StatusOnly bool `json:"statusOnly,omitempty"`
	// Safeguard marks a [Plant] event or a [Remark] in which harm was averted.
	Safeguard bool `json:"safeguard,omitempty"`
	// Lapse marks such an event in which a safeguard failed to prevent harm.
	Lapse bool `json:"lapse,omitempty"`
	// Notable marks a [Change] or a [Plant] event that belongs in the account of an incident.
	Notable bool   `json:"notable,omitempty"`
	Error   string `json:"error,omitempty"`
	Text    string `json:"text,omitempty"`
	// Entry is the place in the Timeline, from 1, of an [Action] or [Note].
	Entry int      `json:"entry,omitempty"`
	Read  *Reading `json:"read,omitempty"`
	// DecisionTerms holds the calculation behind a [Decide] event.
	DecisionTerms *DecisionTerms `json:"working,omitempty"`
}

// DecisionTerms is how a controller came to a decision.
type DecisionTerms struct {
	// Error is the target minus the measurement. P, I and D are the terms of a PID
	// controller.
	Error float64 `json:"error,omitempty"`
	P     float64 `json:"p,omitempty"`
	I     float64 `json:"i,omitempty"`
	D     float64 `json:"d,omitempty"`
	// Forward is the feed-forward term.
	Forward float64 `json:"feedForward,omitempty"`
	// Found is the measurement that the controller used, if it ignores part of a
	// sample.
	Found float64 `json:"found,omitempty"`
	// Wanted is the control value or count that the controller's rule gave, before any
	// limit.
	Wanted float64 `json:"wanted"`
}

// The actors that every simulation has. Each part can name more.
const (
	User      = "user"
	World     = "world"
	Collector = "garbage collector"
	Sensor    = "sensor"
)

// Type is what sort of thing happened.
type Type string

// Events in the simulated world.
const (
	Action Type = "action" // a timeline entry fired
	Note   Type = "note"   // a timeline entry with only a note fired
	Change Type = "change" // the API server stored a Version; Verb is added, modified or deleted
	Plant  Type = "plant"  // something happened that the API server does not show
	Sample Type = "sample" // a sensor's reading came in
	Breach Type = "breach" // an invariant was violated
)

// Events in the delivery of a [Change] to a controller.
const (
	Cache     Type = "cache"     // it reached the cache, Wait after it was made
	Lose      Type = "lose"      // it will never reach the cache
	Deliver   Type = "deliver"   // it was delivered to the controller
	Drop      Type = "drop"      // it reached the cache, and not the controller
	HeldBack  Type = "hold"      // it is held back until the next event has been delivered
	Filter    Type = "filter"    // it was delivered, and a predicate filtered it out
	WatchStop Type = "watchStop" // the watch on a Kind stalled or broke, for Wait
	WatchOn   Type = "watchOn"   // the watch resumed, or began afresh from a list that was Wait old
)

// Events in a controller.
const (
	Start     Type = "start"
	Crash     Type = "crash"
	Pause     Type = "pause" // its process froze, for Wait
	Resume    Type = "resume"
	Elect     Type = "elect"     // it took the Lease from Name, Wait after the last renewal, or lost it
	Throttle  Type = "throttle"  // a call waits for the rate limit, for Wait
	Enqueue   Type = "enqueue"   // a key was queued, to be due after Wait
	Reconcile Type = "reconcile" // a reconcile or an event handler started
	Read      Type = "read"      // a read returned
	Decide    Type = "decide"    // the controller explains a decision in Text; Reason is what limited it
	Remark    Type = "remark"    // the controller comments on a choice that it made, in Text
	Call      Type = "call"      // an API call was sent
	Reply     Type = "reply"     // a write returned, or a read failed
	Done      Type = "done"      // a reconcile or an event handler ended
)

// Reason says why an event happened, or by which way.
type Reason string

// Why a key was queued, or an event was delivered.
const (
	Watched   Reason = "watch"
	Listed    Reason = "list"   // in the list that a controller starts from
	Relisted  Reason = "relist" // in the list after a broken watch
	Repeated  Reason = "repeat" // delivered a second time
	Reordered Reason = "reorder"
	Commanded Reason = "command" // sent directly by a person
	Resync    Reason = "resync"
	Synced    Reason = "sync" // replayed from the cache, by the informer's own resync
	Tick      Reason = "tick"
	Requeue   Reason = "requeue"
	Backoff   Reason = "backoff"
	Sampled   Reason = "sample"
	Collected Reason = "collected" // sent by the controller's own collector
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

// The results of leader election.
const (
	Acquired Reason = "acquired"
	Lost     Reason = "lost"
	// Standby is the reason of a [Start] event in which a process starts before it holds the Lease.
	Standby Reason = "standby"
)

// What held a decision back.
const (
	Tolerated  Reason = "tolerated"  // the error is within its tolerance
	Unmeasured Reason = "unmeasured" // part of the measurement is missing, so the result is uncertain
	Stabilized Reason = "stabilized" // an earlier recommendation is still in its window
	Throttled  Reason = "throttled"  // a policy limits the pace
	Saturated  Reason = "saturated"  // the output is at its minimum or maximum
)

// Where a read was answered.
const (
	FromCache     Reason = "cache"
	FromServer    Reason = "server"
	FromSensor    Reason = "sensor"
	FromGauge     Reason = "gauge"     // a sensor of something other than a count
	FromPeer      Reason = "peer"      // the Event's Text is the answer
	FromCollector Reason = "collector" // the Event's Text is the value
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
	// Held are the versions that the API server would have returned, if a trial's read
	// is Stale.
	Held []int64 `json:"held,omitempty"`
	// Value is a sensor's reading, or how many of the objects are not
	// terminating. Truth is what it would be with no delay or noise.
	Value float64 `json:"value"`
	Truth float64 `json:"truth"`
	// Stale means that the API server held something else.
	Stale bool `json:"stale,omitempty"`
	// Age is how far behind the cache was, or how old the sample.
	Age Time `json:"age,omitempty"`
	// Unit is the unit of a gauge reading.
	Unit Unit `json:"unit,omitempty"`
	// Estimated means that a gauge reading comes from a filter, and is not a sample.
	Estimated bool `json:"estimated,omitempty"`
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
		// Every reconcile queries a dead entity and gets no answer, so that is routine.
		return (e.Error == "" || e.ToEntity()) && !e.IsWrite()
	default:
		return e.Reason == Synced
	}
}

// IsAnomaly reports whether e is a problem for a controller, such as a lost or
// repeated event, a failed call, a wrong count or a crash.
func (e *Event) IsAnomaly() bool {
	switch e.Type {
	case Lose, Drop, HeldBack, WatchStop, Crash, Pause:
		return true
	case Deliver:
		return e.Reason == Repeated || e.Reason == Reordered
	case Alerted:
		return e.Reason == Triggered
	case Read:
		return (e.Reason == FromPeer || e.Read.Held != nil) && e.Read.Stale || e.Read.Value != e.Read.Truth && e.Reason != FromGauge // a gauge is never exact
	default:
		return e.Error != ""
	}
}

// ToEntity reports whether the peer of a call, reply or answer is the entity that
// the event names, such as a database instance. In any other event with a Peer,
// the peer is a service and Name is something in that service.
func (e *Event) ToEntity() bool { return e.Peer != "" && e.Peer == e.Name && e.Peer != e.Kind }
