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

// Process is what a classical controller is wired to: one thing to measure, and
// one to move.
type Process interface {
	Sense(ctx *client.Context) (Measurement, error)
	// Drive moves the actuator, as far as its Reach.
	Drive(ctx *client.Context, control float64) error
	Reach() Limits
}

// Measurement is a process as its controller sees it.
type Measurement struct {
	Target, Value float64
	// Control is where the actuator stands.
	Control float64
	// Sample differs between two measurements only if the sensor took both.
	Sample int64
}

// Linear is a plant that is a transfer function.
type Linear interface {
	Process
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

// MaxLevel bounds the numbers that a scenario gives a loop.
const MaxLevel = 1e9

// Type declares the limits.
func (l *Limits) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("min", decl.Number(&l.Min, -MaxLevel, MaxLevel).OrWord("off", func() { l.Min = Unlimited.Min }), "off", "The least value."),
			decl.Option("max", decl.Number(&l.Max, -MaxLevel, MaxLevel).OrWord("off", func() { l.Max = Unlimited.Max }), "off", "The greatest value."),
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
	// Read returns the latest sample of a cluster's Pods to have arrived, and takes no time.
	Read(cluster kube.Key) (Usage, error)
	// Believe notes, for observers, what a controller made of a sample: so many
	// millicores in all, in the Pods that it counted.
	Believe(ctx *client.Context, sample Usage, millicores int64, pods int)
}

// Request is the CPU that each Pod requests, in millicores.
const Request = 1000

// Usage is one sample of the Pods' CPU: the mean over the Window up to Taken.
type Usage struct {
	Cluster kube.Key
	Taken   sim.Time
	Window  time.Duration
	// Millicores are by a Pod's name. One that is too new, or not running, has none.
	Millicores map[string]int64
}

// Aim is what an autoscaler is after.
type Aim struct {
	// Utilization is the share of its request that each Pod should use.
	Utilization float64
	// It lets the count be off by Tolerance, as a share, or by Slack Pods.
	Tolerance float64
	Slack     int
	// Least and Most bound the count.
	Least, Most int
}

// Allows returns by how many Pods the count may differ from one that is needed.
func (a Aim) Allows(needed int) int {
	return max(a.Slack, int(math.Ceil(a.Tolerance*float64(needed)-1e-9)))
}

// CPU measures the Pods under load, or is nil if there is no traffic.
func (s Sensors) CPU() CPU { return offered[CPU](s, TrafficPart) }

// Linear is nil unless the plant is a transfer function.
func (s Sensors) Linear() Linear { return offered[Linear](s, LinearPart) }
