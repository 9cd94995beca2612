package postgres

import (
	"context"
	"encoding/json"
	"net/http"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

const (
	syncPeriod = 3 * time.Second
	// lease is for how long an instance may be the primary after it has read that it is.
	lease = 10 * time.Second
)

// Agent is the program of each Pod. Its Fencing must be the same as the operator's.
type Agent struct{ Fencing bool }

// Program returns the agent, for the Pods that the operator makes.
func (a Agent) Program() simtest.Program {
	return simtest.Program{Name: "agent", Selector: map[string]string{"app": "postgres"}, Run: a.run}
}

// report is an agent's answer to the operator.
type report struct {
	Pod                       string
	HasData, Standby, Running bool
	Timeline                  int
	FlushLSN                  int64
	// Fenced is the last term in whose election the instance stopped taking WAL and writes.
	Fenced int
}

// instance is one run of the agent.
type instance struct {
	Agent
	*simtest.Container
	postgres *simtest.Postgres
	fenced   atomic.Int64
	// expiry stops a primary whose lease has run out.
	expiry *time.Timer
	// applied is the generation of the spec that a primary has loaded.
	applied int64
}

func (a Agent) run(ctx context.Context, c *simtest.Container) error {
	postgres, err := c.Postgres(ctx, dataVolume)
	if err != nil {
		return err
	}
	listener, err := c.Listen(agentPort)
	if err != nil {
		return err
	}
	in := &instance{Agent: a, Container: c, postgres: postgres, expiry: time.AfterFunc(lease, func() { _ = postgres.Stop(ctx) })}
	in.expiry.Stop()
	server := &http.Server{Handler: in, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	defer func() { _ = server.Close() }()
	for tick := time.Tick(syncPeriod); ; {
		if err := in.sync(ctx); err != nil {
			log.FromContext(ctx).Error(err, "Postgres is not yet as the status says")
		}
		select {
		case <-ctx.Done():
			return postgres.Stop(context.WithoutCancel(ctx))
		case <-tick:
		}
	}
}

func (in *instance) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	fenced := int(in.fenced.Load()) // first, so that the WAL's position is from after the fence
	s, err := in.postgres.Status(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	_ = json.NewEncoder(w).Encode(report{in.Pod.Name, s.HasData, s.Standby, s.Running, s.Timeline, s.FlushLSN, fenced})
}

// sync makes Postgres what the cluster's status says.
func (in *instance) sync(ctx context.Context) error {
	leased, cancel := context.WithTimeout(ctx, lease) // from before the read, since its reply may be late
	defer cancel()
	c := new(Cluster)
	if err := in.Client.Get(leased, client.ObjectKey{Namespace: in.Pod.Namespace, Name: in.Pod.Labels[clusterLabel]}, c); err != nil {
		return err
	}
	s, err := in.postgres.Status(ctx)
	if err != nil {
		return err
	}
	in.SetProbe(simtest.ReadinessProbe, s.Running)
	switch c.Status.Primary {
	case in.Pod.Name:
		if end, _ := leased.Deadline(); in.Fencing {
			in.expiry.Reset(time.Until(end))
		}
		return in.lead(leased, c, s)
	case "":
		if err := in.follow(ctx, "", s); err != nil {
			return err
		}
		in.fenced.Store(int64(c.Status.Term))
		return nil
	default:
		return in.rejoin(ctx, c.host(c.Status.Primary), s)
	}
}
