package diagnosis_test

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// The summary names the worst finding, and the wait that took most of its time.
func ExampleOf() {
	const second = record.Time(time.Second)
	run := &record.Recording{Duration: 60 * second, Lanes: []record.Lane{{
		Name: "operator", End: 60 * second,
		Findings: []record.Finding{
			{Code: "drift", Name: "drift", Harm: record.Drift, Severity: record.Info, To: 5 * second, Size: 5, Detail: "lacked a Pod for 5s"},
			{
				Code: "outage", Name: "outage", Harm: record.Unavailable, Severity: record.Degrading,
				From: 10 * second, To: 40 * second, Size: 30, Detail: "was down for 30s",
				Waits: []record.Wait{
					{From: 10 * second, To: 38 * second, Code: "resync", What: "it waited for the resync"},
					{From: 38 * second, To: 40 * second, Code: "start", What: "a Pod started", Routine: true},
				},
			},
		},
	}}}
	d := diagnosis.Of(run, &run.Lanes[0])
	fmt.Println(d.Verdict())
	fmt.Println(d.Summarize())
	// Output:
	// degraded
	// was down for 30s; it waited for the resync
}
