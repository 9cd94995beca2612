package lab_test

import (
	"math"
	"testing"
)

// A pass of level is a get and a list, so with calls of 50ms one worker ends ten a
// second, and the nth key of a resync waits for n-1 of them.
const resyncStorm = `
duration: 100s
measureFrom: 40s
cluster: {replicas: 2, count: 200, namespaces: 4}
api: {latency: 50ms}
controllers: [{type: level, writeStatus: false, resync: 1m}]`

func TestAResyncStormCostsWhatArithmeticSays(t *testing.T) {
	r := run(t, resyncStorm)
	for name, want := range map[string]float64{
		"queueWait.p50": 9.9, "queueWait.p99": 19.7, "queueWait.max": 19.9,
		"apiRate.peak": 20, "apiRate.mean": 400.0 / 60, "cachedObjects.peak": 600, "cachedPerProcess": 600,
	} {
		if got := metric(r, name); math.Abs(got-want) > 0.01*want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	sharded := run(t, resyncStorm, "controllers.level.shards=4")
	equal(t, "cached in each of four shards", metric(sharded, "cachedPerProcess"), 150)
	equal(t, "and in all", metric(sharded, "cachedObjects.final"), 600)
}

func TestAKeyThatIsNeverTakenCountsAsWaiting(t *testing.T) {
	r := run(t, resyncStorm+"\ntimeline: [{at: 59s, slowCalls: {latency: 1h, for: 1h}}]")
	equal(t, "the median wait", metric(r, "queueWait.p50"), 40)
}
