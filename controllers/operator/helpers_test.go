package operator

import (
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// healthyCluster returns a snapshot in which db-0 is the primary, and the others stream from it.
func healthyCluster(replicas int) snapshot {
	parameters := api.Parameters{MaxConnections: 100}
	s := snapshot{now: time.Hour}
	s.Cluster = api.NewCluster(kube.Key{Namespace: "default", Name: "db"}, api.ClusterSpec{Replicas: replicas, Version: 17, Parameters: parameters})
	s.Status = api.ClusterStatus{Primary: "db-0", Version: 17}
	s.instances = instancesOf(s.Cluster, nil, nil)
	for i := range s.instances {
		in := &s.instances[i]
		in.pod.UID, in.pod.Status.Ready, in.answered = kube.UID(100+i), true, true
		in.Health = api.Health{Data: api.StandbyData, Up: true, Version: 17, Timeline: 1, Flushed: 1000, Upstream: "db-0", Streaming: true}
		in.Settings = api.Settings{OnDisk: parameters, InEffect: parameters}
	}
	s.instances[0].Data, s.instances[0].Upstream, s.instances[0].Streaming = api.PrimaryData, "", false
	service := api.PrimaryService(s.Cluster, "db-0")
	service.UID = 99
	s.services = append(s.services, service)
	return s
}

// silence makes instances stop answering.
func (s *snapshot) silence(ordinals ...int) {
	for _, i := range ordinals {
		in := &s.instances[i]
		in.answered, in.Health, in.Settings = false, api.Health{}, api.Settings{}
	}
}

// statusAfter returns the status with a step's edits applied.
func statusAfter(s snapshot, done outcome) api.ClusterStatus {
	for _, edit := range done.edits {
		edit(&s.Status)
	}
	return s.Status
}

// commandLog is a database that only records the commands that it is given.
type commandLog struct {
	api.Database
	commands []string
}

func (l *commandLog) Run(_ *client.Context, instance string, _ time.Duration, c api.Command) error {
	l.commands = append(l.commands, instance+" "+string(c.Verb))
	return nil
}

func (l *commandLog) String() string { return strings.Join(l.commands, ", ") }

// newOperator returns an operator with the default options.
func newOperator() (*operator, *commandLog) {
	d, log := new(Design), new(commandLog)
	decl.SetDefaults(d.Fields())
	return &operator{tuning: d.tuning, db: log, liveClusters: client.For(api.Clusters, client.Live)}, log
}

// store creates the snapshot's cluster on the API server, with the given status.
func store(ctx *client.Context, t *testing.T, s snapshot, status api.ClusterStatus) {
	t.Helper()
	clusters := client.For(api.Clusters, client.Live)
	cluster, err := clusters.CreateAndGet(ctx, s.Cluster)
	if err == nil {
		err = clusters.UpdateStatus(ctx, cluster, status)
	}
	if err != nil {
		t.Errorf("storing the cluster: %v", err)
	}
}
