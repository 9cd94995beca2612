package nodes

import (
	"slices"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// zone is a group of nodes that can fail together.
type zone struct {
	// name is empty in a pool that has no zones.
	name string
	// registered counts the zone's nodes that have a Node object.
	registered int
	// lost means that the whole zone is down, so that no node can be added to it. lostBy is the event that began
	// that, and recovery ends it.
	lost     bool
	lostBy   sim.Cause
	recovery *sim.Timer
	// peers counts the Pods in the zone, for the spread of the Pod that is being scheduled.
	peers int
	tainter
}

// ZoneName returns the name of the nth zone, from 1.
func ZoneName(n int) string { return "zone-" + strconv.Itoa(n) }

func (p *Pool) startZones() {
	for i := range max(p.config.Zones, 1) {
		z := &zone{tainter: tainter{interval: taintInterval}}
		if p.config.Zones > 0 {
			z.name = ZoneName(i + 1)
		}
		p.zones = append(p.zones, z)
	}
	p.zoneCheck = p.kernel.NewTimer(func() { p.server.WhenUp(p.taintNodes) })
}

func (p *Pool) zoneNamed(name string) *zone {
	if i := slices.IndexFunc(p.zones, func(z *zone) bool { return z.name == name }); i >= 0 && name != "" {
		return p.zones[i]
	}
	return nil
}

// HasZone reports whether there is a zone of this name.
func (p *Pool) HasZone(name string) bool { return p.zoneNamed(name) != nil }

// ZoneOf returns the name of a node's zone, or "".
func (p *Pool) ZoneOf(node string) string { return p.byName[node].zone.name }

// NodesIn returns the names of a zone's nodes.
func (p *Pool) NodesIn(zone string) []string {
	return slices.DeleteFunc(p.Names(), func(node string) bool { return p.ZoneOf(node) != zone })
}

// FailZone kills every node of a zone for d, and lets no node be added to the zone in that time.
func (p *Pool) FailZone(name string, d time.Duration) {
	z, cause := p.zoneNamed(name), p.kernel.Cause()
	for _, node := range p.NodesIn(name) {
		p.kernel.SetCause(cause)
		p.Fail(node, d)
	}
	p.kernel.SetCause(cause)
	if z.lost {
		z.recovery.At(max(z.recovery.Due(), p.kernel.Later(d)))
		return
	}
	z.lost, z.lostBy = true, cause
	z.recovery = p.kernel.After(d, func() {
		z.lost = false
		p.showZone(z)
		p.checkZoneBy(nextMonitorCheck(p.kernel.Now()))
		p.RetryUnschedulable()
	})
	p.showZone(z)
	p.checkZoneBy(nextMonitorCheck(p.kernel.Now()))
}
