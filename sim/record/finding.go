package record

// Verdict is how a lane went, in a word.
type Verdict string

// The verdicts.
const (
	// OK is ✓.
	OK Verdict = "ok"
	// Degraded is !: the lane ended well, but missed an objective or did harm on the way.
	Degraded Verdict = "degraded"
	// Failed is ✗: an invariant broke, the lane was stopped, or the run ends in harm.
	Failed Verdict = "failed"
)

// Mark returns the verdict's symbol.
func (v Verdict) Mark() string {
	switch v {
	case Failed:
		return "✗"
	case Degraded:
		return "!"
	default:
		return "✓"
	}
}

// Severity is the verdict that a finding would give its lane if it were the only one.
type Severity string

// The severities.
const (
	Info      Severity = "info"
	Degrading Severity = "degraded"
	Failing   Severity = "failed"
)

// Harm is the category of a finding. Sizes can be compared within a category.
type Harm string

// The sorts of harm, with what their sizes count.
const (
	Halt        Harm = "stopped"     // the lane was stopped
	Limit       Harm = "limit"       // a bound or an objective of the scenario's own was not kept
	DataLoss    Harm = "loss"        // writes or volumes
	Hazard      Harm = "hazard"      // a safety rule was broken; it has no size
	Unavailable Harm = "unavailable" // seconds in which users were not served
	Excess      Harm = "excess"      // how far past what was wanted
	Drift       Harm = "drift"       // seconds in which something was not as it should be
	Unrest      Harm = "unrest"      // reconciles that failed, or never stopped
	Work        Harm = "work"        // seconds of work that was asked for
)

// Objective is the code of a finding that one of the scenario's objectives was missed.
const Objective = "objective"

// Finding is something that went wrong in a lane, or took time. The part that knows of it
// publishes it, with its wording.
type Finding struct {
	// Code says what it is: "outage", "overshoot", or the name of an invariant.
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Harm     Harm     `json:"harm"`
	// Subject is the cluster that the finding is about, in a lane that has several.
	Subject string `json:"subject,omitempty"`
	// Aside means that the finding is about something that another controller manages,
	// not the controller under test.
	Aside bool `json:"aside,omitempty"`
	// Signal is the signal that shows the finding, and Metrics are any other metrics
	// that it affects.
	Signal  string   `json:"signal,omitempty"`
	Metrics []string `json:"metrics,omitempty"`
	// Breaks lists the invariants that the finding violates.
	Breaks []string `json:"breaks,omitempty"`

	From Time `json:"from"`
	// To is Never if it lasted to the end.
	To Time `json:"to"`
	// Normal is how long such a thing takes when nothing is wrong.
	Normal Time    `json:"normal,omitempty"`
	Size   float64 `json:"size"`
	Unit   Unit    `json:"unit,omitempty"`
	// Step is how far the signal had to move, if a step in the setpoint began the
	// finding.
	Step float64 `json:"step,omitempty"`
	// Count is how many findings with this code the lane had, and Total the sum of their
	// sizes. Only the largest few are kept.
	Count int     `json:"count"`
	Total float64 `json:"total"`
	// CountOpen is how many findings with this code lasted to the end.
	CountOpen int `json:"countOpen,omitempty"`

	// Opened and Closed are the events that began and ended the finding. Mistake, if
	// not zero, is the action that did the harm.
	Opened  ID `json:"opened,omitempty"`
	Closed  ID `json:"closed,omitempty"`
	Mistake ID `json:"mistake,omitempty"`

	// Detail says what happened, as a clause about the lane: "ended with 1 of 3 Pods".
	Detail string `json:"detail"`
	// ForAll means that Detail describes all the findings with this code.
	ForAll bool `json:"forAll,omitempty"`
	// Name is a noun for the finding, to follow "the": "outage".
	Name string `json:"name"`
	// Because is the cause, as a clause, if the part itself knows it.
	Because string `json:"because,omitempty"`
	// Context is a clause about the whole run, used if the lane has no second finding
	// to name: "no write was lost".
	Context string `json:"context,omitempty"`
	// Otherwise is the fallback cause, used if the events show nothing more specific.
	Otherwise string `json:"otherwise,omitempty"`
	// Causes are other causing events, which cannot be reached from Opened.
	Causes []ID `json:"causes,omitempty"`
	// Suspects are options worth trying, beside those of the waits.
	Suspects []Option `json:"suspects,omitempty"`
	// Waits explain the finding's duration. They are in order, and cover it with no
	// gap or overlap. There are none unless events were recorded.
	Waits []Wait `json:"waits,omitempty"`
	// Landmarks are in order of time.
	Landmarks []Landmark `json:"landmarks,omitempty"`
}

// Open reports whether the finding lasted to the end of the run.
func (f *Finding) Open() bool { return f.To == Never }

// Until returns when the finding ended, in a lane that ran until some time.
func (f *Finding) Until(end Time) Time { return min(f.To, end) }

// Landmark is a point of a finding's signal that is worth pointing out.
type Landmark struct {
	Kind  LandmarkKind `json:"kind"`
	At    Time         `json:"at"`
	Value float64      `json:"value"`
	// Text is a clause: "the output peaks at 1.19".
	Text string `json:"text"`
}

// LandmarkKind says how a figure should mark a landmark.
type LandmarkKind string

// The kinds.
const (
	Crossing LandmarkKind = "crossing" // the signal crosses its setpoint
	Peak     LandmarkKind = "peak"     // the signal is furthest from its setpoint
	Settling LandmarkKind = "settling" // the signal has settled
)

// Landmark returns the finding's landmark of a kind, if it has one.
func (f *Finding) Landmark(kind LandmarkKind) (Landmark, bool) {
	for _, l := range f.Landmarks {
		if l.Kind == kind {
			return l, true
		}
	}
	return Landmark{}, false
}

// Wait is a period of a finding in which one thing delayed the repair.
type Wait struct {
	From Time `json:"from"`
	To   Time `json:"to"`
	// Code says what sort of wait it is: "backoff". It is empty if no part knew.
	Code string `json:"code,omitempty"`
	// Holder is who or what was waited for.
	Holder string `json:"holder,omitempty"`
	// What describes the wait as a clause: "it waited for the resync".
	What string `json:"what"`
	// Trouble means that something had gone wrong. Routine means that every repair has
	// this wait.
	Trouble bool `json:"trouble,omitempty"`
	Routine bool `json:"routine,omitempty"`
	// Obvious marks a routine wait that would tell the reader of a summary nothing.
	Obvious bool `json:"obvious,omitempty"`
	// Cause is the event that brought the wait about, if one did.
	Cause  ID     `json:"cause,omitempty"`
	Option Option `json:"option,omitzero"`
}

// Unexplained is the text of a wait whose reason no part knew.
const Unexplained = "unexplained"

// Option is the setting that governs a wait, and a value for it that is worth trying.
type Option struct {
	// Controller names the controller that has the option. If it is empty, Path starts
	// at the top of the scenario.
	Controller string `json:"controller,omitempty"`
	Path       string `json:"path"`
	Try        string `json:"try"`
}

// Halve returns an option that is worth trying at half of its present duration.
func Halve(path string, present Time) Option { return Option{Path: path, Try: (present / 2).Exact()} }

// NoWatchDelay is the option that governs how far the cache of a kind lags.
func NoWatchDelay(kind string) Option { return Option{Path: "api.watchDelay." + kind, Try: "0s"} }

// Hold is a part's report of what a finding is currently waiting for. The zero
// value means that the part does not know.
type Hold struct {
	// Two holds in a row with the same Code and Holder are one wait.
	Code, Holder              string
	Trouble, Routine, Obvious bool
	// Restraint marks a controller's own reason for holding back.
	Restraint bool
	// Refused names the object of a failed call, if that failure is the reason for the
	// wait.
	Refused string
	// KeepFirst means that a wait keeps the wording with which it began, and not the latest.
	KeepFirst bool
	// Idle marks a wait for a controller that has no work queued.
	Idle   bool
	Cause  ID
	Option Option
	// Text describes the hold. If Text is empty, Words is called instead, but only for
	// a wait that is kept. That can be much later, so Words must not read anything
	// that changes.
	Text  string
	Words func(Clock) string
}

// Known reports whether the hold says anything.
func (h Hold) Known() bool { return h.Code != "" }

// Say returns the description of the hold.
func (h Hold) Say(c Clock) string {
	switch {
	case h.Text != "":
		return h.Text
	case h.Words != nil:
		return h.Words(c)
	default:
		return Unexplained
	}
}
