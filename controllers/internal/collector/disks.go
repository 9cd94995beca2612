package collector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Disks keeps the latest sample of each disk in memory. A crash loses the samples.
type Disks struct {
	// Crossings gets an event each time that a disk's usage rises past the threshold. A disk that
	// stays above the threshold sends no more events.
	Crossings *manager.Channel

	manager   *manager.Manager
	forecast  filter
	threshold float64
	last      map[kube.Key]*Readings
}

// Readings are the latest samples of a cluster's disks. They are never modified.
type Readings struct {
	Disks []api.Disk
	// Trends is parallel to Disks, or nil if there is no forecast.
	Trends []Trend
	Taken  sim.Time
	// Failing means that the sensor has failed since, so the samples are getting old.
	Failing bool
}

// Of returns an instance's disk, and whether it has been measured.
func (r Readings) Of(instance string) (api.Disk, bool) {
	if i := r.index(instance); i >= 0 {
		return r.Disks[i], true
	}
	return api.Disk{}, false
}

func (r Readings) index(instance string) int {
	return slices.IndexFunc(r.Disks, func(d api.Disk) bool { return d.Instance == instance })
}

// Reaches reports whether an instance's disk is at a threshold or, with a forecast, will be in time.
func (r Readings) Reaches(instance string, threshold float64) bool {
	i := r.index(instance)
	return i >= 0 && (r.Disks[i].Usage() >= threshold || r.Trends != nil && r.Trends[i].Expected >= threshold)
}

func (r Readings) String() string {
	var parts []string
	for i, d := range r.Disks {
		part := fmt.Sprintf("%s %s%%", d.Instance, record.Number(100*d.Usage()))
		if r.Trends != nil {
			t := r.Trends[i]
			part += fmt.Sprintf(" (filling at %s/s, forecast %s%%)", decl.RoundSize(max(t.Rate, 0)), record.Number(100*t.Expected))
		}
		parts = append(parts, part)
	}
	if parts == nil {
		parts = []string{"no sample yet"}
	}
	if r.Failing {
		parts = append(parts, "and the sensor has failed")
	}
	return strings.Join(parts, ", ")
}

// WatchDisks returns a collector. The caller must subscribe to Crossings before it calls
// Start.
func WatchDisks(m *manager.Manager, threshold float64) *Disks {
	return &Disks{Crossings: m.Channel(api.DiskUsage), manager: m, threshold: threshold, last: map[kube.Key]*Readings{}}
}

// WithForecast makes the collector compare each disk's expected usage with the threshold.
func (c *Disks) WithForecast(f Forecast) *Disks {
	c.forecast.Forecast = f
	return c
}

// Start collects until the controller crashes.
func (c *Disks) Start(m *manager.Manager, db api.Database) { m.OnStop(db.Disks(m.Covers, c.receive)) }

func (c *Disks) of(cluster kube.Key) *Readings {
	last := c.last[cluster]
	if last == nil {
		last = new(Readings)
		c.last[cluster] = last
	}
	return last
}

func (c *Disks) receive(s api.Sample[api.Disk]) {
	last := c.of(s.Cluster)
	if s.Failed {
		last.Failing = true
		return
	}
	previous := *last
	*last = Readings{Disks: s.Instances, Taken: s.Taken}
	verb := "crossed "
	if c.forecast.Ahead > 0 {
		last.Trends, verb = c.forecast.trends(previous, s, c.manager.Now()), "is forecast to cross "
	}
	for _, d := range s.Instances {
		if last.Reaches(d.Instance, c.threshold) && !previous.Reaches(d.Instance, c.threshold) {
			c.Crossings.Send(manager.Notification{Key: s.Cluster, Part: d.Instance, What: verb + record.Number(100*c.threshold) + "%"})
		}
	}
}

// Last returns a cluster's last values, and takes no time.
func (c *Disks) Last(ctx *client.Context, cluster kube.Key) Readings {
	last := c.of(cluster)
	ctx.ReadCollector("disks", last, ctx.Now()-last.Taken)
	return *last
}
