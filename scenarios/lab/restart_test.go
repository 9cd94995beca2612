package lab_test

import (
	"fmt"
	"testing"
)

// Wherever the operator crashes around a restart of the primary, it comes back
// to a status that says why the primary is down.
func TestACrashAroundARestartCausesNoFailover(t *testing.T) {
	const scenario = `{duration: 5m, cluster: {replicas: 3, parameters: {max_connections: 500}}, plant: {podStart: 30s}, controllers: [operator],
  timeline: [{at: 30s, set: {parameters: {max_connections: 200}}}, {when: {%s}, crashController: {for: %s}}]}`
	for _, when := range []string{"command: restart", "verb: update, nth: 1", "verb: update, nth: 2"} {
		for _, down := range []string{"1s", "2m"} {
			r := run(t, fmt.Sprintf(scenario, when, down))
			equal(t, when+", "+down+": failovers", metric(r, "failovers"), 0)
			equal(t, when+", "+down+": drifted", metric(r, "drifted.final"), 0)
			equal(t, when+", "+down+": outages", len(r.Lanes[0].Spans), 1)
		}
	}
	late := run(t, fmt.Sprintf(scenario, "command: restart", "1s"), "controllers.operator.noteRestart=after")
	equal(t, "failovers with the note written after", metric(late, "failovers"), 1)
}
