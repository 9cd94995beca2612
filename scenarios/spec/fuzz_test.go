package spec_test

import (
	"errors"
	"strconv"
	"testing"

	"github.com/loopsim/loopsim/scenarios/spec"
)

// settable has one of each thing that a path can go through.
const settable = `start: 14:00
duration: 1h
cluster: {replicas: 2, storage: 10Gi}
api: {watchDelay: {Pod: {min: 1s, max: 2s}}}
controllers: [operator, {name: b, type: watchdog, alongside: [janitor], override: {api: {latency: 1s}}}]
timeline: [{at: 1s, name: up, set: {replicas: 3}}, {at: 2s, every: 1m, deletePod: primary}]
invariants: [{name: few, signal: replicas, atMost: 5}]
`

// readsBack checks that a refusal is made of problems, or else that the resolved scenario is one.
func readsBack(t *testing.T, s *spec.Scenario, err error) {
	t.Helper()
	if err != nil {
		if problems, _ := errors.AsType[spec.Problems](err); len(problems) == 0 {
			t.Errorf("refused with %#v", err)
		}
		return
	}
	resolved, _ := s.Resolved.MarshalJSON()
	if _, err := spec.Parse("a.json", resolved, spec.Options{Sealed: true}); err != nil {
		t.Errorf("the resolved scenario does not read back: %v\n%s", err, resolved)
	}
}

func FuzzSet(f *testing.F) {
	for _, setting := range []string{
		"seed=2", "api.watchDelay.Pod={median: 1s, p99: 2s}", "timeline.up.at=14:05", "timeline.2.deletePod.count=1", "controllers.b.override.api.latency=2s",
		"controllers.b.alongside.janitor.name=j", "controllers=[edge, {type: cached}]", "invariants.few.atMost=4", "expect.b.replicas.final={atMost: 3}", `title="a: b"`,
	} {
		f.Add(setting, "cluster.storage=1Gi")
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		s, err := spec.Parse("a.yaml", []byte(settable), spec.Options{Set: []string{first, second}})
		readsBack(t, s, err)
	})
}

func FuzzVary(f *testing.F) {
	for _, vary := range []string{
		"api.latency=0s..3s:500ms", "cluster.storage=1Gi..4Gi:1Gi", "cluster.replicas=1..3", "timeline.up.at=14:05..14:15:5m", "seed=1,2",
		"api.watchDelay.Pod={min: 1s, max: 2s},0s", "timeline.up.skip=true,false", `title="a,b",c`,
	} {
		f.Add(vary)
	}
	f.Fuzz(func(t *testing.T, vary string) {
		g, err := spec.ParseGrid("a.yaml", []byte(settable), spec.GridOptions{Vary: []string{vary}})
		if err != nil {
			readsBack(t, nil, err)
			return
		}
		points := g.Parameters.Points()
		if points < 1 || points > spec.MaxPoints {
			t.Fatalf("the grid has %d points", points)
		}
		_, problems := g.Scenario(points - 1)
		if _, err := spec.Parse("a.yaml", []byte(settable), spec.Options{Set: g.Parameters.Settings(points - 1)}); problems == nil && err != nil {
			t.Errorf("the last point is taken, and its settings are not: %v", err)
		}
	})
}

func FuzzManifest(f *testing.F) {
	f.Add(autoscalerManifest)
	f.Add(`{"kind": "List", "items": [{"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "spec": {"minReplicas": 0, "maxReplicas": 3, "metrics": [
{"type": "ContainerResource", "containerResource": {"name": "cpu", "container": "a", "target": {"averageValue": "250m"}}}, {"type": "Pods", "pods": {"metric": {"name": "qps"}}}]}}]}`)
	f.Fuzz(func(t *testing.T, manifest string) {
		text := "duration: 1m\ntraffic: {rate: 100/s}\ncontrollers: [{type: hpa, request: 500m, manifest: " + strconv.Quote(manifest) + "}]"
		s, err := spec.Parse("a.yaml", []byte(text), spec.Options{Sealed: true})
		readsBack(t, s, err)
	})
}
