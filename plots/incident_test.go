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

// incidentRun returns a run whose database is written out by hand, so that what a
// figure should show is known apart from the model. In its first lane db-0 is
// cut off at 20s, db-1 is promoted beside it at 52s, and db-2, which had stopped
// replaying, keeps WAL on db-1 until the disk, once grown, is full at 160s.
// Nothing happens in its second.
func incidentRun(t testing.TB) *record.Recording {
	r := recording(t, "plain")
	l := &r.Lanes[0]
	showInstances(l, true)
	showInstances(&r.Lanes[1], false)
	l.Spans = []record.Span{
		{Name: "no writes", Topic: "clients", Health: record.Critical, From: 20 * second, To: 60 * second, Stages: []record.Stage{
			{Name: "detecting", From: 20 * second, To: 45 * second}, {Name: "deciding", From: 45 * second, To: 50 * second},
			{Name: "promoting", From: 50 * second, To: 52 * second}, {Name: "rerouting", From: 52 * second, To: 60 * second},
		}},
		{
			Name: "partition", Topic: "network", Health: record.Warning, Obstacle: true, From: 20 * second, To: 100 * second,
			Affects: []string{"node-0"}, Text: "db-0 is cut off from the clients",
		},
		{Name: "no writes", Topic: "clients", Health: record.Critical, From: 160 * second, To: record.Never},
	}
	outage := record.Finding{Code: "outage", Name: "outage", Severity: record.Info, Harm: record.Unavailable, Signal: "writable", Unit: "seconds", Size: 40, Count: 2, Total: 80}
	first, last := outage, outage
	first.From, first.To, last.From, last.To, last.Severity = 20*second, 60*second, 160*second, record.Never, record.Failing
	at := func(t record.Time, f record.Finding) record.Finding {
		f.From, f.To, f.Severity, f.Count, f.Total = t*second, t*second, record.Failing, 1, f.Size
		return f
	}
	l.Findings = []record.Finding{
		first,
		at(52, record.Finding{Code: "two-primaries", Name: "split brain", Harm: record.Hazard, Breaks: []string{"one-primary"}}),
		last,
		at(160, record.Finding{Code: "full-disk", Name: "full disk", Harm: record.Hazard, Signal: "diskUsage", Breaks: []string{"disk-not-full"}}),
		at(200, record.Finding{Code: "lost-writes", Name: "loss of writes", Harm: record.DataLoss, Size: 120, Unit: "writes"}),
	}
	l.Violations = []record.Violation{
		{Invariant: "one-primary", At: 52 * second, Detail: "db-0 and db-1 are both primary"},
		{Invariant: "disk-not-full", At: 160 * second, Detail: "the disk of db-1 is full"},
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
	r.Signals[r.SignalIndex("diskUsed")].Ceiling = "diskSize"
	r.Output = "writable"

	r.Observed = []record.Observed{{Signal: "diskUsage", Source: "disk.csv", Samples: []record.Measurement{{At: 40 * second, Value: 48}, {At: 90 * second, Value: 83}, {At: 150 * second, Value: 91}}}}
	l.Gaps, r.Lanes[1].Gaps = []record.Gap{{Mean: 2.4}}, []record.Gap{{Mean: 25.3}}
	return r
}

var instanceKind = record.EntityKind{Name: "Postgres", Noun: "instance", Display: record.AsRows, Order: 40, Gauges: []record.EntityGauge{
	{Name: "disk", Unit: "bytes", Ceiling: "disk size"}, {Name: "lag", Unit: "seconds", Notable: 1},
	{Name: "disk size", Unit: "bytes", Detail: true}, {Name: "WAL", Unit: "bytes", PartOf: "disk", Rest: "data", Detail: true},
}}

// showInstances gives a lane the entities of the incident, or only how they start.
func showInstances(l *record.Lane, struck bool) {
	l.EntityKinds, l.Entities, l.Links = nil, nil, nil
	b := record.NewBuilder(l)
	type disk struct{ used, size, pace, lagPace float64 }
	show := func(at record.Time, name string, c record.Condition, d disk) {
		c.Parent = record.Ref{Kind: "node", Name: "node-" + name[3:]}
		b.Show(record.Instant{At: at * second}, &instanceKind, name, c, record.Ramp{Value: d.used * gibi, Slope: d.pace * gibi},
			record.Ramp{Slope: d.lagPace}, record.Ramp{Value: d.size * gibi}, record.Ramp{Value: (d.used - 4) * gibi, Slope: d.pace * gibi})
	}
	clients := record.EntityKind{Name: "clients", Noun: "client", Display: record.AsRows, Order: 20}
	b.Show(record.Instant{}, &clients, "clients", record.Condition{State: "can write"})
	half, primary, standby := disk{used: 5, size: 10}, record.Condition{Role: "primary", Leads: true}, record.Condition{Role: "standby"}
	show(0, "db-0", primary, half)
	show(0, "db-1", standby, half)
	show(0, "db-2", standby, half)
	if !struck {
		return
	}
	rival := primary
	rival.Health = record.Critical
	show(30, "db-2", record.Condition{Role: "standby", State: "replay is paused", Health: record.Warning}, disk{5, 10, 0, 1})
	show(52, "db-0", rival, half)
	show(52, "db-1", rival, half)
	show(60, "db-1", rival, disk{5, 10, 0.1, 0})
	show(80, "db-1", primary, disk{7, 10, 0.1, 0})
	show(80, "db-0", record.Condition{Role: "fenced", Leads: true}, half)
	show(100, "db-0", record.Condition{Role: "joining", State: "rewinds", Phase: record.Starting}, half)
	show(100, "db-1", primary, disk{9, 15, 0.1, 0})
	show(120, "db-0", standby, half)
	show(160, "db-1", record.Condition{Role: "down", State: "disk full", Phase: record.Halted, Health: record.Critical}, disk{used: 15, size: 15})
}
