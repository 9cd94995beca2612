package plant

import (
	"math/rand/v2"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Part declares one part of the plant. Only Name is required. Validation, the schema,
// the reference page, the signals and metrics of a run and the faults that are explored
// all derive from the list of these.
type Part struct {
	Name api.Part

	// A plant has the part if it is Always there, if the scenario has one of its Keys, if a
	// controller's role names it, or if Deployed is true of how a controller is deployed.
	Always   bool
	Keys     []string
	Deployed func(*manager.Config) bool
	// Requires is another part that the plant must have in order to have this part.
	Requires api.Part
	// AnyKinds means that the part also works on a scenario's own kinds, so using it does not add a PostgresCluster.
	AnyKinds bool
	// Standalone, unless nil, puts the part in place of the cluster and of all other parts.
	Standalone *Standalone
	// Hint tells the user how to add this part, when a scenario uses it and does not have it.
	Hint string
	// Duty says what a controller that manages the part does. It completes the sentence "no controller in this lane
	// …". A part with a Duty does not affect the verdict of a lane in which no controller manages it.
	Duty string

	// These describe the plant as a whole. Each is taken from the first optional part
	// that has it, or else from one that is always there.
	Noun       string   // names the plant in a message
	Output     string   // the signal that charts follow
	MainSensor string   // the sensor that the loop is closed on
	PodMaker   []string // the keys and values of a controller, for a lane that has none to make its Pods

	// Specialize, unless nil, returns the part as one scenario has it, with the signals that its Shared keys declare.
	Specialize func(base *Part, c *Config, noCluster bool) *Part

	Options Options
	// Tunable means that the stepper offers all of the part's options, and not only the delays.
	Tunable bool
	// Check rejects options that conflict. CheckStart is a second check, made when the loads at time 0 are known. A
	// problem's Key is a dot-separated path of keys.
	Check, CheckStart func(*Config) *decl.Problem
	// CheckAim validates an autoscaler's target and limits.
	CheckAim func(*Config, api.Aim) (problem, warning *decl.Problem)
	// Describe writes the part's blocks of the block diagram. It may overwrite the blocks of earlier parts.
	Describe func(*Config, Design, *record.Loop)

	// Spec copies the keys of a cluster's spec that belong to the part.
	Spec func(to, from *api.ClusterSpec)
	// [New] calls these in order, each for every part in turn. Build comes before the garbage
	// collector starts, and Attach after. Settle edits each cluster before it is stored, and
	// Seed follows that. Start is last.
	Build, Attach, Start func(*Plant)
	Settle               func(*Plant, *api.Cluster)
	Seed                 func(*Plant, api.Cluster)
	// Offer returns what one controller gets from [api.Sensors] for this part. It is called on first use.
	Offer   func(*ControllerView) any
	Sensors []Sensor
	// Script, unless nil, lets scripts ask for the part and call what it offers.
	Script *api.Binding

	Loads []Load
	// SetLoads applies the samples of its loads that are due at one instant.
	SetLoads func(*Plant, []LoadSample)
	// Freeze stops the part from changing by itself, after some time.
	Freeze func(*Plant, time.Duration)

	Actions []ActionType
	Faults  []FaultClass
	// Calls is the kind of the calls that controllers make to the part, which faults can affect. Commanded means that
	// a search should make exec calls fail, even if a run without faults makes none.
	Calls     *kube.Kind
	Commanded bool

	// Signals are indexed by the part's [Signal] constants.
	Signals []decl.Signal
	// Metrics are about the plant, and Counters count what the controller under test did.
	Metrics, Counters []Metric
	Invariants        []decl.Invariant
	// ReviseSignal changes how any signal of the plant is declared.
	ReviseSignal func(*decl.Signal)
	// Headlines returns the statistics of a signal that a table leads with, or nil for the usual ones.
	Headlines func(decl.Signal) []string
	// Observe plots the part's signals at time 0, and sets the observer's hooks. It returns
	// the watcher that the part's metrics are read from. A part with signals or metrics must have it.
	Observe func(*Observer) any
}

// Standalone describes a part that is the whole plant. It has no API server and no objects.
type Standalone struct {
	// Key is the scenario key that adds the part. The part's other keys do not add it.
	Key string
	// ControllerHint, ScriptHint and ActionHint say what can be used with it.
	ControllerHint, ScriptHint, ActionHint string
	// SetTarget changes its setpoint.
	SetTarget func(*Plant, float64)
}

// Design is what the block diagram needs to know of the controller under test.
type Design struct {
	Feedback api.Feedback
	Aim      api.Aim
	// MaxSize is the largest size, in bytes, to which the controller grows a disk. It is zero if there is no limit.
	MaxSize int64
}

// Options declares a part's keys: at the top level of a scenario, under plant, and under sensors.
// Shared keys are at the top level too, but a lane cannot override them.
// They are stored in the struct that [OptionsOf] returns.
type Options struct{ Shared, Top, Plant, Sensors func(*Config) []decl.Field }

// Sensor is a sensor that the timeline can make fail.
type Sensor struct {
	Name string
	// Fail makes the sensor fail for d, and reports whether it was running. If silent is set, a probe waits for its
	// timeout. Otherwise the probe fails at once.
	Fail func(s *ControllerView, silent bool, d time.Duration) bool
}

// Load is a quantity that a CSV file can drive.
type Load struct {
	Name, Doc string
	// Unit is the unit of a sample. Bytes stands for bytes per second.
	Unit decl.Unit
	Most float64
	// Option is the scenario key that the load replaces. Action is the timeline action that overrides the load.
	Option, Action string
	// Start makes a sample the value at time 0.
	Start func(*Config, float64)
}

// LoadSample is one value of a load.
type LoadSample struct {
	Name  string
	Value float64
}

// FaultClass is a kind of fault that a search can draw.
type FaultClass struct {
	// Action is the name of the action that injects the fault. Doc is a plural noun, such as "failed nodes".
	Name, Action, Doc string
	Length            FaultLength
	// Needs, unless empty, is another part that the plant must have for the class to apply.
	Needs api.Part
	// SameAs, unless empty, names a class that has the same effect in a lane. A search of both tries only that one.
	SameAs string
	// Draw, unless nil, picks the action's other options. The same choice is always the same pointer.
	Draw func(*rand.Rand, *Shape) *FaultTarget
}

// FaultLength says whether a fault's action is given a "for" option.
type FaultLength int

// A fault's action always, sometimes or never has a duration.
const (
	AlwaysLasts FaultLength = iota
	MayLast
	NeverLasts
)

// FaultTarget is one choice of a fault's options.
type FaultTarget struct {
	// Options holds one list for each option: its key, and then its values.
	Options [][]string
	// Simpler are the choices to try in its place when a failing schedule is shrunk.
	Simpler []*FaultTarget
}
