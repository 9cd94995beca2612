package lab_test

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func TestWatchingChangesNothing(t *testing.T) {
	for _, name := range []string{"double-create", "failover", "thermostat", "hpa-flapping", "alerts"} {
		s, err := scenarios.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		progress := new(atomic.Int64)
		plain, watched := lab.Run(s, record.Full), lab.RunWatched(s, record.Full, lab.Watch{Export: true, Progress: progress})
		watched.ScrapeInterval = plain.ScrapeInterval
		if !slices.Equal(encode(t, plain), encode(t, watched)) {
			t.Errorf("%s runs differently when it is watched", name)
		}
		equal(t, name+"'s progress", progress.Load(), int64(100*len(s.Lanes)))
	}
}

func TestAnAlertMustHoldAtEveryScrape(t *testing.T) {
	const text = `
duration: 5m
controllers: [level]
alerts: {name: down, down: all, for: 45s}
timeline:
  - {at: 10s, crashController: {for: 40s}}
  - {at: 100s, pauseController: {for: 70s}}`
	r := run(t, text) // the scrapes at 15s to 45s fail, and those at 1m45s to 2m45s
	second := record.FromSeconds(1)
	want := []record.ActivePeriod{{From: 15 * second, Fired: record.Never, To: 60 * second}, {From: 105 * second, Fired: 150 * second, To: 180 * second}}
	if got := r.Lanes[0].Alerts[0].Periods; !slices.EqualFunc(got, want, func(a, b record.ActivePeriod) bool { return a.From == b.From && a.Fired == b.Fired && a.To == b.To }) {
		t.Errorf("got %v, want %v", got, want)
	}
	equal(t, "its metric", metric(r, "alerts.down"), 150)
	equal(t, "with a standby to answer", metric(run(t, text, "controllers.level.copies=2"), "alerts.down"), math.Inf(1))
}

func TestAnAlertOnAConditionThatNobodyWritesEarnsAWarning(t *testing.T) {
	s := parse(t, `{duration: 1m, controllers: [level], alerts: [{name: a, conditionFalse: Ready}]}`)
	if warnings := lab.Unfired(s, lab.Run(s, record.Off)); len(warnings) != 1 {
		t.Errorf("got the warnings %v", warnings)
	}
}

func TestAlertsThatCouldNotWorkAreRefused(t *testing.T) {
	for setting, want := range map[string]string{
		"alerts={name: a}":                                    "has no condition",
		"alerts={name: a, errorRate: 5%, down: all}":          "already checks errorRate",
		"alerts={name: a, errorRate: 0.1}":                    "neither a share nor a rate",
		"alerts={name: a, errorRate: 100%}":                   "under 100%",
		"alerts={name: a, reconcileP99: 1m}":                  "last bucket",
		"alerts={name: a, errorRate: 5%, window: 15s}":        "two scrapes",
		"alerts={name: a, down: all, window: 1m}":             "only the last scrape",
		"alerts={name: a.b, down: all}":                       "part of a metric's name",
		"alerts={name: a, conditionFalse: Redy}":              "Ready",
		"alerts=[{name: a, down: all}, {name: A, down: all}]": "two alerts are named",
		"scrapeInterval=1500us":                               "milliseconds",
		"scrapeInterval=1ms":                                  "at least 1s",
		"expect.level.alerts.gome=1m":                         "alerts.gone",
	} {
		_, err := spec.Parse("test.yaml", []byte(`{duration: 1h, controllers: [level], alerts: [{name: gone, down: all}]}`), spec.Options{Set: []string{setting}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}
