//go:build fidelity

package autoscaler

import (
	"cmp"
	"fmt"
	"time"
)

// setup is an autoscaler, and the count that it starts from. Each Pod requests one core.
type setup struct {
	name     string
	replicas int
	// target is 50% by default. With no behavior, the manifest has none.
	target, behavior string
}

func (s setup) manifest() string {
	var behavior string
	if s.behavior != "" {
		behavior = ", behavior: " + s.behavior
	}
	return fmt.Sprintf("{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: %s}, spec: {"+
		"scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %[1]s}, maxReplicas: 40, metrics: [{type: Resource, resource: {name: cpu, target: %s}}]%s}}",
		name, cmp.Or(s.target, "{type: Utilization, averageUtilization: 50}"), behavior)
}

// realPods returns how many Pods the real cluster has. Windows and policies see only the
// recommendation, which one Pod with all of the load gives as well as many. A case about a target has them all.
func (s setup) realPods() int {
	if s.target == "" {
		return 1
	}
	return s.replicas
}

// need returns a load in millicores that calls for so many Pods at 50%.
func need(pods int) int { return 500*pods - 10 }

func needs(pods ...int) (loads []int) {
	for _, n := range pods {
		loads = append(loads, need(n))
	}
	return loads
}

// countCase is a load for each reconcile, and the count after it. Its windows and periods are either
// over before the next reconcile or longer than the whole test, so a slow machine changes nothing.
type countCase struct {
	setup
	loads, want []int
	// missing is how many Pods have no metric in the last reconcile.
	missing int
	// period is the longest of the short periods, if that is over a second.
	period time.Duration
}

const (
	freeUp     = "scaleUp: {policies: [{type: Pods, value: 100, periodSeconds: 1}]}"
	freeDown   = "scaleDown: {stabilizationWindowSeconds: 0, policies: [{type: Percent, value: 100, periodSeconds: 1}]}"
	slowDown   = "scaleDown: {stabilizationWindowSeconds: 0, policies: [{type: Pods, value: 1, periodSeconds: 1800}]}"
	twoLimits  = "policies: [{type: Pods, value: 3, periodSeconds: 1}, {type: Percent, value: 50, periodSeconds: 1}]"
	free       = "{" + freeUp + ", " + freeDown + "}"
	value100m  = "{type: AverageValue, averageValue: 100m}"
	tenPercent = "{type: Utilization, averageUtilization: 10}"
)

var countCases = []countCase{
	{setup: setup{"no behavior doubles, and rises to its highest recommendation", 3, "", ""}, loads: needs(3, 20, 2, 2, 2), want: []int{3, 6, 12, 20, 20}},
	{setup: setup{"the default window down", 4, "", "{" + freeUp + "}"}, loads: needs(4, 12, 3, 15, 2), want: []int{4, 12, 12, 15, 15}},
	{
		setup: setup{"a window up keeps the lowest recommendation", 10, "", "{scaleUp: {stabilizationWindowSeconds: 1800}, " + freeDown + "}"},
		loads: needs(10, 20, 6, 20), want: []int{10, 10, 6, 6},
	},
	{setup: setup{"the larger policy up", 2, "", "{scaleUp: {" + twoLimits + "}}"}, loads: needs(2, 30, 30, 30, 30), want: []int{2, 5, 8, 12, 18}},
	{setup: setup{"the smaller policy up", 3, "", "{scaleUp: {selectPolicy: Min, " + twoLimits + "}}"}, loads: needs(3, 30, 30, 30), want: []int{3, 5, 8, 11}},
	{setup: setup{"the larger policy down", 21, "", "{scaleDown: {stabilizationWindowSeconds: 0, " + twoLimits + "}}"}, loads: needs(21, 2, 2, 2), want: []int{21, 10, 5, 2}},
	{setup: setup{"scaling down disabled", 8, "", "{scaleDown: {stabilizationWindowSeconds: 0, selectPolicy: Disabled}}"}, loads: needs(8, 2, 11, 2), want: []int{8, 8, 11, 11}},
	{
		setup: setup{"a scale-up overwrites the one before", 4, "", "{" + slowDown + "}"},
		loads: needs(4, 32, 32, 32, 4, 4), want: []int{4, 8, 16, 32, 15, 15}, period: 15 * time.Second,
	},
	{
		setup: setup{"a long policy up keeps every scale-up", 4, "", "{scaleUp: {policies: [{type: Pods, value: 100, periodSeconds: 1800}]}, " + slowDown + "}"},
		loads: needs(4, 8, 16, 32, 2), want: []int{4, 8, 16, 32, 3},
	},
	{
		setup: setup{"a scale-down overwrites the one before", 20, "", "{scaleUp: {policies: [{type: Pods, value: 2, periodSeconds: 1800}]}, " + freeDown + "}"},
		loads: needs(20, 10, 6, 30, 30), want: []int{20, 10, 6, 12, 12},
	},
	{setup: setup{"AverageValue is in millicores", 10, value100m, free}, loads: []int{1000, 1190}, want: []int{10, 12}},
	{setup: setup{"Utilization is in whole percents", 10, tenPercent, free}, loads: []int{1000, 1190}, want: []int{10, 10}},
	{setup: setup{"AverageValue counts a missing Pod at the target", 10, value100m, free}, loads: []int{1000, 200}, missing: 2, want: []int{10, 4}},
	{setup: setup{"AverageValue counts a missing Pod as idle going up", 10, value100m, free}, loads: []int{1000, 2050}, missing: 2, want: []int{10, 17}},
	{setup: setup{"Utilization counts a missing Pod at its request", 10, tenPercent, free}, loads: []int{1000, 200}, missing: 2, want: []int{10, 10}},
}

// holdCase has one load in the first reconcile, and another in all the rest. A window or a
// policy then holds the count for some time after the first.
type holdCase struct {
	setup
	first, then int
}

var holdCases = []holdCase{
	{setup{"a window down ends", 10, "", "{scaleDown: {stabilizationWindowSeconds: 8}}"}, need(10), need(4)},
	{setup{"a window up ends", 4, "", "{scaleUp: {stabilizationWindowSeconds: 6}}"}, need(4), need(7)},
	{setup{"a policy's period ends", 4, "", "{scaleUp: {policies: [{type: Pods, value: 2, periodSeconds: 7}]}}"}, need(20), need(20)},
	{setup{"the default period up ends", 4, "", "{scaleUp: {}}"}, need(30), need(30)},
}
