package explore

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lessontest"
)

// probed is a calm database, with places for its probes and for more keys. After 3m its crash recovery takes 90s.
const probed = `{duration: 3m, cluster: {replicas: 3, storage: 50Gi, synchronous: 1}, plant: {postgres: {recoveryRate: 4MB/s}},
  clients: {writeRate: 2MB/s, growth: 0%%}, probes: {%s}, %s}`

func TestFindsTheProbeLoop(t *testing.T) {
	for seed := 1; seed <= 3; seed++ {
		r := explore(t, fmt.Sprintf(probed, "liveness: pg_isready", fmt.Sprintf("seed: %d, controllers: [operator]", seed)), Options{Trials: 300})
		if r.Finding == nil {
			t.Fatalf("seed %d: nothing in %d trials", seed, r.Made())
		}
		if why := fmt.Sprint(r.Example.Why); len(r.Finding.Faults) != 1 || !strings.Contains(why, "the liveness probe restarted Postgres") {
			t.Errorf("seed %d: want one fault and a probe loop, and got:\n%s\n%s", seed, r.Example.File, why)
		}
	}
}

func TestRaisesNoAlarmOnSoundProbesRolesAndWebhooks(t *testing.T) {
	trials := 300
	if lessontest.Thorough {
		trials = 20_000
	}
	r := explore(t, fmt.Sprintf(probed, "startup: {failureThreshold: 60}, liveness: pg_isready, readiness: pg_isready",
		`webhook: {resources: [any, any/status], operations: [create, update, delete]}, timeline: [{at: 10s, set: {replicas: 4}}],
		controllers: [{type: operator, role: {resources: any, verbs: any}}]`), Options{Trials: trials})
	if r.Finding != nil {
		t.Fatalf("found:\n%s", r.Example.File)
	}
	var hit []string
	for _, c := range r.Coverage {
		if c.Hit > 0 {
			hit = append(hit, c.Class.String())
		}
	}
	for _, class := range []string{"connection-storm", "revoke", "webhook-outage", "slow-webhook"} {
		if r.Made() != trials || !slices.Contains(hit, class) {
			t.Errorf("in %d trials, only %v hit something, and not %s", r.Made(), hit, class)
		}
	}
}

func TestConnectionStormsNeedADatabase(t *testing.T) {
	g := groundOf(t, `{duration: 1m, probes: {liveness: tcp}, controllers: [level]}`)
	if names := g.subject().Classes.Names(); slices.Contains(names, "connection-storm") {
		t.Errorf("Pods alone take %v", names)
	}
}

func TestTheFaultsOfAnAbsentPartAreIdleOnlyIfAskedFor(t *testing.T) {
	revoke, err := ParseClasses("revoke")
	if err != nil {
		t.Fatal(err)
	}
	for asked, want := range map[Classes]Classes{0: 0, revoke | Of(Crash): revoke} {
		if r := explore(t, fmt.Sprintf(pods, "level"), Options{Trials: 5, Classes: asked}); r.Idle != want {
			t.Errorf("asked for %v: %v are idle", asked.Names(), r.Idle.Names())
		}
	}
}
