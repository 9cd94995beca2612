package player

import (
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/record"
)

// BenchmarkData reports what the data of one moment, and that of the whole page, cost in recorded runs.
func BenchmarkData(b *testing.B) {
	for _, name := range []string{"missed-event", "double-create", "split-brain", "saga", "windup", "hpa-delay"} {
		b.Run(name, func(b *testing.B) {
			s, err := scenarios.Parse(name)
			if err != nil {
				b.Fatal(err)
			}
			var running, moment, all time.Duration
			timeData := func(r *record.Recording, o Options) time.Duration {
				began := time.Now()
				if _, err := Data(r, o); err != nil {
					b.Fatal(err)
				}
				return time.Since(began)
			}
			for b.Loop() {
				began := time.Now()
				r := lab.Run(s, record.Brief)
				running += time.Since(began)
				o := whole(r)
				all += timeData(r, o)
				o.Moment = &Moment{At: r.Duration / 2, Lanes: []string{r.Lanes[0].Name, r.Lanes[1].Name}}
				moment += timeData(r, o)
			}
			b.ReportMetric(float64(moment)/float64(running), "runs/moment")
			b.ReportMetric(float64(all)/float64(running), "runs/page")
		})
	}
}
