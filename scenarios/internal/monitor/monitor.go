package monitor

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Monitor watches one lane.
type Monitor struct {
	kernel   *sim.Kernel
	recorder *record.Recorder
	lane     string
	interval time.Duration
	next     sim.Time

	processes []*process
	// clusters holds every cluster that has existed, oldest first. A cluster that is
	// recreated with the same name reuses its entry.
	clusters []*cluster
	byKey    map[kube.Key]*cluster

	alerts  []*alert
	history history
	// export is nil unless the samples are to be kept.
	export *export
}

// cluster is what an exporter such as kube-state-metrics would report for one
// cluster.
type cluster struct {
	kube.Key
	conditions []api.NamedCondition // nil after the cluster is deleted
	// changed holds the event that last changed each condition.
	changed map[string]sim.Cause
}

// New returns a monitor that scrapes at time zero and then once an interval.
func New(server *kube.Server, lane string, interval time.Duration, rules []Rule, keep bool) *Monitor {
	m := &Monitor{kernel: server.Kernel, recorder: server.Recorder, lane: lane, interval: interval, byKey: map[kube.Key]*cluster{}}
	for i := range rules {
		m.alerts, m.history.span = append(m.alerts, newAlert(&rules[i], lane)), max(m.history.span, rules[i].Window)
	}
	if keep {
		m.export = &export{recorder: m.recorder, index: map[identity]int{}}
	}
	for _, o := range server.Append(nil, api.Clusters.Kind, kube.Selector{}) {
		m.clusterChanged(kube.Event{Object: o})
	}
	server.Watch(api.Clusters.Kind, m.clusterChanged)
	return m
}

func (m *Monitor) clusterChanged(e kube.Event) {
	c := m.byKey[e.Object.Key]
	if c == nil {
		c = &cluster{Key: e.Object.Key, changed: map[string]sim.Cause{}}
		m.byKey[c.Key], m.clusters = c, append(m.clusters, c)
	}
	var now []api.NamedCondition
	if e.Type != kube.Deleted {
		now = api.Clusters.View(e.Object).Status.Conditions.Written()
	}
	for _, condition := range now {
		if was, has := c.condition(condition.Type); e.Cause != 0 && (!has || was.Status != condition.Status) {
			c.changed[condition.Type] = e.Cause
		}
	}
	c.conditions = now
}

func (c *cluster) condition(name string) (api.NamedCondition, bool) {
	for _, condition := range c.conditions {
		if condition.Type == name {
			return condition, true
		}
	}
	return api.NamedCondition{}, false
}

// Launch is [manager.Launch] for a controller whose processes are to be scraped.
func (m *Monitor) Launch(server *kube.Server, job, role string, config *manager.Config, join func(string) manager.Observer, setup func(*manager.Manager)) *manager.Group {
	first := len(m.processes)
	metered := func(name string) manager.Observer {
		p := &process{job: job}
		m.processes = append(m.processes, p)
		return manager.Metered(join(name), p)
	}
	g := manager.Launch(server, job, role, config, metered, setup)
	for i, p := range m.processes[first:] {
		p.host = g.Hosts[i]
		if config.Election.On {
			p.lease = g.Hosts[i-i%max(config.Copies, 1)].Conn.Name
		}
	}
	return g
}

// Next returns when the next scrape is due.
func (m *Monitor) Next() sim.Time { return m.next }

// Scrape takes the samples that are due, and evaluates the alerts. Call it from
// outside the kernel, after all events of the instant, so that monitoring does not
// affect the run.
func (m *Monitor) Scrape() {
	now := m.kernel.Now()
	m.next = m.kernel.Later(m.interval)
	if m.export != nil {
		m.export.scrape(m, now)
	}
	if m.alerts == nil {
		return
	}
	m.history.scrape(m.underTest, now)
	changed := now == 0
	for _, a := range m.alerts {
		changed = a.evaluate(m, now) || changed
	}
	if changed {
		m.recordStatus()
	}
}

// underTest yields the processes of the controller under test.
func (m *Monitor) underTest(yield func(*process) bool) {
	for _, p := range m.processes {
		if p.job == m.lane && !yield(p) {
			return
		}
	}
}

// Finish writes the results into a lane, after its other metrics.
func (m *Monitor) Finish(l *record.Lane) {
	for _, a := range m.alerts {
		l.Alerts, l.Values = append(l.Alerts, a.Alerting), append(l.Values, a.firstFired())
	}
	if m.export != nil {
		l.Exported = m.export.metrics
	}
}
