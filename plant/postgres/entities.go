package postgres

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

var (
	clientsKind = record.EntityKind{
		Name: "clients", Noun: "client", Display: record.AsRows, Order: 20, Via: serviceKind.Name,
		Gauges: []record.EntityGauge{{Name: "connections", Unit: decl.Connections}},
	}
	serviceKind  = record.EntityKind{Name: "Service", Noun: "Service", Display: record.AsRows, Order: 30}
	instanceKind = record.EntityKind{
		Name: "Postgres", Noun: "instance", Display: record.AsRows, Order: 40, Pulls: true,
		Gauges: []record.EntityGauge{
			{Name: "disk", Unit: decl.Bytes, Ceiling: "disk size"},
			{Name: "lag", Unit: decl.Seconds, Role: string(roleStandby), Notable: 1, OfLink: true},
			{Name: "disk size", Unit: decl.Bytes, Detail: true},
			{Name: "WAL", Unit: decl.Bytes, PartOf: "disk", Rest: "data", Detail: true},
			{Name: "timeline", Detail: true},
			{Name: "sent", Unit: decl.Bytes, Detail: true},
			{Name: "flushed", Unit: decl.Bytes, Detail: true},
			{Name: "replayed", Unit: decl.Bytes, Detail: true},
		},
	}
)

// RegionKind is the kind of the entity that the remote instances are in.
var RegionKind = record.EntityKind{Name: "region", Noun: "region", Display: record.AsRows, Order: 45, Hosts: true, Outside: true}

// InstanceRef returns the entity of an instance.
func InstanceRef(name string) record.Ref { return record.Ref{Kind: instanceKind.Name, Name: name} }

const streamsFrom = "streams from"

func (in *instance) ref() record.Ref { return InstanceRef(in.name) }

// publish records the instances, their replication streams, the Service and the clients as entities.
func (c *Cluster) publish() {
	c.published = slices.DeleteFunc(c.published, func(name string) bool {
		gone := c.instanceNamed(name) == nil
		if gone {
			c.recorder.Show(&instanceKind, name, record.Condition{Phase: record.Absent})
			c.recorder.Connect(record.Ref{Kind: instanceKind.Name, Name: name}, streamsFrom)
		}
		return gone
	})
	for _, in := range c.instances {
		if c.instanceNamed(in.name) != in {
			continue
		}
		if !slices.Contains(c.published, in.name) {
			c.published = append(c.published, in.name)
		}
		in.publish()
	}
	if !c.several {
		c.publishService()
		c.publishClients()
	}
}

func (in *instance) publish() {
	r := in.cluster.recorder
	var gauges []record.Ramp
	switch d := in.disk; {
	case d == nil:
	case d.timeline == nil:
		gauges = []record.Ramp{2: {Value: d.size}}
	default:
		sent := d.flushed.ramp()
		if in.flowing {
			sent.Value = min(d.flushed.after(networkDelay.Seconds()), in.source.disk.flushed.pos)
		}
		timeline := record.Ramp{Value: float64(d.timeline.containing(d.flushed.pos).number)}
		gauges = []record.Ramp{d.used().ramp(), in.behind.ramp(), {Value: d.size}, d.wal().ramp(), timeline, sent, d.flushed.ramp(), d.replayed.ramp()}
	}
	r.Show(&instanceKind, in.name, in.condition(), gauges...)

	switch {
	case !in.up || in.source == nil:
		r.Connect(in.ref(), streamsFrom)
	case in.flowing:
		r.Connect(in.ref(), streamsFrom, record.LinkEnd{To: in.source.ref()})
	default:
		r.Connect(in.ref(), streamsFrom, record.LinkEnd{To: in.source.ref(), Health: record.Warning})
	}
}

func (in *instance) condition() record.Condition {
	role, state, unhealthy := in.describe()
	c := record.Condition{Parent: nodes.Ref(in.node), Role: string(role), State: state, Leads: role == rolePrimary || role == roleFenced}
	if in.isRemote() {
		c.Parent = record.Ref{Kind: RegionKind.Name, Name: RemoteRegion}
	}
	switch {
	case role == roleDown && unhealthy, role == rolePrimary && in.cluster.Vitals.Primaries > 1:
		c.Health = record.Critical
	case unhealthy:
		c.Health = record.Warning
	}
	switch role {
	case roleDown:
		c.Phase = record.Halted
	case roleJoining:
		c.Phase = record.Starting
	default:
	}
	return c
}

func (c *Cluster) publishService() {
	service, in := record.Ref{Kind: serviceKind.Name, Name: "Service"}, c.route()
	if in == nil {
		c.recorder.Show(&serviceKind, service.Name, record.Condition{State: "→ nowhere", Short: "none", Phase: record.Waiting, Health: record.Warning})
		c.recorder.Connect(service, "routes to")
		return
	}
	condition := record.Condition{State: "→ " + in.name}
	if role, _, _ := in.describe(); role != rolePrimary {
		condition = record.Condition{State: condition.State + " (" + string(role) + ")", Short: condition.State, Health: record.Warning}
	}
	c.recorder.Show(&serviceKind, service.Name, condition)
	c.recorder.Connect(service, "routes to", record.LinkEnd{To: in.ref(), Health: condition.Health})
}

func (c *Cluster) publishClients() {
	var targets []record.LinkEnd
	var misrouted []string
	route := c.route()
	for _, in := range c.instances {
		switch {
		case in.share == 0:
		case route != nil && route != in:
			targets, misrouted = append(targets, record.LinkEnd{To: in.ref(), Health: record.Critical}), append(misrouted, in.name)
		default:
			targets = append(targets, record.LinkEnd{To: in.ref()})
		}
	}
	condition := record.Condition{State: "can write"}
	switch {
	case c.outage != nil:
		condition = record.Condition{State: "CANNOT write", Short: "no writes", Phase: record.Halted, Health: record.Critical}
	case c.writable == 0:
		condition = record.Condition{State: "are not writing", Short: "idle", Phase: record.Waiting}
	case misrouted != nil:
		to := "still write to " + strings.Join(misrouted, ", ")
		condition = record.Condition{State: to + ", not where the Service routes", Short: to, Health: record.Critical}
	case c.writable < 1:
		some := record.Value(100*c.writable).Format(decl.Percent) + " can write"
		condition = record.Condition{State: "only " + some, Short: some, Health: record.Warning}
	}
	clients := record.Ref{Kind: clientsKind.Name, Name: "clients"}
	c.recorder.Show(&clientsKind, clients.Name, condition, record.Ramp{Value: float64(c.Vitals.Connections)})
	c.recorder.Connect(clients, "write to", targets...)
}
