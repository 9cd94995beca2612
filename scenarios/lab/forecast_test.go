package lab_test

import (
	"strconv"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// At 20MB/s the last fifth of 20Gi lasts 3m35s. A sample's period and delay, and the resize, take longer than that.
func TestAForecastGrowsADiskInTimeFromLateNoisySamples(t *testing.T) {
	const text = `{duration: 25m, cluster: {replicas: 1, storage: 20Gi}, plant: {initial: {diskUsed: 5Gi}},
sensors: {disk: {period: 30s, delay: 3m, noise: 1}},
controllers: [{name: threshold, type: operator, growBy: 200%}, {name: forecast, type: operator, growBy: 200%, forecast: 2m}],
timeline: [{at: 5m, name: import, bulkImport: {size: 20Gi, rate: 20MB/s}}]}`
	for seed := 1; seed <= 10; seed++ {
		run := func(set ...string) func(lane int, metric string) float64 {
			s, err := spec.Parse("test.yaml", []byte(text), spec.Options{Set: append(set, "seed="+strconv.Itoa(seed))})
			if err != nil {
				t.Fatal(err)
			}
			r := lab.Run(s, record.Off)
			return func(lane int, metric string) float64 { return float64(r.Lanes[lane].Values[r.MetricIndex(metric)]) }
		}
		if value := run(); value(0, "diskUsage.peak") < 100 || value(1, "diskUsage.peak") > 90 || value(1, "resizes") != 1 {
			t.Errorf("seed %d: the disk reaches %v%%, and %v%% with a forecast, after %v resizes", seed, value(0, "diskUsage.peak"), value(1, "diskUsage.peak"), value(1, "resizes"))
		}
		if value := run("timeline.import.skip=true", "plant.initial.diskUsed=12Gi", "controllers.forecast.forecast=30m"); value(1, "resizes") != 0 {
			t.Errorf("seed %d: noise alone made it grow the disk", seed)
		}
	}
}
