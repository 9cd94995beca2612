package lab_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func nodeEvents(r *record.Recording, text string) string {
	return times(events(&r.Lanes[0], func(e *record.Event) bool { return e.Kind == "Node" && strings.HasSuffix(e.Text, text) }))
}

// A Pod stops in 1s, and its replacement is ready 5.1s after its creation. A refused eviction is retried every 5s.
func TestADrainKeepsToItsBudget(t *testing.T) {
	const both = "{at: 10s, drainNode: node-1}, {at: 10s, drainNode: node-2}"
	never := math.Inf(1)
	for _, c := range []struct {
		name, budget, timeline, broken string
		drainTime, leastReady          float64
	}{
		{"no budget", "", both, "", 1, 1},
		{"one at a time", "maxUnavailable: 1", both, "", 11, 2},
		{"the same as a minimum", "minAvailable: 2", both, "", 11, 2},
		{"a budget that allows nothing", "maxUnavailable: 0", both, "converges", never, 3},
		{"until it is deleted", "maxUnavailable: 0", both + ", {at: 32s, deleteObject: PDB}", "", 26, 1},
		{"a timeout", "minAvailable: 3", "{at: 10s, drainNode: {target: node-1, timeout: 1m}}", "no-failed-drain", never, 3},
		{"a deletion at the timeout", "minAvailable: 3", "{at: 10s, drainNode: {target: node-1, timeout: 1m, onTimeout: delete}}", "", 61, 2},
		{"no eviction at all", "minAvailable: 3", "{at: 10s, drainNode: {target: node-1, timeout: 0s, onTimeout: delete}}", "", 1, 2},
		{"an API outage", "", "{at: 5s, apiOutage: {for: 1m}}, " + both, "", 1, 1},
		{"a dead node", "", "{at: 5s, failNode: {target: node-1, for: 35s}}, {at: 10s, drainNode: node-1}", "", 30, 2},
	} {
		r := run(t, fmt.Sprintf("{duration: 5m, cluster: {replicas: 3}, plant: {maintenance: {%s}}, controllers: [level], timeline: [%s]}", c.budget, c.timeline))
		equal(t, c.name+": drainTime", metric(r, "drainTime"), c.drainTime)
		equal(t, c.name+": ready.trough", metric(r, "ready.trough"), c.leastReady)
		equal(t, c.name+": broken", strings.Join(r.Lanes[0].Broken(), " "), c.broken)
	}
}

func TestABlockedDrainCostsNothingWhileItWaits(t *testing.T) {
	const text = "{duration: 1h, cluster: {replicas: 1}, plant: {maintenance: {minAvailable: 1}}, controllers: [edge], timeline: [{at: 10s, drainNode: node-1}]}"
	equal(t, "events", run(t, text, "duration=100d").Lanes[0].KernelEvents, run(t, text).Lanes[0].KernelEvents)
}

func TestCordonsOverlap(t *testing.T) {
	r := run(t, `{duration: 5m, cluster: {replicas: 2}, plant: {nodes: 2, maintenance: {}}, controllers: [level],
		timeline: [{at: 10s, cordonNode: {target: node-1, for: 2m}}, {at: 20s, drainNode: {target: node-1, for: 30s}}]}`)
	// The Pod is missing from 20s until the longer cordon ends at 2m10s, and then takes 5.1s.
	equal(t, "Pod-seconds lost", metric(r, "ready.iae"), 115.1)
}

// A switchover takes 2s. If the successor has only just started, the standbys may wait 5s more for its DNS name.
func TestTheOperatorSurvivesAnUpgradeOfEveryNode(t *testing.T) {
	for _, set := range [][]string{
		nil, {"plant.volumeScope=node"}, {"plant.nodes=6", "plant.zones=3", "cluster.spread=required"}, {"cluster.replicas=2", "cluster.synchronous=0"},
		{"cluster.count=4"}, {"controllers.operator.selector=app=postgres"},
	} {
		r := run(t, `{duration: 20m, cluster: {replicas: 3, synchronous: 1}, plant: {nodes: 3, maintenance: {}}, controllers: [{type: operator}],
			timeline: [{at: 10s, drainNode: {target: all, for: 1m}}]}`, set...)
		if l := &r.Lanes[0]; len(l.Violations) > 0 || metric(r, "failovers") > 0 || metric(r, "switchovers") == 0 || metric(r, "downtime") > 7*metric(r, "switchovers") {
			t.Errorf("%v: %s, with %v failovers, %v switchovers and %v", set, l.Summary, metric(r, "failovers"), metric(r, "switchovers"), l.Violations)
		}
	}
}

func TestTheSwitchoverAvoidsACordonedStandby(t *testing.T) {
	r := run(t, `{duration: 2m, cluster: {replicas: 3}, plant: {maintenance: {}}, controllers: [operator],
		timeline: [{at: 5s, cordonNode: db-1}, {at: 10s, cordonNode: db-0}]}`)
	equal(t, "switchovers", metric(r, "switchovers"), 1)
	equal(t, "role of db-2", r.Lanes[0].Entity(record.Ref{Kind: "Postgres", Name: "db-2"}).At(record.EndOf(r.Lanes[0].End)).Role, "primary")
}

func TestAVolumeKeepsItsPodInItsScope(t *testing.T) {
	const text = `{duration: 5m, cluster: {replicas: 1, storage: 10Gi}, plant: {nodes: 4, zones: 2}, controllers: [operator], timeline: [{at: 10s, drainNode: %s}]}`
	for _, c := range []struct{ scope, drained, node, why string }{
		{"node", "node-1", "", "its volume is on node-1, which was cordoned"},
		{"zone", "node-1", "node-2", ""},
		{"zone", "zone-1", "", "its volume is in zone-1, and node-1 was cordoned"},
		{"region", "zone-1", "node-3", ""},
	} {
		l := &run(t, fmt.Sprintf(text, c.drained), "plant.volumeScope="+c.scope).Lanes[0]
		equal(t, c.scope+", "+c.drained, l.Entity(record.Ref{Kind: "Pod", Name: "db-0"}).At(record.EndOf(l.End)).Parent.Name, c.node)
		if !strings.Contains(l.Summary.String(), c.why) {
			t.Errorf("%q does not say %q", l.Summary, c.why)
		}
	}
}

// github.com/kubernetes/kubernetes/issues/116978 reports 2 of 9 Pods running when one of three zones can take none.
func TestARequiredSpreadCountsAZoneThatIsDown(t *testing.T) {
	for _, nodes := range []string{"enough", "27"} {
		for spread, want := range map[string]float64{"required": 2, "preferred": 9, "none": 9} {
			r := run(t, `{duration: 5m, cluster: {replicas: 0}, plant: {zones: 3}, controllers: [level],
				timeline: [{at: 1s, failZone: zone-1}, {at: 2m, set: {replicas: 9}}]}`, "cluster.spread="+spread, "plant.nodes="+nodes)
			equal(t, spread+" on "+nodes, metric(r, "ready.final"), want)
		}
	}
}

// A node that dies at 30s is marked at 1m20s, and loses its Pods 5m after it is tainted.
func TestEachZoneHasItsOwnRateOfEviction(t *testing.T) {
	for _, c := range []struct{ name, zones, down, want string }{
		{"a whole zone", "2", "1 2 3 4", "6m20s 6m30s 6m40s 6m50s"},
		{"most of a zone", "2", "1 2 3", ""},
		{"the same nodes without zones", "1", "1 2 3", "6m20s 6m30s 6m40s"},
		{"a node of each zone", "2", "1 5", "6m20s 6m20s"},
		{"every zone", "2", "1 2 3 4 5 6 7 8", ""},
	} {
		var timeline strings.Builder
		for n := range strings.FieldsSeq(c.down) {
			fmt.Fprintf(&timeline, "{at: 30s, failNode: node-%s}, ", n)
		}
		r := run(t, fmt.Sprintf("{duration: 12m, cluster: {replicas: 8}, plant: {nodes: 8, zones: %s}, controllers: [level], timeline: [%s]}", c.zones, &timeline))
		equal(t, c.name, nodeEvents(r, "its Pods are evicted"), c.want)
	}
}

func TestAScriptCanDrainANode(t *testing.T) {
	r := scripted(t, "duration: 1m\ncluster: {replicas: 3, storage: 10Gi, spread: required}\nplant: {zones: 3}", once("", `node, _ = ctx.get('Node', 'node-2', live = True)
node.spec.unschedulable = True
print(node.metadata.labels['topology.kubernetes.io/zone'], ctx.patch(node), [n.spec.unschedulable for n in ctx.list('Node', live = True)[0]])
print(ctx.get('PV', 'pv-data-db-2', live = True)[0].spec.tiedTo)
budget = ctx.new('PodDisruptionBudget', c)
budget.spec.minAvailable = 2
ctx.create(budget)
print(ctx.get('PDB', 'db-pdb', live = True)[0].status.disruptionsAllowed)
pods, _ = ctx.list('Pod', owner = c)
print(ctx.evict(pods[1]), ctx.evict(pods[2]))
budget.spec.maxUnavailable = 1
print(ctx.patch(budget), ctx.delete(node))`))
	got := logged(&r.Lanes[0])
	for _, want := range []string{
		"zone-2 None [False, True, False]|zone-3|1|None TooManyRequests", "needs 2 healthy Pods and has 2", "cannot both be set", "cannot create or delete",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestImpossibleMaintenanceIsRefusedAtItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"timeline: [{at: 1s, drainNode: node-1}]":                           "plant.maintenance",
		"timeline: [{at: 1s, failZone: zone-1}]":                            "no zones",
		"plant: {zones: 2}\ntimeline: [{at: 1s, failZone: zone-3}]":         "zone-1 to zone-2",
		"plant: {zones: 2}\ntimeline: [{at: 1s, partition: {cut: zone-3}}]": "zone-1 to zone-2",
		"timeline: [{at: 1s, drainNode: {timeout: 0s}}]":                    "write never",
		"timeline: [{at: 1s, drainNode: {onTimeout: delete}}]":              "add a timeout",
		"cluster: {spread: required}":                                       "no zones to spread",
		"plant: {nodes: 2, zones: 3}":                                       "2 nodes cannot be in 3 zones",
		"plant: {volumeScope: node}":                                        "only a database",
		"plant: {maintenance: {minAvailable: 1, maxUnavailable: 1}}":        "cannot have both",
	} {
		_, err := spec.Parse("test.yaml", []byte("duration: 1m\ncontrollers: [level]\n"+text), spec.Options{})
		place := fmt.Sprintf("test.yaml:%d:", 3+strings.Count(text, "\n"))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), place) {
			t.Errorf("%s: got %v, want %q at %s", text, err, want, place)
		}
	}
}

func TestAScenarioWithoutMaintenanceCanDeclareItsKinds(t *testing.T) {
	parse(t, "{duration: 1m, cluster: {replicas: 1}, kinds: [{name: Node}, {name: PodDisruptionBudget}], controllers: [level]}")
}

func TestThePictureNamesEachZone(t *testing.T) {
	for _, replicas := range []string{"3", "6"} { // six leave no room for the names of the nodes
		r := run(t, `{duration: 2m, cluster: {replicas: 3, spread: required}, plant: {nodes: 9, zones: 3}, controllers: [operator],
			timeline: [{at: 10s, failZone: zone-1}]}`, "cluster.replicas="+replicas)
		var titles []string
		for _, b := range cluster.New(r, &r.Lanes[0]).At(record.EndOf(r.Lanes[0].End)).Boxes {
			if zone, _, _ := strings.Cut(b.Title.Text, " "); strings.HasPrefix(b.ID, "host/node") {
				titles = append(titles, zone+" "+string(b.Health))
			}
		}
		equal(t, replicas+" replicas", strings.Join(slices.Compact(titles), ","), "zone-1 critical,zone-2 ,zone-3 ")
	}
}

// drawMaintenance adds zones, drains and the loss of zones to a database's other faults.
func drawMaintenance(t *rapid.T) drawnScenario {
	d := drawDatabaseFaults(t)
	topology := fmt.Sprintf("plant: {zones: %s, nodes: %s, volumeScope: %s, ",
		oneOf(t, "zones", "1", "2", "3"), oneOf(t, "nodes", "enough", "15"), oneOf(t, "scope", "zone", "node", "region"))
	d.world = strings.NewReplacer("plant: {", topology, "cluster: {", "cluster: {spread: "+oneOf(t, "spread", "none", "preferred")+", ").Replace(d.world)
	for range rapid.IntRange(1, 4).Draw(t, "maintenance") {
		d.timeline = append(d.timeline, fmt.Sprintf("{at: %ds, %s: {target: %s, for: %s}}", rapid.IntRange(0, 150).Draw(t, "at"),
			oneOf(t, "action", "drainNode", "drainNode", "cordonNode", "failZone"), oneOf(t, "target", "primary", "replica", "random"), oneOf(t, "for", "1s", "40s", "7m")))
	}
	return d
}

func TestMaintenanceAmongOtherFaultsLosesNoWriteAndEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawMaintenance(t)
		l := &lab.Run(parse(t, d.String(), "duration=90m"), record.Off).Lanes[0]
		if slices.ContainsFunc(l.Broken(), func(name string) bool { return name != "no-double-create" }) || l.Stopped != "" {
			t.Fatalf("%+v %s\n%s", l.Violations, l.Stopped, d)
		}
	})
}

func TestAWebhookCanStopACordonButNotAnEviction(t *testing.T) {
	const text = `{duration: 2m, cluster: {replicas: 2}, plant: {maintenance: {}}, webhook: {resources: [%s], operations: [update, delete]}, controllers: [level],
		timeline: [{at: 5s, webhookOutage: {for: 10s}}, {at: 10s, drainNode: node-1}]}`
	equal(t, "evictions with a webhook on Pods", metric(run(t, fmt.Sprintf(text, "Pod")), "evictions"), 1)
	r := run(t, fmt.Sprintf(text, "Node"))
	equal(t, "evictions with a webhook on Nodes", metric(r, "evictions"), 0)
	equal(t, "the drain failed", r.Lanes[0].Violation("no-failed-drain") != nil, true)
}

func TestALateTurnOfADrainIsNotTheControllersChurn(t *testing.T) {
	r := run(t, `{duration: 5m, cluster: {replicas: 3}, plant: {nodes: 4, maintenance: {}}, controllers: [operator], timeline: [{at: 30s, drainNode: {target: all, for: 2m}}]}`)
	equal(t, "evictions", metric(r, "evictions"), 3)
	equal(t, "broken", strings.Join(r.Lanes[0].Broken(), " "), "")
}

// github.com/replicatedhq/kURL/issues/817 reports an upgrade that hangs on the budget of a single instance, until the Pod is deleted.
func TestASingleInstanceUnderABudgetMustBeDeleted(t *testing.T) {
	const text = "{duration: 1h, cluster: {storage: 10Gi}, plant: {maintenance: {minAvailable: 1}}, controllers: [operator], timeline: [{at: 1m, drainNode: {target: primary, %s}}]}"
	equal(t, "drainTime with eviction", metric(run(t, fmt.Sprintf(text, "")), "drainTime"), math.Inf(1))
	r := run(t, fmt.Sprintf(text, "timeout: 0s, onTimeout: delete"))
	equal(t, "drainTime without", metric(r, "drainTime"), 1)
	equal(t, "downtime", metric(r, "downtime"), 18) // to stop, detach, attach, mount and start takes 17.1s, and clients retry each second
}
