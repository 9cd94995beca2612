package upgrade

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

type oldDatabase struct {
	// Instances has an entry for each time that one changed, in order of time.
	Instances []oldInstance
	Outages   []oldOutage
	Losses    []oldLoss
}

type oldInstance struct {
	record.Instant
	Name, Node, Role, State                 string
	Amiss, Routed, Written                  bool
	Timeline, Size                          float64
	Sent, Flushed, Replayed, Lag, Used, WAL record.Ramp
}

// oldOutage has Never for Detected, Ordered and Promoted unless a promotion ended it.
type oldOutage struct {
	From, Detected, Ordered, Promoted, To, Hung record.Time
	Began, Ended                                record.ID
}

type oldLoss struct {
	At     record.Time
	Writes int
	Detail string
}

type oldPartition struct {
	From, To  record.Time
	Cut, Rest []string
	Text      string
}

var (
	summaryKind = record.EntityKind{Name: "cluster", Noun: "cluster", Display: record.AsRows, Order: 10}
	clientsKind = record.EntityKind{
		Name: "clients", Noun: "client", Display: record.AsRows, Order: 20, Via: serviceKind.Name,
		Gauges: []record.EntityGauge{{Name: "connections", Unit: decl.Connections}},
	}
	serviceKind  = record.EntityKind{Name: "Service", Noun: "Service", Display: record.AsRows, Order: 30}
	instanceKind = record.EntityKind{
		Name: "Postgres", Noun: "instance", Display: record.AsRows, Order: 40, Pulls: true,
		Gauges: []record.EntityGauge{
			{Name: "disk", Unit: decl.Bytes, Ceiling: "disk size"},
			{Name: "lag", Unit: decl.Seconds, Role: "standby", Notable: 1, OfLink: true},
			{Name: "disk size", Unit: decl.Bytes, Detail: true},
			{Name: "WAL", Unit: decl.Bytes, PartOf: "disk", Rest: "data", Detail: true},
			{Name: "timeline", Detail: true},
			{Name: "sent", Unit: decl.Bytes, Detail: true},
			{Name: "flushed", Unit: decl.Bytes, Detail: true},
			{Name: "replayed", Unit: decl.Bytes, Detail: true},
		},
	}
)

func instanceRef(name string) record.Ref { return record.Ref{Kind: instanceKind.Name, Name: name} }

// checkOld rejects input that the conversion cannot handle. The converted lane is
// checked separately.
func (l lane) checkOld() error {
	d := l.old.Database
	if d == nil {
		return nil
	}
	for i, in := range d.Instances {
		if in.At > l.End || i > 0 && d.Instances[i-1].Later(in.Instant) {
			return errors.New("its instances are out of order")
		}
	}
	return nil
}

// database follows the instances, as they stand at one instant.
type database struct {
	lane
	*record.Builder
	now       record.Instant
	instances []*oldInstance
}

func (l lane) addDatabase() {
	if l.old.Database == nil {
		return
	}
	for _, o := range l.old.Database.Outages {
		l.Spans = append(l.Spans, record.Span{
			Name: "no writes", Topic: "clients", Health: record.Critical, From: o.From, To: o.To, Began: o.Began, Ended: o.Ended, Stages: o.stages(),
		})
	}
	d, entries := &database{lane: l, Builder: record.NewBuilder(l.Lane)}, l.old.Database.Instances
	for _, d.now = range l.databaseInstants() {
		for ; len(entries) > 0 && !entries[0].Later(d.now); entries = entries[1:] {
			d.take(&entries[0])
		}
		for _, in := range d.instances {
			d.showInstance(in)
		}
		if !l.IsFleet() {
			d.showSummary()
			d.showService()
			d.showClients()
		}
	}
}

// databaseInstants returns the instants at which an instance or a signal of the
// database changed, in order.
func (l lane) databaseInstants() []record.Instant {
	var all []record.Instant
	for _, in := range l.old.Database.Instances {
		all = append(all, in.Instant)
	}
	for _, signal := range []string{desired, "healthy", "drifted", "reportedReady", "writable", "connections"} {
		for _, p := range l.run.Series(l.Lane, signal) {
			all = append(all, record.Instant{At: p.At, After: p.Cause})
		}
	}
	slices.SortFunc(all, func(a, b record.Instant) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.After, b.After)) })
	for i := 1; i < len(all); i++ { // a point's cause may be long past
		all[i].After = max(all[i].After, all[i-1].After)
	}
	return slices.Compact(all)
}

func (d *database) take(entry *oldInstance) {
	if i := slices.IndexFunc(d.instances, func(in *oldInstance) bool { return in.Name == entry.Name }); i >= 0 {
		d.instances[i] = entry
	} else {
		d.instances = append(d.instances, entry)
	}
}

func (d *database) signal(name string) float64 { return d.run.Series(d.Lane, name).AsOf(d.now).Value }

func (d *database) showInstance(in *oldInstance) {
	c := record.Condition{Parent: nodeRef(in.Node), Role: in.Role, State: in.State, Leads: in.Role == "primary" || in.Role == "fenced"}
	rival := func(other *oldInstance) bool { return other != in && other.Role == "primary" }
	switch {
	case in.Role == "down" && in.Amiss, in.Role == "primary" && !d.IsFleet() && slices.ContainsFunc(d.instances, rival):
		c.Health = record.Critical
	case in.Amiss:
		c.Health = record.Warning
	}
	switch in.Role {
	case "down":
		c.Phase = record.Halted
	case "joining":
		c.Phase = record.Starting
	case "gone":
		c = record.Condition{Phase: record.Absent}
	}
	gauges := []record.Ramp{in.Used, in.Lag, {Value: in.Size}, in.WAL, {Value: in.Timeline}, in.Sent, in.Flushed, in.Replayed}
	for i, g := range gauges {
		gauges[i].Value = record.Point{At: in.At, Value: g.Value, Slope: g.Slope}.Extend(d.now.At)
	}
	d.Show(d.now, &instanceKind, in.Name, c, gauges...)
	d.Connect(d.now, instanceRef(in.Name), "streams from", in.upstream()...)
}

// upstream returns the instance that a standby's state names, if it names one.
func (in *oldInstance) upstream() []record.LinkEnd {
	for _, flowing := range []string{"streams from ", "catches up with ", "is over a minute behind "} {
		if source, ok := strings.CutPrefix(in.State, flowing); ok {
			return []record.LinkEnd{{To: instanceRef(source)}}
		}
	}
	if source, ok := strings.CutPrefix(in.State, "hears nothing from "); ok {
		return []record.LinkEnd{{To: instanceRef(source), Health: record.Warning}}
	}
	return nil
}

func (d *database) showSummary() {
	have, want, off := int(d.signal("healthy")), int(d.signal(desired)), int(d.signal("drifted"))
	c := record.Condition{State: fmt.Sprintf("%d of %d healthy", have, want), Short: fmt.Sprintf("%d/%d", have, want)}
	if off > 0 {
		drift := fmt.Sprintf(", %d drifted", off)
		c.State, c.Short = c.State+drift, c.Short+drift
	}
	if have != want || off > 0 {
		c.Health = record.Warning
	}
	switch saysReady := d.signal("reportedReady") > 0; {
	case !saysReady && off == 0:
		c.Short += " healthy"
	case !saysReady:
	case c.Health == record.Healthy:
		c.State, c.Short = c.State+"; status says Ready", c.Short+", Ready"
	default:
		c.State, c.Short, c.Misreported = c.State+" ≠ status says Ready", c.Short+" ≠ Ready", true
	}
	d.Show(d.now, &summaryKind, summaryKind.Name, c)
}

func (d *database) route() *oldInstance {
	if i := slices.IndexFunc(d.instances, func(in *oldInstance) bool { return in.Routed }); i >= 0 {
		return d.instances[i]
	}
	return nil
}

func (d *database) showService() {
	service, in := record.Ref{Kind: serviceKind.Name, Name: serviceKind.Name}, d.route()
	if in == nil {
		d.Show(d.now, &serviceKind, service.Name, record.Condition{State: "→ nowhere", Short: "none", Phase: record.Waiting, Health: record.Warning})
		d.Connect(d.now, service, "routes to")
		return
	}
	c := record.Condition{State: "→ " + in.Name}
	if in.Role != "primary" {
		c = record.Condition{State: c.State + " (" + in.Role + ")", Short: c.State, Health: record.Warning}
	}
	d.Show(d.now, &serviceKind, service.Name, c)
	d.Connect(d.now, service, "routes to", record.LinkEnd{To: instanceRef(in.Name), Health: c.Health})
}

func (d *database) showClients() {
	var ends []record.LinkEnd
	var strays []string
	for _, in := range d.instances {
		switch {
		case !in.Written:
		case !in.Routed && d.route() != nil:
			ends, strays = append(ends, record.LinkEnd{To: instanceRef(in.Name), Health: record.Critical}), append(strays, in.Name)
		default:
			ends = append(ends, record.LinkEnd{To: instanceRef(in.Name)})
		}
	}
	c := record.Condition{State: "can write"}
	switch share := d.signal("writable"); {
	case share == 0 && slices.ContainsFunc(d.old.Database.Outages, func(o oldOutage) bool { return o.From <= d.now.At && d.now.At <= o.To }):
		c = record.Condition{State: "CANNOT write", Short: "no writes", Phase: record.Halted, Health: record.Critical}
	case share == 0:
		c = record.Condition{State: "are not writing", Short: "idle", Phase: record.Waiting}
	case strays != nil:
		to := "still write to " + strings.Join(strays, ", ")
		c = record.Condition{State: to + ", not where the Service leads", Short: to, Health: record.Critical}
	case share < 1:
		some := record.Value(100*share).Format(decl.Percent) + " can write"
		c = record.Condition{State: "only " + some, Short: some, Health: record.Warning}
	}
	clients := record.Ref{Kind: clientsKind.Name, Name: clientsKind.Name}
	d.Show(d.now, &clientsKind, clients.Name, c, record.Ramp{Value: d.signal("connections")})
	d.Connect(d.now, clients, "write to", ends...)
}

func (o oldOutage) stages() []record.Stage {
	if o.Promoted == record.Never || o.To == record.Never {
		return nil
	}
	stages := []record.Stage{
		{Name: "detecting", From: o.From, To: o.Detected}, {Name: "deciding", From: o.Detected, To: o.Ordered},
		{Name: "promoting", From: o.Ordered, To: o.Promoted}, {Name: "rerouting", From: o.Promoted, To: o.To - o.Hung},
	}
	if o.Hung > 0 {
		stages = append(stages, record.Stage{Name: "waiting for a standby", From: o.To - o.Hung, To: o.To})
	}
	return stages
}

func (l lane) addPartitions() {
	for _, p := range l.old.Partitions {
		l.Spans = append(l.Spans, record.Span{
			Name: "partition", Topic: "network", Health: record.Warning, Obstacle: true, Text: p.Text, Short: strings.Join(p.Cut, ", ") + " cut off",
			From: p.From, To: p.To, Affects: p.Cut, Others: p.Rest,
		})
	}
}

// outageFindings let `why` follow each outage back from the event that began it.
func (l lane) outageFindings() (findings []record.Finding) {
	if l.old.Database == nil {
		return nil
	}
	for _, o := range l.old.Database.Outages {
		length := min(o.To, l.End) - o.From
		f := record.Finding{
			Code: "outage", Name: "outage", Severity: record.Info, Harm: record.Unavailable, Signal: "writable", From: o.From, To: o.To,
			Size: length.Seconds(), Unit: decl.Seconds, Opened: o.Began, Closed: o.Ended, Detail: "was down for " + length.String(),
		}
		if f.Open() {
			f.Detail = "has been down since " + l.run.When(o.From)
		}
		if f.Open() && l.old.Summary.Failed {
			f.Severity = record.Failing
		}
		findings = append(findings, f)
	}
	return withTotals(findings)
}

func (l lane) lossFindings() (findings []record.Finding) {
	if l.old.Database == nil {
		return nil
	}
	for _, loss := range l.old.Database.Losses {
		f := record.Finding{
			Code: "lost-writes", Name: "loss of writes", Severity: record.Info, Harm: record.DataLoss, Breaks: []string{"no-lost-writes"}, From: loss.At, To: loss.At,
			Size: float64(loss.Writes), Unit: "writes", Detail: "lost " + record.Plural(loss.Writes, "acknowledged write"), Because: loss.Detail,
		}
		if v := l.Violation(f.Breaks[0]); v != nil && findings == nil { // only the first loss has an event
			f.Opened, f.Mistake = v.Event, v.Event
		}
		findings = append(findings, f)
	}
	return withTotals(findings)
}

// withTotals sets Count and Total on findings that have the same code.
func withTotals(findings []record.Finding) []record.Finding {
	var total float64
	for i := range findings {
		total += findings[i].Size
	}
	for i := range findings {
		findings[i].Count, findings[i].Total = len(findings), record.Tidy(total)
	}
	return findings
}
