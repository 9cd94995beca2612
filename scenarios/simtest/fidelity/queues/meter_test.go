//go:build fidelity

package queues

import (
	"math"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
)

// meter is a [workqueue.MetricsProvider] that keeps the metrics which the model has too.
type meter struct {
	mutex sync.Mutex
	seen  observation
}

// read returns the depth, and all else since the last reading.
func (m *meter) read() observation {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	seen := m.seen
	m.seen = observation{Depth: seen.Depth}
	return seen
}

// metric is any of the kinds of metric.
type metric func(float64)

func (f metric) Inc()              { f(1) }
func (f metric) Dec()              { f(-1) }
func (f metric) Set(x float64)     { f(x) }
func (f metric) Observe(x float64) { f(x) }

func (m *meter) locked(f metric) metric {
	return func(x float64) {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		f(x)
	}
}

func (m *meter) count(n *int) metric { return m.locked(func(x float64) { *n += int(x) }) }

func (m *meter) NewDepthMetric(string) workqueue.GaugeMetric     { return m.count(&m.seen.Depth) }
func (m *meter) NewAddsMetric(string) workqueue.CounterMetric    { return m.count(&m.seen.Adds) }
func (m *meter) NewRetriesMetric(string) workqueue.CounterMetric { return m.count(&m.seen.Retries) }

func (m *meter) NewLatencyMetric(string) workqueue.HistogramMetric {
	return m.locked(func(seconds float64) { m.seen.Waits = append(m.seen.Waits, time.Duration(math.Round(seconds*1e9))) })
}

var ignored = metric(func(float64) {})

func (*meter) NewWorkDurationMetric(string) workqueue.HistogramMetric { return ignored }

func (*meter) NewUnfinishedWorkSecondsMetric(string) workqueue.SettableGaugeMetric { return ignored }

func (*meter) NewLongestRunningProcessorSecondsMetric(string) workqueue.SettableGaugeMetric {
	return ignored
}
