package monitor

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/kubetest"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/kube/workqueue"
	"github.com/loopsim/loopsim/sim/record"
)

const scrapeInterval = 15 * time.Second

// The expected values are worked out by hand from the definition of PromQL's rate.
func TestRate(t *testing.T) {
	for name, c := range map[string]struct {
		values []float64 // scraped every 15s from time zero
		now    sim.Time
		want   float64
	}{
		"extrapolates to near edges":            {[]float64{100, 115, 130, 145}, 50 * time.Second, 1},
		"extrapolates half a scrape to far one": {[]float64{100, 115}, 15 * time.Second, 22.5 / 60},
		"does not extrapolate below zero":       {[]float64{0, 15}, 15 * time.Second, 15.0 / 60},
		"takes a decrease as a reset":           {[]float64{100, 115, 15, 30}, 50 * time.Second, 1},
		"is zero for a constant":                {[]float64{7, 7}, 15 * time.Second, 0},
	} {
		var series counters
		for i, v := range c.values {
			series.add(time.Duration(i)*scrapeInterval, []float64{v})
		}
		if got := rate(series.samples, 0, time.Minute, c.now); !(math.Abs(got-c.want) < 1e-9) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestHistogramQuantile(t *testing.T) {
	bounds := []float64{1, 2, 4}
	for share, want := range map[float64]float64{0.1: 0.5, 0.4: 1.5, 0.7: 3, 0.99: 4} {
		if got := quantile(share, bounds, []float64{20, 60, 80, 100}); !(math.Abs(got-want) < 1e-9) {
			t.Errorf("quantile %v is %v, want %v", share, got, want)
		}
	}
	if got := quantile(0.99, bounds, make([]float64, 4)); !math.IsNaN(got) {
		t.Errorf("an empty histogram gives %v, want NaN", got)
	}
}

func TestABucketIncludesItsUpperBound(t *testing.T) {
	h := newHistogram(&record.Family{Buckets: []float64{1, 2}})
	for _, d := range []time.Duration{time.Second, time.Second + 1, time.Hour} {
		h.observe(d)
	}
	kubetest.Want(t, h.cumulative(nil), 1, 2, 3)
}

// scrapeRun monitors a controller of one Widget for five minutes. The controller retries every second.
func scrapeRun(t *testing.T, rules []Rule, reconcile kubetest.ReconcileFunc, disturb func(*manager.Host)) *record.Lane {
	c := kubetest.NewCluster(t, "a")
	m := New(c.Server, "lane", scrapeInterval, rules, true)
	g := m.Launch(c.Server, "lane", "role", &manager.Config{}, kubetest.Observe, func(m *manager.Manager) {
		m.Reconcile(reconcile, manager.Options{Backoff: workqueue.Backoff{Base: time.Second, Max: time.Second}}).For(kubetest.Widgets.Kind)
	})
	if disturb != nil {
		c.Kernel.After(20*time.Second, func() { disturb(g.Leader()) })
	}
	for m.Next() <= 5*time.Minute {
		c.RunUntil(m.Next())
		m.Scrape()
	}
	lane := new(record.Lane)
	m.Finish(lane)
	return lane
}

func succeed(*client.Context, kube.Key) (manager.Result, error) { return manager.Result{}, nil }

func fail(*client.Context, kube.Key) (manager.Result, error) {
	return manager.Result{}, errors.New("broken")
}

func hang(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	ctx.Sleep(time.Hour)
	return manager.Result{}, nil
}

func TestWhenAlertsFire(t *testing.T) {
	rules := []Rule{
		{Name: "errors", kinds: []record.AlertKind{record.OnErrors}, limit: 0.1, Window: time.Minute, For: time.Minute},
		{Name: "slow", kinds: []record.AlertKind{record.OnP99}, limit: 1, Window: time.Minute},
		{Name: "stuck", kinds: []record.AlertKind{record.OnLongReconcile}, limit: 60},
		{Name: "down", kinds: []record.AlertKind{record.OnDown}, For: 30 * time.Second},
	}
	slow := func(ctx *client.Context, _ kube.Key) (manager.Result, error) {
		ctx.Sleep(2 * time.Second)
		return manager.Result{RequeueAfter: time.Second}, nil
	}
	for name, c := range map[string]struct {
		reconcile kubetest.ReconcileFunc
		disturb   func(*manager.Host)
		want      []string
	}{
		"a healthy controller":                   {succeed, nil, nil},
		"a rate needs two scrapes, and then for": {fail, nil, []string{"errors@1m15s"}},
		"slow reconciles":                        {slow, nil, []string{"slow@15s"}},
		"a hung reconcile is in no histogram":    {hang, nil, []string{"stuck@1m15s"}},
		"a dead process exports only up":         {hang, func(h *manager.Host) { h.Crash(sim.Never, 0) }, []string{"down@1m"}},
		"a frozen process does not answer":       {succeed, func(h *manager.Host) { h.Pause(time.Hour) }, []string{"down@1m"}},
		"an outage shorter than for":             {succeed, func(h *manager.Host) { h.Crash(30*time.Second, 0) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var fired []string
			for i, a := range scrapeRun(t, rules, c.reconcile, c.disturb).Alerts {
				if a.Fired != record.Never {
					fired = append(fired, rules[i].Name+"@"+a.Fired.String())
				}
			}
			kubetest.Want(t, fired, c.want...)
		})
	}
}

func TestACrashResetsTheExportedCounters(t *testing.T) {
	lane := scrapeRun(t, nil, fail, func(h *manager.Host) { h.Crash(20*time.Second, 0) })
	var got []string
	for _, metric := range lane.Exported {
		if metric.Family.Name == "controller_runtime_reconcile_errors" {
			for _, s := range metric.Changes[:4] {
				got = append(got, fmt.Sprint(s.At, s.Values))
			}
		}
	}
	// The process is down from 20s to 40s, and its first reconcile follows its list.
	kubetest.Want(t, got, "0s [1]", "15s [16]", "30s []", "45s [5]")
}
