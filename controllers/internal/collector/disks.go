package collector

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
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

	threshold float64
	last      map[kube.Key]*Readings
}

// Readings are the latest samples of a cluster's disks. They are never modified.
type Readings struct {
	Disks []api.Disk
	Taken sim.Time
	// Failing means that the sensor has failed since, so the samples are getting old.
	Failing bool
}

// Of returns an instance's disk, and whether it has been measured.
func (r Readings) Of(instance string) (api.Disk, bool) {
	for _, d := range r.Disks {
		if d.Instance == instance {
			return d, true
		}
	}
	return api.Disk{}, false
}

func (r Readings) String() string {
	var parts []string
	for _, d := range r.Disks {
		parts = append(parts, fmt.Sprintf("%s %s%%", d.Instance, record.Number(100*d.Usage())))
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
	return &Disks{Crossings: m.Channel(api.DiskUsage), threshold: threshold, last: map[kube.Key]*Readings{}}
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
	for _, d := range s.Instances {
		if before, known := previous.Of(d.Instance); d.Usage() >= c.threshold && (!known || before.Usage() < c.threshold) {
			c.Crossings.Send(manager.Notification{Key: s.Cluster, Part: d.Instance, What: "crossed " + record.Number(100*c.threshold) + "%"})
		}
	}
}

// Last returns a cluster's last values, and takes no time.
func (c *Disks) Last(ctx *client.Context, cluster kube.Key) Readings {
	last := c.of(cluster)
	ctx.ReadCollector("disks", last, ctx.Now()-last.Taken)
	return *last
}
