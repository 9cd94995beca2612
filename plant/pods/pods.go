package pods

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Options holds the options of the nodes, and of the sensor that counts ready Pods.
type Options struct {
	Nodes nodes.Config
	Ready sensor.Config
}

// Pods are one lane's Pods and nodes.
type Pods struct {
	*plant.Plant
	Pool *nodes.Pool
	// Primary and StartHold are set by a part that runs in the Pods. They name a cluster's
	// primary, and say what keeps that part from starting in a Pod.
	Primary   func(cluster kube.Key) string
	StartHold func(cluster kube.Key, pod string) record.Hold
	// Postgres is what killPostgres kills. It is the containers, unless a test's own programs run Postgres within them.
	Postgres Processes

	ready  *sensor.Sensor
	listed []*kube.Object // reused by PodHold
}

// Processes is one process in each Pod.
type Processes interface {
	Running(pod kube.UID) bool
	// Kill kills a process that is running, and again each time that it starts during d.
	Kill(pod kube.UID, d time.Duration)
}

// Of returns a plant's Pods.
func Of(p *plant.Plant) *Pods { return plant.Model[*Pods](p) }

// Adopt gives the part to a plant whose pool was built elsewhere.
func Adopt(p *plant.Plant, pool *nodes.Pool) { p.Add(&Pods{Plant: p, Pool: pool, Postgres: pool}) }

func build(p *plant.Plant) {
	config := plant.OptionsOf[Options](p.Config).Nodes
	Adopt(p, nodes.NewPlainPool(p.Server, config, p.Census, enoughNodes(p.Config, config.Capacity)))
}

func check(c *plant.Config) *decl.Problem {
	n, pods := &plant.OptionsOf[Options](c).Nodes, c.Count*c.Spec.Replicas
	if c.Count <= 1 || n.Count == nodes.Enough || pods <= n.Count*n.Capacity {
		return nil
	}
	return &decl.Problem{
		Key:  "plant.nodes",
		What: fmt.Sprintf("%d Pods cannot be running on %s of %d each", pods, record.Plural(n.Count, "node"), n.Capacity),
		Hint: fmt.Sprintf("give %d nodes or enough, or raise plant.podsPerNode", (pods+n.Capacity-1)/n.Capacity),
	}
}

// enoughNodes returns how many nodes a fleet starts with. Pods are assigned round-robin, so the number must share
// no factor with the replicas. Otherwise some nodes would have only primaries.
func enoughNodes(c *plant.Config, capacity int) int {
	replicas := c.Spec.Replicas
	if c.Count <= 1 || replicas == 0 {
		return 0
	}
	for n := max(replicas, (c.Count*replicas+capacity-1)/capacity); ; n++ {
		a, b := n, replicas
		for b != 0 {
			a, b = b, a%b
		}
		if a == 1 {
			return n
		}
	}
}

// seed stores the Pods of a cluster that is not a database. Under a Deployment controller, it also stores the
// ReplicaSet that owns them.
func seed(p *plant.Plant, cluster api.Cluster) {
	if p.Config.Has(api.DatabasePart) {
		return
	}
	strategy := p.Role.Strategy
	n, owners := cluster.Spec.Replicas, api.Clusters.Owning(cluster)
	if strategy != nil {
		rs := api.NewReplicaSet(cluster, 1)
		strategy.Size(&rs, n, n)
		rs.Status = api.ReplicaSetStatus{ObservedGeneration: 1, Replicas: n, Ready: n}
		owners = api.ReplicaSets.Owning(api.ReplicaSets.View(p.Server.Seed(api.ReplicaSets.Object(rs))))
	}
	for i := range n {
		pod := api.NumberedPod(cluster, i)
		pod.Owners = owners
		Of(p).Pool.SeedPod(pod)
	}
}

const sensorName = "ready"

func offer(s *plant.ControllerView) any {
	p := Of(s.Plant)
	if p.ready == nil {
		p.ready = sensor.New(p.Server.Kernel, p.Server.Recorder, sensorName, plant.OptionsOf[Options](p.Config).Ready)
		p.Census.Follow(func(t *plant.Tally) { p.ready.Set(t.Cluster, t.UID, float64(t.Ready)) })
	}
	return p.ready
}

func failSensor(s *plant.ControllerView, _ bool, d time.Duration) bool {
	ready := Of(s.Plant).ready
	if ready != nil {
		ready.Fail(d)
	}
	return ready != nil
}
