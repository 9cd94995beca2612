package postgres

import (
	"fmt"

	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/record"
)

var clusterKind = record.EntityKind{Name: pods.ClusterEntity, Noun: "cluster", Display: record.AsRows, Order: 10}

// show publishes how many instances really match the spec, next to what the status reports.
func (d *databaseObserver) show() {
	o := d.lane
	if !o.Recorder.Showing() || o.Several {
		return
	}
	have, want, off := int(d.sums[healthy]), o.Census.Total.Desired, int(d.sums[drifted])
	c := record.Condition{State: fmt.Sprintf("%d of %d healthy", have, want), Short: fmt.Sprintf("%d/%d", have, want)}
	if off > 0 {
		drift := fmt.Sprintf(", %d drifted", off)
		c.State, c.Short = c.State+drift, c.Short+drift
	}
	if have != want || off > 0 {
		c.Health = record.Warning
	}
	switch {
	case d.sums[reportedReady] == 0 && off == 0:
		c.Short += " healthy"
	case d.sums[reportedReady] == 0:
	case c.Health == record.Healthy:
		c.State, c.Short = c.State+"; status says Ready", c.Short+", Ready"
	default:
		c.State, c.Short, c.Misreported = c.State+" ≠ status says Ready", c.Short+" ≠ Ready", true
	}
	o.Recorder.Show(&clusterKind, "cluster", c)
}
