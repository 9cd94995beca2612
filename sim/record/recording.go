package record

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
)

type (
	// Signal is a signal as the model declares it.
	Signal = decl.Signal
	// Metric is a metric as the model declares it.
	Metric = decl.Metric
	// Unit is the unit of a signal or a metric.
	Unit = decl.Unit
)

// Recording is one run of a scenario.
type Recording struct {
	Name     string `json:"name"`
	Title    string `json:"title,omitempty"`
	Lesson   string `json:"lesson,omitempty"`
	Seed     uint64 `json:"seed"`
	Duration Time   `json:"duration"`
	Clock
	// Scenario is a scenario file, in JSON, that gives this run again, with any
	// lanes that were left out of it.
	Scenario JSON `json:"scenario"`
	// Trial is nil unless the run is a Go test's. Scenario is then a string: the text of its faults' file.
	Trial *Trial `json:"trial,omitempty"`
	// Changes are the PATH=VALUE settings made over the file. If there are
	// any, its expectations describe another experiment and fail nothing.
	Changes []string `json:"changes,omitempty"`
	// Output names the signal that charts follow. It may have no setpoint.
	Output  string   `json:"output"`
	Signals []Signal `json:"signals"`
	Metrics []Metric `json:"metrics"`
	// Figure holds the defaults of the run's figures.
	Figure Figure `json:"figure,omitzero"`
	// Loads names the inputs that follow a series of samples: "traffic".
	Loads    []string   `json:"loads,omitempty"`
	Timeline []Entry    `json:"timeline"`
	Lanes    []Lane     `json:"lanes"`
	Observed []Observed `json:"observed,omitempty"`
	Bounds   []Bound    `json:"bounds,omitempty"`
	// ScrapeInterval is zero unless the run has alerts, or was exported.
	ScrapeInterval Time    `json:"scrapeInterval,omitempty"`
	Alerts         []Alert `json:"alerts,omitempty"`
}

// Diverged is the size at which a signal is held, once it has grown without bound.
const Diverged = 1e12

// Entry describes one entry of the scenario's timeline.
type Entry struct {
	// When describes any repetition or condition: "again every 1m". A lane's Firings
	// give the time.
	When string `json:"when,omitempty"`
	// Action is the action's key in the file, and What says what it does. Both
	// are empty for a note alone.
	Action string `json:"action,omitempty"`
	What   string `json:"what,omitempty"`
	// Part is the part of the control loop that the action affects.
	Part  Part     `json:"part,omitempty"`
	Note  string   `json:"note,omitempty"`
	Lanes []string `json:"lanes,omitempty"`
}

// Part is a place in a control loop.
type Part string

// The parts.
const (
	AtSetpoint   Part = "setpoint"
	AtController Part = "controller"
	AtActuator   Part = "actuator"
	AtPlant      Part = "plant"
	AtSensor     Part = "sensor"
)

// Lane is one controller's run in its own copy of the world.
type Lane struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Position is the lane's place in the scenario file, from 0. It stays the
	// same when other lanes are left out.
	Position int  `json:"position"`
	Loop     Loop `json:"loop"`
	// The metrics cover MeasuredFrom to End. End is the scenario's duration,
	// unless Stopped gives the reason why the lane ended early.
	MeasuredFrom Time   `json:"measuredFrom"`
	End          Time   `json:"end"`
	Stopped      string `json:"stopped,omitempty"`
	// ScriptFailure is set if a script's failure stopped the lane.
	ScriptFailure *Failure `json:"scriptFailure,omitempty"`

	// Summary has no cause unless events were recorded.
	Summary Summary `json:"summary"`

	// Findings are in order of time. DefaultOutcome is the clause for a lane that has
	// none: "had no downtime".
	Findings       []Finding `json:"findings,omitempty"`
	DefaultOutcome string    `json:"calm,omitempty"`

	// Values are parallel to the Recording's Metrics, Series to its Signals,
	// and Firings to its Timeline.
	Values       []Value       `json:"values"`
	Violations   []Violation   `json:"violations,omitempty"`
	Expectations []Expectation `json:"expectations,omitempty"`
	Firings      []Firing      `json:"firings"`
	Series       []Series      `json:"series,omitempty"`
	// Versions are in order of resourceVersion, and Events in order of ID.
	Versions []Version `json:"versions,omitempty"`
	Events   []Event   `json:"events,omitempty"`

	// KernelEvents is the number of kernel events in the run, which predicts the cost
	// of running it again. It is zero if the lane cannot be run again.
	KernelEvents int64 `json:"kernelEvents,omitempty"`
	// IdleOmitted counts the events of idle reconciles that a long lane leaves out.
	IdleOmitted int `json:"idleOmitted,omitempty"`
	// AbridgedFrom, unless zero, is the time from which only the events and versions
	// that findings refer to were kept.
	AbridgedFrom Time `json:"abridgedFrom,omitempty"`
	// Entities, Links and Spans are in order of first appearance. Each entity is of one of the EntityKinds.
	EntityKinds []EntityKind `json:"entityKinds,omitempty"`
	Entities    []Entity     `json:"entities,omitempty"`
	Links       []Link       `json:"links,omitempty"`
	Spans       []Span       `json:"spans,omitempty"`
	// EntitiesUntil, if not zero, is the time after which there was no memory left for
	// entities, links and spans.
	EntitiesUntil Time `json:"entitiesUntil,omitempty"`
	// Fleet is nil unless the scenario has one.
	Fleet *Fleet `json:"fleet,omitempty"`
	// StatusRows are in order of time.
	StatusRows []StatusRow `json:"standings,omitempty"`
	// Motion is how the output moved after the last action, in a continuous control
	// loop.
	Motion *analysis.Motion `json:"motion,omitempty"`
	// Gaps are parallel to the Recording's Observed.
	Gaps []Gap `json:"gaps,omitempty"`
	// Alerts are parallel to the Recording's Alerts.
	Alerts []Alerting `json:"alerts,omitempty"`
	// Bytes is how much of the [Budget] the lane took while it was recorded.
	Bytes int `json:"-"`
	// Exported is kept only for an export, and never saved.
	Exported []Exported `json:"-"`
}

// Summary is a lane's outcome and its cause.
type Summary struct {
	// Outcome says how it went, and by how much: "stuck at 1 of 3".
	Outcome string `json:"outcome"`
	// Cause says why: "the update at 10s never reached it". It may be empty.
	Cause string `json:"cause,omitempty"`
	// Alerts says which alerts fired, if the scenario has any.
	Alerts string `json:"alerts,omitempty"`
	// Also names a second serious finding, and Missed the objectives that were not met.
	Also    string  `json:"also,omitempty"`
	Missed  string  `json:"missed,omitempty"`
	Verdict Verdict `json:"verdict"`
}

func (s Summary) String() string {
	return strings.Join(slices.DeleteFunc([]string{s.Outcome, s.Cause, s.Also, s.Missed, s.Alerts}, func(part string) bool { return part == "" }), "; ")
}

// Loop describes a lane's control loop, part by part. An open loop has no
// Sensor.
type Loop struct {
	Wakes         string `json:"wakes"`
	Decides       string `json:"decides"`
	Actuator      string `json:"actuator"`
	ActuatorDelay string `json:"actuatorDelay"`
	Plant         string `json:"plant"`
	PlantDelay    string `json:"plantDelay"`
	Sensor        string `json:"sensor,omitempty"`
	SensorDelay   string `json:"sensorDelay,omitempty"`

	// Output names the controlled signal, and Setpoint names its target. Charts do not
	// always follow these signals. Setpoint is empty if the target is a [Guide].
	Output   string `json:"output,omitempty"`
	Setpoint string `json:"setpoint,omitempty"`
	// Aims and Holds, if not empty, are labels for the setpoint and the output, for a
	// controller that does not act on those signals directly: "Git", "the spec".
	Aims  string `json:"aims,omitempty"`
	Holds string `json:"holds,omitempty"`
	// Spec is the kind of stored object that holds the setpoint, if one does; see [Version.Wants].
	Spec string `json:"spec,omitempty"`
	// Measures names the signals that the controller is meant to read.
	// [Recording.Belief] says what it did read.
	Measures []string `json:"measures,omitempty"`
	// Hears describes the events that an EdgeTriggered controller receives: "changes of
	// Pods".
	Hears  string  `json:"hears,omitempty"`
	Guides []Guide `json:"guides,omitempty"`
	// Inner is set if the actuator is another loop. Transfer is set if the plant is a
	// transfer function.
	Inner    *InnerLoop `json:"inner,omitempty"`
	Transfer *Fraction  `json:"transfer,omitempty"`

	// Cached means that the controller counts objects in its cache.
	Cached bool `json:"cached,omitempty"`
	// Period is the period of the timer that triggers the controller regardless of
	// events, or zero.
	Period Time `json:"period,omitempty"`
	// Workers is how many reconciles one process can run at once, or zero if that is unknown.
	Workers int `json:"workers,omitempty"`
	// Source names the files of loopsim that hold the controller's code.
	Source []string `json:"source,omitempty"`
	// Script is the controller's code if it is a script, and ScriptFile is the
	// script's file name.
	Script     string `json:"script,omitempty"`
	ScriptFile string `json:"scriptFile,omitempty"`
	// Copies are the names of the controller's other processes. The first process has
	// the lane's name.
	Copies []string `json:"copies,omitempty"`
	// Elects means that only the process that holds a Lease acts.
	Elects bool `json:"elects,omitempty"`
	// Alongside are the other controllers that act on the plant.
	Alongside []string `json:"alongside,omitempty"`
	// Foreign means that the controller is a user's own program. Its objects are of
	// any kinds, and often share a name.
	Foreign bool `json:"foreign,omitempty"`
	// EdgeTriggered means that the controller acts on its events, and never compares the
	// actual state with the spec.
	EdgeTriggered bool `json:"trusting,omitempty"`
	// Unwatched means that the only cluster is outside the controller's namespaces or
	// selector.
	Unwatched bool `json:"unwatched,omitempty"`
	// Watches are the kinds whose changes are sent to the controller.
	Watches []string `json:"watches,omitempty"`
}

// Firing records how one timeline entry fired in one lane.
type Firing struct {
	Count int  `json:"count"`
	First Time `json:"first"`
	// Hits counts what the action affected: events, calls or entities.
	Hits int `json:"hits"`
	// Absent is the first of the action's named targets that did not exist, if it has several.
	Absent string `json:"absent,omitempty"`
}

// Violation is the first breach of an invariant.
type Violation struct {
	Invariant string `json:"invariant"`
	At        Time   `json:"at"`
	Detail    string `json:"detail"`
	Event     ID     `json:"event,omitempty"`
}

// Violates is the Metric of the expectation that lists the broken invariants.
const Violates = "violates"

// Expectation is one line of the scenario's expect section, with its result.
type Expectation struct {
	Metric string `json:"metric"`
	Want   string `json:"want"`
	// Got is the metric's value; for [Violates], the number of violations.
	Got Value `json:"got"`
	OK  bool  `json:"ok"`
}

// Version is an object as one write left it.
type Version struct {
	ResourceVersion int64  `json:"resourceVersion"`
	Kind            string `json:"kind"`
	Name            string `json:"name"`
	UID             int64  `json:"uid"`
	Owner           int64  `json:"owner,omitempty"`
	At              Time   `json:"at"`
	// Node is the node that the object is bound to, if any.
	Node string `json:"node,omitempty"`
	// State is the object at a glance: "Pending", "3 replicas".
	State string `json:"state"`
	// Change is what the write changed, if it modified: "replicas 1 → 3".
	Change string `json:"change,omitempty"`
	// Brief, if not empty, is a shorter form of Change.
	Brief       string `json:"brief,omitempty"`
	Terminating bool   `json:"terminating,omitempty"`
	// Wants is the setpoint, in a version of a loop's Spec.
	Wants float64 `json:"wants,omitempty"`
	// Deleting marks the version with which its deletion began.
	Deleting bool `json:"deleting,omitempty"`
	// Gone marks the version that a deletion ends with.
	Gone   bool `json:"gone,omitempty"`
	Object JSON `json:"object"`
}

// JSON is a document that is encoded only if the Recording is saved.
type JSON struct{ Source json.Marshaler }

// MarshalJSON encodes the source.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j.Source == nil {
		return []byte("null"), nil
	}
	return j.Source.MarshalJSON()
}

// UnmarshalJSON keeps the document as it is.
func (j *JSON) UnmarshalJSON(data []byte) error {
	j.Source = json.RawMessage(slices.Clone(data))
	return nil
}
