package monitor

import (
	"slices"
	"strconv"
	"unsafe"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/kube/workqueue"
	"github.com/loopsim/loopsim/sim/record"
)

// apiServer is the value of the host label: the address of the kubernetes Service
// in a default cluster.
const apiServer = "10.96.0.1:443"

// export stores only the changes of each metric, so a constant metric takes almost
// no memory.
type export struct {
	metrics []record.Exported
	index   map[identity]int
	// seen holds the time of the last scrape that found each metric.
	seen []sim.Time
	now  sim.Time
	// recorder is charged for what is kept.
	recorder *record.Recorder
}

type identity struct {
	family *record.Family
	labels labels
}

// labels holds a metric's labels in order. Unused entries are zero.
type labels [5]record.Label

func (l labels) with(name, value string) labels {
	l[slices.Index(l[:], record.Label{})] = record.Label{Name: name, Value: value}
	return l
}

func (x *export) put(f *record.Family, l labels, values ...float64) {
	i, known := x.index[identity{f, l}]
	if !known {
		i, x.index[identity{f, l}] = len(x.metrics), len(x.metrics)
		given := slices.DeleteFunc(slices.Clone(l[:]), func(l record.Label) bool { return l.Name == "" })
		x.metrics, x.seen = append(x.metrics, record.Exported{Family: f, Labels: given}), append(x.seen, 0)
	}
	x.seen[i] = x.now
	x.change(i, values)
}

func (x *export) change(i int, values []float64) {
	if m := &x.metrics[i]; m.Changes == nil || !slices.Equal(m.Changes[len(m.Changes)-1].Values, values) {
		m.Changes = append(m.Changes, record.Scrape{At: record.Time(x.now), Values: slices.Clone(values)})
		x.recorder.Charge(int(unsafe.Sizeof(record.Scrape{})) + 8*len(values))
	}
}

func (x *export) scrape(m *Monitor, now sim.Time) {
	x.now = now
	for _, p := range m.processes {
		x.process(p)
	}
	for _, c := range m.clusters {
		for _, condition := range c.conditions {
			x.put(conditions, labels{}.with("namespace", c.Namespace).with("name", c.Name).with("type", condition.Type), plant.Indicator(condition.Status == "True"))
		}
	}
	for i, at := range x.seen {
		if at != now {
			x.change(i, nil)
		}
	}
}

func (x *export) process(p *process) {
	target := labels{}.with("job", p.job).with("instance", p.host.Conn.Name)
	x.put(up, target, plant.Indicator(p.isUp(x.now)))
	if !p.isUp(x.now) {
		return
	}
	for _, l := range p.loops {
		x.loop(l, target.with("controller", l.name))
	}
	for _, r := range p.requests {
		x.put(requests, target.with("code", r.code).with("host", apiServer).with("method", r.method), r.count)
	}
	if p.lease != "" {
		x.put(leading, target.with("name", p.lease), plant.Indicator(p.host.Running()))
	}
}

func (x *export) loop(l *loop, own labels) {
	x.put(reconciles, own.with("result", "error"), l.failed())
	x.put(reconciles, own.with("result", "requeue"), 0)
	x.put(reconciles, own.with("result", "requeue_after"), l.outcomes[manager.Requeued])
	x.put(reconciles, own.with("result", "success"), l.outcomes[manager.Succeeded])
	x.put(failures, own, l.failed())
	x.put(terminalErrors, own, l.outcomes[manager.FailedTerminally])
	x.histogram(&l.reconcileTime, own)
	x.put(workers, own, float64(l.Workers))
	x.put(activeWorkers, own, float64(len(l.Busy())))

	queue := own.with("name", l.name)
	var normal, low float64
	for _, priority := range l.Waiting {
		normal, low = normal+plant.Indicator(priority == workqueue.Normal), low+plant.Indicator(priority != workqueue.Normal)
	}
	if l.Prioritized {
		x.put(depth, queue.with("priority", strconv.Itoa(int(workqueue.Low))), low)
		x.put(depth, queue.with("priority", strconv.Itoa(int(workqueue.Normal))), normal)
	} else {
		x.put(depth, queue.with("priority", ""), normal+low)
	}
	x.put(adds, queue, l.adds)
	x.put(retries, queue, l.retries)
	x.histogram(&l.queueTime, queue)
	x.histogram(&l.workTime, queue)
	all, oldest := l.runningAges(x.now)
	x.put(unfinished, queue, record.Tidy(all))
	x.put(longestRunning, queue, oldest)
}

func (x *export) histogram(h *histogram, l labels) {
	x.put(h.family, l, append(h.cumulative(nil), record.Tidy(h.sum))...)
}
