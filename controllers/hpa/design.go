package hpa

import (
	"fmt"
	"math"
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Design is an autoscaler's spec, and the flags of the controller manager that runs it.
type Design struct {
	// target is a share of the request. request is in cores, or 0 if it was not given.
	target, request          float64
	targetType               targetType
	minReplicas, maxReplicas int
	// hasBehavior means that the spec has a behavior, which changes the rules even if it is empty.
	hasBehavior bool
	up, down    rules

	period, window         time.Duration
	tolerance              float64
	warmUp, readinessDelay time.Duration
}

// rules are the scaling rules for one direction.
type rules struct {
	hasWindow, hasTolerance bool
	window                  int
	tolerance               float64
	selects                 selection
	policies                []policy
}

// targetType says how the Pods' CPU is compared with the target.
type targetType string

const (
	utilization  targetType = "Utilization"
	averageValue targetType = "AverageValue"
)

type selection string

const (
	most     selection = "Max"
	least    selection = "Min"
	disabled selection = "Disabled"
)

func (r *rules) windowOr(byDefault time.Duration) time.Duration {
	if r.hasWindow {
		return time.Duration(r.window) * time.Second
	}
	return byDefault
}

func (r *rules) toleranceOr(byDefault float64) float64 {
	if r.hasTolerance {
		return r.tolerance
	}
	return byDefault
}

// Fields declares the options.
func (d *Design) Fields() []decl.Field {
	behavior := decl.Mapping(func() []decl.Field {
		d.hasBehavior = true
		return []decl.Field{
			decl.Option("scaleUp", decl.Mapping(d.up.fields), "", "By default it has no window, and allows the larger of 4 Pods and 100% each 15s."),
			decl.Option("scaleDown", decl.Mapping(d.down.fields), "", "By default it has the lane's window, and allows 100% each 15s."),
		}
	})
	return []decl.Field{
		decl.Option("target", decl.Percentage(&d.target, 0.001, 100_000), "80%", "The CPU that each Pod should use, in percent of its request: averageUtilization."),
		decl.Option("targetType", decl.Word(&d.targetType, utilization, averageValue), string(utilization),
			"Utilization compares whole percents of the request. AverageValue compares whole millicores, and needs request."),
		decl.Option("request", decl.Cores(&d.request), "", "The CPU that a Pod requests, such as 500m, for a target that is an AverageValue."),
		decl.Option("minReplicas", decl.Count(&d.minReplicas, 1, api.MaxReplicas), "1", "The fewest Pods."),
		decl.Option("maxReplicas", decl.Count(&d.maxReplicas, 1, api.MaxReplicas), "100", "The most Pods."),
		decl.Option("period", decl.Period(&d.period), "15s", "The time between passes."),
		decl.Option("tolerance", decl.Probability(&d.tolerance), "0.1", "How far from 1 the ratio of CPU to target may be with nothing done."),
		decl.Option("window", decl.DurationOrOff(&d.window), "5m", "It scales down only to the highest recommendation of this much of the past."),
		decl.Option("behavior", behavior, "", "As in a manifest. With none, a pass may double the count, or raise it to 4."),
		decl.Option("warmUp", decl.Duration(&d.warmUp), "5m", "For this long, a new Pod counts as unready until it has been ready for the whole of its metric's window."),
		decl.Option("readinessDelay", decl.Duration(&d.readinessDelay), "30s", "After that, an unready Pod's CPU counts, unless its readiness last changed this soon after its start."),
	}
}

func (r *rules) fields() []decl.Field {
	policies := decl.List(&r.policies, func(p *policy) decl.Type {
		return decl.Mapping(func() []decl.Field {
			return []decl.Field{
				decl.Required("type", decl.OneOf(&p.percent, decl.Choice[bool]{Word: "Pods"}, decl.Choice[bool]{Word: "Percent", Value: true}), "What value counts."),
				decl.Required("value", decl.Count(&p.value, 1, math.MaxInt32), "The most that the count may change."),
				decl.Required("periodSeconds", decl.Count(&p.seconds, 1, int(longestPeriod.Seconds())), "In any stretch of this long."),
			}
		})
	})
	return []decl.Field{
		decl.Option("stabilizationWindowSeconds", decl.Count(&r.window, 0, 3600).OnSet(func() { r.hasWindow = true }), "", "It moves only as far as all the recommendations of this long agree."),
		decl.Option("tolerance", decl.Probability(&r.tolerance).OnSet(func() { r.hasTolerance = true }), "", "In place of the lane's, in this direction."),
		decl.Option("selectPolicy", decl.Word(&r.selects, most, least, disabled), "Max", "Whether the policy that allows most holds, or the one that allows least; or it never moves this way."),
		decl.Option("policies", policies, "", "How fast it may move."),
	}
}

// check refuses options that do not go together.
func (d *Design) check() *decl.Problem {
	if d.maxReplicas < d.minReplicas {
		return &decl.Problem{Key: "minReplicas", What: fmt.Sprintf("minReplicas is above maxReplicas, which is %d", d.maxReplicas), Hint: "lower the one, or raise the other"}
	}
	if d.targetType == averageValue && d.request == 0 {
		return &decl.Problem{Key: "targetType", What: "a target that is an AverageValue needs the Pods' CPU request", Hint: "add it to the lane, as in request: 500m"}
	}
	return nil
}

// Setup runs the autoscaler on a timer. It reads the count live, and the Pods from its cache.
func (d *Design) Setup(m *manager.Manager, sensors api.Sensors) {
	m.Inform(api.Pods.Kind)
	a := &autoscaler{d, client.For(api.Clusters, client.Live), client.For(api.Pods, m.Cache), sensors.CPU(), map[kube.UID]*history{}}
	m.Reconcile(a, manager.Options{}).Poll(d.period)
}

// Role says what the controller needs and what it looks after.
func (d *Design) Role() api.Role {
	aim := api.Aim{Utilization: d.target, Tolerance: max(d.up.toleranceOr(d.tolerance), d.down.toleranceOr(d.tolerance)), Least: d.minReplicas, Most: d.maxReplicas}
	return api.Role{LooksAfter: []api.Part{api.ScalingPart}, Aim: &aim, Invalid: d.check()}
}

// Window returns the stabilization window of a scale-down.
func (d *Design) Window() time.Duration { return d.down.windowOr(d.window) }

// Loop describes the controller.
func (d *Design) Loop() controllers.Loop {
	return controllers.Loop{
		Wakes: "every " + decl.FormatDuration(d.period), Decides: "Pods × CPU ÷ " + record.Value(100*d.target).Format(decl.Percent), Feedback: api.ByCPU,
		Period: d.period, Files: []string{"hpa/hpa.go", "hpa/recommend.go", "hpa/target.go", "hpa/history.go", "hpa/policy.go"},
	}
}
