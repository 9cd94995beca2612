package report_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// takeover has its leader fail three creates, and then crash. Its names need escaping.
const takeover = `
name: "a \"b\" \\ c"
start: 2026-03-01T12:00:00+01:00
duration: 3m
scrapeInterval: 10s
controllers: [{name: ünï, type: cached, copies: 2, leaderElection: true, guard: names}]
timeline:
  - {at: 15s, failCalls: {verb: create, kind: Pod, error: InternalError, count: 3}}
  - {at: 15s, set: {replicas: 2}}
  - {at: 65s, crashController: {for: 40s}}`

// noon is when it starts, as `date -d 2026-03-01T12:00:00+01:00 +%s` has it.
const noon = 1772362800

func export(t *testing.T, text string, set ...string) (*record.Recording, string) {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte(text), spec.Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	r := lab.RunWatched(s, record.SignalsOnly, lab.Watch{Export: true})
	var out bytes.Buffer
	if err := report.OpenMetrics(&out, []*record.Recording{r}); err != nil {
		t.Fatal(err)
	}
	return r, out.String()
}

func TestOpenMetricsFollowsEachProcess(t *testing.T) {
	_, text := export(t, takeover)
	const own = `{scenario="a \"b\" \\ c",lane="ünï"`
	const first, second = own + `,job="ünï",instance="ünï"`, own + `,job="ünï",instance="ünï/2"`
	lines := strings.Split(text, "\n")
	for _, want := range []string{
		`# TYPE controller_runtime_reconcile_errors counter`,
		`controller_runtime_reconcile_errors_total` + first + `,controller="postgrescluster"} 3 1772362820`,
		`workqueue_retries_total` + first + `,controller="postgrescluster",name="postgrescluster"} 3 1772362820`,
		`rest_client_requests_total` + first + `,code="500",host="10.96.0.1:443",method="POST"} 3 1772362820`,
		`rest_client_requests_total` + first + `,code="201",host="10.96.0.1:443",method="POST"} 1 1772362820`,
		`workqueue_queue_duration_seconds_bucket` + first + `,controller="postgrescluster",name="postgrescluster",le="9.999999999999999e-06"} 1 1772362800`,
		`leader_election_master_status` + first + `,name="ünï"} 1 1772362860`,
		`leader_election_master_status` + second + `,name="ünï"} 0 1772362860`,
		`up` + first + `} 0 1772362870`,
		`leader_election_master_status` + first + `,name="ünï"} 0 1772362910`,
		`leader_election_master_status` + second + `,name="ünï"} 1 1772362910`,
		`controller_runtime_reconcile_errors_total` + second + `,controller="postgrescluster"} 0 1772362910`,
		`loopsim_replicas` + own + `} 2 1772362980`,
	} {
		if !slices.Contains(lines, want) {
			t.Errorf("there is no line %s", want)
		}
	}
	for _, line := range lines {
		if strings.Contains(line, first) && strings.HasSuffix(line, " 1772362870") && !strings.HasPrefix(line, "up{") {
			t.Errorf("a dead process exports %s", line)
		}
	}
	if !strings.HasSuffix(text, "\n# EOF\n") {
		t.Error("it does not end in # EOF")
	}
}

func TestCountersStartAgainAfterACrash(t *testing.T) {
	_, text := export(t, takeover, "controllers.ünï.copies=1", "controllers.ünï.leaderElection=false", "start=14:00")
	for _, want := range []string{`"} 3 1767276060`, `"} 0 1767276110`} { // 14:00 on the first of January 2026 is 1767276000
		if !slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
			return strings.HasPrefix(line, "controller_runtime_reconcile_errors_total") && strings.HasSuffix(line, want)
		}) {
			t.Errorf("no count of errors ends in %s", want)
		}
	}
}
