package report_test

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func runOf(t *testing.T, scenario string) *record.Recording {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte(scenario), spec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return lab.Run(s, record.Full)
}

// shows checks that a page fits, has each of some patterns, and lacks another.
func shows(t *testing.T, draw func(*term.Page, *record.Recording), scenario, lacks string, patterns ...string) {
	t.Helper()
	page := expect(t, onPage(draw, runOf(t, scenario)))
	for line := range strings.SplitSeq(page, "\n") {
		if term.Width(line) > term.Columns {
			t.Errorf("too wide: %q", line)
		}
	}
	for i, pattern := range append(patterns, lacks) {
		if regexp.MustCompile("(?m)"+pattern).MatchString(page) != (i < len(patterns)) {
			t.Errorf("%q should be there: %v\n%s", pattern, i < len(patterns), page)
		}
	}
}

const lag = `duration: 3m, plant: {linear: {num: [1], den: [10, 1], delay: 2s}}, controllers: [open-loop]`

// A lag of 10s rises in 10s × ln 9, and with its dead time settles in 2s + 10s × ln 50.
func TestAStepIsJudgedByItsResponse(t *testing.T) {
	shows(t, report.Page, `{`+lag+`, timeline: [{at: 10s, set: {target: 1}}]}`, "output.peak",
		`⠒⠒⠒ output   ⠂ ⠂ target`, `overshoot +0%`, `riseTime +22s`, `settlingTime +41.1s`, `steadyStateError +0$`, `iae +12$`)
}

func TestADisturbanceHasNoOvershoot(t *testing.T) {
	shows(t, report.Page, `{`+lag+`, timeline: [{at: 10s, disturb: -2}]}`, "overshoot|riseTime", `trough +-2$`, `steadyStateError +2$`)
}

func TestTheBoundOfADivergedOutputIsNoResult(t *testing.T) {
	shows(t, report.Page, `{duration: 1m, plant: {linear: {num: [1], den: [1, -1]}}, controllers: [open-loop], timeline: [{at: 1s, set: {target: 1}}]}`,
		`e\+1\d`, `↑∞ ┤.*↑↑↑`, `overshoot +diverged`, `iae +diverged`, `settlingTime +never`)
}

// The Pods are asked for at 1m15s, and serve 20s later.
const scaled = `{duration: 10m, cluster: {replicas: 4}, plant: {podStart: 20s}, traffic: {rate: 200/s, capacity: 100/s},
controllers: [{type: hpa, target: 50%, maxReplicas: 8}], timeline: [{at: 1m, changeTraffic: 400/s}]}`

func TestAnAutoscalerIsJudgedByOverloadAndCost(t *testing.T) {
	shows(t, report.Page, scaled, "settlingTime", `┄┄ needed   ▒ overloaded`, `┤ +▒+$`, `timeOverloaded +35.1s`, `replicaHours +1.25$`, `rescales +1$`)
}

func TestTheTraceFoldsRepeatedDecisions(t *testing.T) {
	shows(t, report.Trace, scaled, "15.0000s .*triggered by its timer|PostgresCluster, live",
		`^ +45.0050s  hpa +made the same decision 3 more times\n.*traffic steps to 400/s\n.*measures CPU 50%; the actual value is 100%`)
}

func TestTheCSVHasARowWhereARampBegins(t *testing.T) {
	r := runOf(t, `{`+lag+`, timeline: [{at: 10s, set: {target: 1}}]}`)
	expect(t, func(w io.Writer) error { return report.CSV(w, []*record.Recording{r}) }, "\n10,test,open-loop,1,0,1,0\n12,test,open-loop,1,0,1,0\n")
}
