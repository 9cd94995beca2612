package plots

import (
	"slices"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

const (
	second = record.Time(time.Second)
	gibi   = 1 << 30
)

// incident returns a run whose database is written out by hand, so that what a
// figure should show is known apart from the model. In its first lane db-0 is
// cut off at 20s, db-1 is promoted beside it at 52s, and db-2, which had stopped
// replaying, keeps WAL on db-1 until the disk, once grown, is full at 160s.
// Nothing happens in its second.
func incident(t testing.TB) *record.Recording {
	r := recording(t, "plain")
	ramp := func(value, slope float64) record.Ramp { return record.Ramp{Value: value, Slope: slope} }
	in := func(at record.Time, name string, role record.Role, change func(*record.Instance)) record.Instance {
		i := record.Instance{At: at * second, Name: name, Node: "node-" + name[3:], Role: role, Used: ramp(5*gibi, 0), WAL: ramp(gibi, 0), Size: 10 * gibi}
		if change != nil {
			change(&i)
		}
		return i
	}
	routed := func(i *record.Instance) { i.Routed = true }
	filling := func(used, size float64) func(*record.Instance) {
		return func(i *record.Instance) {
			i.Routed, i.Used, i.WAL, i.Size = true, ramp(used*gibi, gibi/10.0), ramp((used-4)*gibi, gibi/10.0), size*gibi
		}
	}
	start := []record.Instance{in(0, "db-0", record.Primary, routed), in(0, "db-1", record.Standby, nil), in(0, "db-2", record.Standby, nil)}
	r.Lanes[1].Database = &record.Database{Instances: start}
	l := &r.Lanes[0]
	l.Database = &record.Database{
		Instances: append(start[:3:3],
			in(30, "db-2", record.Standby, func(i *record.Instance) { i.State, i.Amiss, i.Lag = "replay is paused", true, ramp(0, 1) }),
			in(52, "db-1", record.Primary, nil),
			in(56, "db-0", record.Primary, nil),
			in(60, "db-1", record.Primary, filling(5, 10)),
			in(80, "db-0", record.Fenced, nil),
			in(100, "db-0", record.Joining, func(i *record.Instance) { i.State = "rewinds" }),
			in(100, "db-1", record.Primary, filling(9, 15)),
			in(120, "db-0", record.Standby, nil),
			in(160, "db-1", record.Stopped, func(i *record.Instance) {
				i.State, i.Amiss, i.Used, i.WAL, i.Size = "disk full", true, ramp(15*gibi, 0), ramp(11*gibi, 0), 15*gibi
			}),
		),
		Outages: []record.Downtime{
			{From: 20 * second, Detected: 45 * second, Ordered: 50 * second, Promoted: 52 * second, To: 60 * second},
			{From: 160 * second, Detected: record.Never, Ordered: record.Never, Promoted: record.Never, To: record.Never},
		},
	}
	l.Partitions = []record.Partition{{From: 20 * second, To: 100 * second, Cut: []string{"node-0"}, Rest: []string{"clients"}, Text: "db-0 is cut off from the clients"}}
	l.Violations = []record.Violation{
		{Invariant: record.OnePrimary, At: 52 * second, Detail: "db-0 and db-1 are both primary"},
		{Invariant: record.DiskNotFull, At: 160 * second, Detail: "the disk of db-1 is full"},
	}
	l.Summary = record.Summary{Outcome: "down for 1m20s", Verdict: record.Failed}

	r.Signals, r.Metrics = slices.Clone(r.Signals), slices.Clone(r.Metrics) // every run shares them
	add := func(name string, unit record.Unit, struck, spared record.Series) {
		r.Signals = append(r.Signals, record.Signal{Name: name, Unit: unit})
		l.Series, r.Lanes[1].Series = append(l.Series, struck), append(r.Lanes[1].Series, spared)
	}
	add("writable", "share", record.Series{{Value: 1}, {At: 20 * second}, {At: 60 * second, Value: 1}, {At: 160 * second}}, record.Series{{Value: 1}})
	add("diskUsage", "percent", record.Series{{Value: 50}, {At: 60 * second, Value: 50, Slope: 1}, {At: 100 * second, Value: 60, Slope: 2.0 / 3}, {At: 160 * second, Value: 100}}, record.Series{{Value: 50}})
	add("diskUsed", "bytes", record.Series{{Value: 5 * gibi}, {At: 60 * second, Value: 5 * gibi, Slope: gibi / 10.0}, {At: 160 * second, Value: 15 * gibi}}, record.Series{{Value: 5 * gibi}})
	add("diskSize", "bytes", record.Series{{Value: 10 * gibi}, {At: 100 * second, Value: 15 * gibi}}, record.Series{{Value: 10 * gibi}})
	r.Metrics = append(r.Metrics, record.Metric{Name: "downtime", Unit: "seconds"}, record.Metric{Name: "lostWrites"})
	l.Values, r.Lanes[1].Values = append(l.Values, 80, 120), append(r.Lanes[1].Values, 0, 0)
	r.Output = "writable"

	r.Observed = []record.Observed{{Signal: "diskUsage", Source: "disk.csv", Samples: []record.Measurement{{At: 40 * second, Value: 48}, {At: 90 * second, Value: 83}, {At: 150 * second, Value: 91}}}}
	l.Gaps, r.Lanes[1].Gaps = []record.Gap{{Mean: 2.4}}, []record.Gap{{Mean: 25.3}}
	return r
}
