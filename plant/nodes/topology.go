package nodes

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// VolumeScope says where a volume can be attached, once it has been used on some node.
type VolumeScope string

// The scopes.
const (
	InRegion VolumeScope = "region"
	InZone   VolumeScope = "zone"
	OnNode   VolumeScope = "node"
)

// TiesVolumes reports whether a volume limits where its Pod can run.
func (p *Pool) TiesVolumes() bool {
	return p.config.VolumeScope == OnNode || p.config.VolumeScope == InZone && p.config.Zones > 0
}

// FollowVolumes makes the scheduler heed where volumes are. homeOf returns the node on which a claim's volume was
// first used, or "".
func (p *Pool) FollowVolumes(homeOf func(claim kube.Key) string) { p.homeOf = homeOf }

// TiedTo names the zone or the node that a volume is tied to, given the node on which it was first used.
func (p *Pool) TiedTo(home string) string {
	if home == "" || p.config.VolumeScope == OnNode {
		return home
	}
	return p.ZoneOf(home)
}

// homeNode returns the node on which a Pod's volume was first used, or nil if no volume limits the Pod.
func (p *Pool) homeNode(pod Pod) *node {
	if p.homeOf == nil || pod.Claim == "" {
		return nil
	}
	return p.byName[p.homeOf(kube.Key{Namespace: pod.Namespace, Name: pod.Claim})]
}

// topology returns the zones that a Pod may use, sorted by how many of its peers they have. It also returns the one
// node that the Pod must use, if there is one.
func (p *Pool) topology(pod Pod, peers []string) (zones []*zone, only *node) {
	zones = p.spreadZones(pod, peers)
	home := p.homeNode(pod)
	if home == nil {
		return zones, nil
	}
	if p.config.VolumeScope == OnNode {
		only = home
	}
	if i := slices.Index(zones, home.zone); i >= 0 {
		return zones[i : i+1], only
	}
	return nil, only
}

// spreadZones is like topology, for the Pod's spread alone. A zone that is down still counts, with its few Pods, as
// it does under the default nodeTaintsPolicy. So a required spread can leave a Pod Pending while other zones have room.
func (p *Pool) spreadZones(pod Pod, peers []string) []*zone {
	if len(p.zones) == 1 {
		return p.zones
	}
	for _, z := range p.zones {
		z.peers = 0
	}
	for _, name := range peers {
		if n := p.byName[name]; n != nil {
			n.zone.peers++
		}
	}
	zones := slices.Clone(p.zones)
	slices.SortStableFunc(zones, func(a, b *zone) int { return cmp.Compare(a.peers, b.peers) })
	if pod.Spread == api.RequiredSpread {
		zones, _ = leastUsed(zones)
	}
	return zones
}

// leastUsed splits sorted zones into those that have the fewest peers, and the rest.
func leastUsed(zones []*zone) (first, rest []*zone) {
	n := 1
	for n < len(zones) && zones[n].peers == zones[0].peers {
		n++
	}
	return zones[:n], zones[n:]
}

// unschedulableHold says why a Pod fits on no node, if its volume, its spread or a cordon is the reason.
func (p *Pool) unschedulableHold(pod Pod) record.Hold {
	hold := record.Hold{Code: "unschedulable", Holder: api.Scheduler, Trouble: true, Text: "no node could run " + pod.Name + ", so it stayed Pending"}
	if p.config.NoScheduler || p.maintainer == nil {
		return hold
	}
	constraints := p.objects.Constraints(pod)
	zones, only := p.topology(pod, constraints.Peers)
	pending := pod.Name + " stayed Pending, because "
	switch home := p.homeNode(pod); {
	case len(zones) == 0:
		hold.Code, hold.Text = "spread", pending+"its volume is in "+home.zone.name+", and its spread required a zone with fewer Pods"
		hold.Option = record.Option{Path: "cluster.spread", Try: string(api.PreferredSpread)}
	case only != nil:
		why, cause := only.obstacle()
		hold.Code, hold.Cause, hold.Text = "volume-affinity", cause, pending+"its volume is on "+only.name+", which "+why
		hold.Option = record.Option{Path: "plant.volumeScope", Try: string(InZone)}
	case home != nil && len(p.zones) > 1:
		why, cause := p.zoneObstacle(zones, constraints.Avoid)
		hold.Code, hold.Cause, hold.Text = "volume-affinity", cause, pending+"its volume is in "+home.zone.name+", and "+why
		hold.Option = record.Option{Path: "plant.volumeScope", Try: string(InRegion)}
	case len(zones) < len(p.zones):
		why, cause := p.zoneObstacle(zones, constraints.Avoid)
		hold.Code, hold.Cause = "spread", cause
		hold.Text = pending + "its spread required " + decl.Or(decl.Names(zones, func(z *zone) string { return z.name })) + ", and " + why
		hold.Option = record.Option{Path: "cluster.spread", Try: string(api.PreferredSpread)}
	default:
		if why, cause := p.zoneObstacle(zones, constraints.Avoid); cause != 0 {
			hold.Cause, hold.Text = cause, pending+why
		}
	}
	if hold.Cause == 0 { // a wait of its own, or its wording would replace that of an obstacle which has just ended
		hold.Code = "unschedulable"
	}
	return hold
}

// obstacle says why a node takes no Pod, as a predicate, and returns the event that caused that.
func (n *node) obstacle() (string, sim.Cause) {
	switch {
	case n.object == nil:
		return "had been deleted", 0
	case n.unreachable:
		return "was NotReady", n.cause
	case n.cordoned:
		return "was cordoned", n.cordonedBy
	default:
		return "had no room for it", 0
	}
}

// zoneObstacle says why no node of some zones takes a Pod, as a clause.
func (p *Pool) zoneObstacle(zones []*zone, avoid []string) (string, sim.Cause) {
	if !slices.ContainsFunc(zones, func(z *zone) bool { return !z.lost }) {
		if len(zones) > 1 {
			return "those zones were down", zones[0].lostBy
		}
		return "that zone was down", zones[0].lostBy
	}
	for _, n := range p.nodes {
		if slices.Contains(zones, n.zone) && (n.cordoned || n.unreachable) && !slices.Contains(avoid, n.name) {
			why, cause := n.obstacle()
			return n.name + " " + why + ", and no other node could take it", cause
		}
	}
	return "no node there could take it", 0
}
