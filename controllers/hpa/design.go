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
			decl.Option("scaleUp", decl.Mapping(d.up.fields), "", "The rules for scaling up. By default there is no window, and the limit is 4 Pods or 100%, whichever is larger, every 15s."),
			decl.Option("scaleDown", decl.Mapping(d.down.fields), "", "The rules for scaling down. By default they use the lane's window, and allow 100% every 15s."),
		}
	})
	return []decl.Field{
		decl.Option("target", decl.Percentage(&d.target, 0.001, 100_000), "80%", "The CPU that each Pod should use, in percent of its request: averageUtilization."),
		decl.Option("targetType", decl.Word(&d.targetType, utilization, averageValue), string(utilization),
			"Utilization compares whole percents of the request. AverageValue compares whole millicores, and needs request."),
		decl.Option("request", decl.Cores(&d.request), "", "The CPU that a Pod requests, such as 500m, for a target that is an AverageValue."),
		decl.Option("minReplicas", decl.Count(&d.minReplicas, 1, api.MaxReplicas), "1", "The minimum number of Pods."),
		decl.Option("maxReplicas", decl.Count(&d.maxReplicas, 1, api.MaxReplicas), "100", "The maximum number of Pods."),
		decl.Option("period", decl.Period(&d.period), "15s", "The time between reconciles."),
		decl.Option("tolerance", decl.Probability(&d.tolerance), "0.1", "How far the ratio of CPU to target may be from 1 before it scales."),
		decl.Option("window", decl.DurationOrOff(&d.window), "5m", "The stabilization window: it scales down only as far as the highest recommendation in this period."),
		decl.Option("behavior", behavior, "", "The behavior field of a manifest. Without it, one reconcile may double the count, or raise it to 4."),
		decl.Option("warmUp", decl.Duration(&d.warmUp), "5m", "For this long, a new Pod counts as unready until it has been ready for the whole of its metric's window."),
		decl.Option("readinessDelay", decl.Duration(&d.readinessDelay), "30s", "After a new Pod's initialization period, an unready Pod's CPU counts, unless its readiness last changed within this time of its start."),
	}
}

func (r *rules) fields() []decl.Field {
	policies := decl.List(&r.policies, func(p *policy) decl.Type {
		return decl.Mapping(func() []decl.Field {
			return []decl.Field{
				decl.Required("type", decl.OneOf(&p.percent, decl.Choice[bool]{Word: "Pods"}, decl.Choice[bool]{Word: "Percent", Value: true}), "The unit of value."),
				decl.Required("value", decl.Count(&p.value, 1, math.MaxInt32), "The maximum change of the count."),
				decl.Required("periodSeconds", decl.Count(&p.seconds, 1, int(longestPeriod.Seconds())), "The period to which that maximum applies."),
			}
		})
	})
	return []decl.Field{
		decl.Option("stabilizationWindowSeconds", decl.Count(&r.window, 0, 3600).OnSet(func() { r.hasWindow = true }), "", "It scales only as far as all the recommendations in this period allow."),
		decl.Option("tolerance", decl.Probability(&r.tolerance).OnSet(func() { r.hasTolerance = true }), "", "Overrides the lane's tolerance in this direction."),
		decl.Option("selectPolicy", decl.Word(&r.selects, most, least, disabled), "Max", "Which policy applies: the one that allows the largest change, or the smallest. Disabled prevents scaling in this direction."),
		decl.Option("policies", policies, "", "The limits on how fast it may scale."),
	}
}

// check refuses options that do not go together.
func (d *Design) check() *decl.Problem {
	if d.maxReplicas < d.minReplicas {
		return &decl.Problem{Key: "minReplicas", What: fmt.Sprintf("minReplicas is above maxReplicas, which is %d", d.maxReplicas), Hint: "lower minReplicas, or raise maxReplicas"}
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
