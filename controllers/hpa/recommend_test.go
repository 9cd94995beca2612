package hpa

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// The cases are those of Kubernetes's replica_calculator_test.go. Each Pod uses so
// many millicores of 1000; U is unready, and M has no metric.
func TestPublishedRecommendations(t *testing.T) {
	for _, c := range []struct {
		target float64
		pods   string
		want   int
	}{
		{30, "300 500 700", 5},
		{30, "U 500 700", 4},
		{30, "400 U U", 3},
		{50, "100 300 500 250 250", 3},
		{50, "100 300 500 U U", 2},
		{100, "1010 1030 1020", 3},
		{100, "4000 9500 3000 7000", 24},
		{100, "400 95 M M", 3},
		{100, "1900 M", 2},
		{100, "600 M", 2},
		{50, "U 2000 M", 4},
		{50, "U 100 100 M", 3},
	} {
		d := new(Design)
		decl.SetDefaults(d.Fields())
		d.target = c.target / 100
		usage := api.Usage{Taken: time.Hour, Window: 15 * time.Second, Millicores: map[string]int64{}}
		var pods []api.Pod
		for i, word := range strings.Fields(c.pods) {
			var pod api.Pod
			pod.Name, pod.Created, pod.Spec.Node, pod.Status.Ready = strconv.Itoa(i), time.Minute, "node", word != "U"
			if used, err := strconv.ParseInt(strings.Replace(word, "U", "9000", 1), 10, 64); err == nil {
				usage.Millicores[pod.Name] = used
			}
			pods = append(pods, pod)
		}
		if got, err := d.recommend(len(pods), d.group(time.Hour, pods, usage)); err != nil || got.recommended != c.want {
			t.Errorf("%s at %v%%: got %d (%v), want %d", c.pods, c.target, got.recommended, err, c.want)
		}
	}
}

// Worked by hand from Kubernetes' calcPlainMetricReplicas. Each Pod uses so many thousandths of its request.
func TestAverageValueComparesMillicores(t *testing.T) {
	for _, c := range []struct {
		name            string
		request, target float64
		used            []int64
		missing, want   int
	}{
		{"119m of 100m, where 11% of 10% would be tolerated", 1, 0.1, slices.Repeat([]int64{119}, 10), 0, 12},
		{"a missing Pod counts at the target: (3×20 + 100)/4 = 40m", 1, 0.1, []int64{20, 20, 20}, 1, 2},
		{"going up it counts as idle: 900/4 = 225m", 1, 0.1, []int64{300, 300, 300}, 1, 9},
		{"the mean of 111m and 110m is cut to 110m", 0.5, 0.2, []int64{222, 220}, 0, 2},
		{"a target above the request", 0.25, 2, []int64{3000, 3000}, 0, 3},
	} {
		d := new(Design)
		decl.SetDefaults(d.Fields())
		d.targetType, d.request, d.target = averageValue, c.request, c.target
		usage := api.Usage{Millicores: map[string]int64{}}
		pods := make([]api.Pod, len(c.used)+c.missing)
		for i := range pods {
			pods[i].Name, pods[i].Spec.Node, pods[i].Status.Ready = strconv.Itoa(i), "node", true
			if i < len(c.used) {
				usage.Millicores[pods[i].Name] = c.used[i]
			}
		}
		got, err := d.recommend(len(pods), d.group(time.Hour, pods, usage))
		if err != nil || got.recommended != c.want {
			t.Errorf("%s: got %d (%v), want %d", c.name, got.recommended, err, c.want)
		}
	}
}
