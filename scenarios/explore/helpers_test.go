package explore

import (
	"context"
	"testing"

	"github.com/loopsim/loopsim/scenarios/spec"
)

const (
	// pods is the three-minute, three-replica scenario, with a place for its lane.
	pods      = `{duration: 3m, cluster: {replicas: 1}, timeline: [{at: 10s, set: {replicas: 3}}], controllers: [%s]}`
	database  = `{duration: 3m, cluster: {replicas: 3, storage: 10Gi, synchronous: 1}, clients: {writes: 100/s}, controllers: [%s], timeline: [%s]}`
	drainable = `{duration: 3m, cluster: {replicas: 3, synchronous: 1, spread: required}, plant: {zones: 3, %s}, clients: {writes: 100/s}, controllers: [%s]}`
	cloud     = `{duration: 3m, plant: {cloud: {provisioned: false}}, controllers: [%s]}`
	reborn    = `{duration: 3m, cluster: {replicas: 3, storage: 10Gi}, controllers: [%s], timeline: [{at: 10s, deleteCluster: {}}, {at: 20s, createCluster: {}}]}`
)

func parse(t testing.TB, text string, set ...string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("calm.yaml", []byte(text), spec.Options{Set: set})
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return s
}

func explore(t testing.TB, text string, o Options) *Report {
	t.Helper()
	s := parse(t, text)
	r, err := Lane(t.Context(), s, &s.Lanes[0], o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func groundOf(t testing.TB, text string) *laneSubject {
	t.Helper()
	s := parse(t, text)
	g, err := newLaneSubject(s, &s.Lanes[0])
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func terrainOf(g *laneSubject) *targets {
	calm := g.trial(context.Background(), nil, maxLoggedWrites)
	return findTargets(g.subject(), All(), &calm)
}
