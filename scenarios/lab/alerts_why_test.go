package lab_test

import (
	"testing"

	"github.com/loopsim/loopsim/sim/diagnosis"
)

func TestWhySaysWhatASilentAlertMissed(t *testing.T) {
	const outage = "{at: 30s, apiOutage: {for: 1m}}, {at: 35s, deletePod: primary}"
	for _, c := range []struct{ name, options, timeline, want string }{
		{"a quick restart", "", "{at: 31s, crashController: {for: 5s}}", "c stopped here, and was up again by the next scrape, at 45s"},
		{"one copy of two", "copies: 2", "{at: 31s, crashController: {for: 1m}}", "c stopped here, but another process kept answering"},
		{"a crash for good", "copies: 2", "{at: 31s, crashController: {for: forever}}", "another process kept answering"},
		{"no leader", "leaderElection: true", outage, "No process was active for 1m8s from here, but a process that waits for the Lease still answers"},
		{"lost counters", "leaderElection: true", outage, "c stopped before the next scrape, and its counters were lost"},
		{"a hang", "", "{at: 31s, slowCalls: {latency: 1h, for: 1h}}", "d was never active: at every scrape some process was up"},
	} {
		r := run(t, `{duration: 4m, cluster: {replicas: 3}, controllers: [{name: c, type: operator, `+c.options+`}],
  alerts: [{name: d, down: all}, {name: e, errorRate: 10%}], timeline: [`+c.timeline+`]}`)
		checkText(t, "after "+c.name+", the explanation", diagnosis.Of(r, &r.Lanes[0]).Explain(), c.want)
	}
}
