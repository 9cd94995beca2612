package api

import (
	"math"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// MaxReplicas is the most that a spec may ask for.
const MaxReplicas = 1000

// Process is what a classical controller is connected to: one sensor and one actuator.
type Process interface {
	Sense(ctx *client.Context) (Measurement, error)
	// Drive sets the actuator, within the limits that Reach returns.
	Drive(ctx *client.Context, control float64) error
	Reach() Limits
	// Load measures the disturbance, as the control that would cancel it.
	Load() float64
}

// Measurement is a process as its controller sees it.
type Measurement struct {
	Target, Value float64
	// Control is the actuator's current position.
	Control float64
	// Sample identifies the sensor's sample. It changes only when the sensor takes a new one.
	Sample int64
}

// Linear is a plant that is a transfer function.
type Linear interface {
	Process
	Setpoint
}

// Setpoint is the target of a linear plant.
type Setpoint interface {
	// Target returns the setpoint, and measures nothing.
	Target() float64
	// Edits calls wake whenever the setpoint changes, until stop is called.
	Edits(wake func(kube.Key)) (stop func())
}

// Limits bound a control signal. A side with no bound is infinite.
type Limits struct{ Min, Max float64 }

// Unlimited bounds nothing.
var Unlimited = Limits{math.Inf(-1), math.Inf(1)}

// Clamp returns the nearest value within the limits.
func (l Limits) Clamp(x float64) float64 { return min(max(x, l.Min), l.Max) }

// MaxLevel is the largest magnitude that a scenario may give a gain or a signal.
const MaxLevel = 1e9

// Type declares the limits.
func (l *Limits) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("min", decl.Number(&l.Min, -MaxLevel, MaxLevel).OrWord("off", func() { l.Min = Unlimited.Min }), "off", "The minimum value."),
			decl.Option("max", decl.Number(&l.Max, -MaxLevel, MaxLevel).OrWord("off", func() { l.Max = Unlimited.Max }), "off", "The maximum value."),
		}
	}).Checked(func() *decl.Problem {
		if l.Max < l.Min {
			return &decl.Problem{Key: "max", What: "max is below min", Hint: "swap them"}
		}
		return nil
	})
}

// CPU is the metrics pipeline: what kubectl top would show.
type CPU interface {
	// Read returns the latest available sample of a cluster's Pods, and takes no time.
	Read(cluster kube.Key) (Usage, error)
	// Demand returns the CPU that a cluster's current traffic needs, in Pods that use all of their request.
	Demand(cluster kube.Key) float64
	// ReportUsage tells the observers how a controller interpreted a sample: the total millicores,
	// and the number of Pods that it counted.
	ReportUsage(ctx *client.Context, sample Usage, millicores int64, pods int)
}

// Request is the CPU that each Pod requests, in millicores.
const Request = 1000

// Usage is one sample of the Pods' CPU: the mean over the Window up to Taken.
type Usage struct {
	Cluster kube.Key
	Taken   sim.Time
	Window  time.Duration
	// Millicores is keyed by Pod name. A Pod that is too new, or not running, has no entry.
	Millicores map[string]int64
}

// Aim is an autoscaler's target, and its bounds.
type Aim struct {
	// Utilization is the share of its request that each Pod should use.
	Utilization float64
	// The count may be off by Tolerance, as a share, or by Slack Pods.
	Tolerance float64
	Slack     int
	// Least and Most bound the count.
	Least, Most int
}

// Allows returns by how many Pods the count may differ from the needed count.
func (a Aim) Allows(needed int) int {
	return max(a.Slack, int(math.Ceil(a.Tolerance*float64(needed)-1e-9)))
}

// CPU measures the Pods under load, or is nil if there is no traffic.
func (s Sensors) CPU() CPU { return offered[CPU](s, TrafficPart) }

// Linear returns the plant if it is a transfer function, and otherwise nil.
func (s Sensors) Linear() Linear { return offered[Linear](s, LinearPart) }
