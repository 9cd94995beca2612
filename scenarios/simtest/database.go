package simtest

import (
	"cmp"
	"errors"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// Database is the clients of the simulated Postgres, which a scenario's programs run through [Container.Postgres].
type Database struct {
	// Service is the one that the clients write through, with or without "namespace/".
	Service string
	// CommitsPerSecond and BytesPerSecond are the clients' load. The defaults are 100, and 10,000.
	CommitsPerSecond, BytesPerSecond float64
	// MaxDowntime is for how long in all the clients may be unable to commit, from their first commit on. The
	// default is no limit.
	MaxDowntime time.Duration
}

// The invariants of a scenario that has a [Database]. They are judged from the true state of Postgres, and
// [Scenario.Skip] can name them.
const (
	// OnePrimary is that no two instances would accept a write at the same time.
	OnePrimary = postgres.OnePrimary
	// NoLostWrites is that no acknowledged commit is lost.
	NoLostWrites = postgres.NoLostWrites
	// DiskNotFull is that no instance's disk becomes full.
	DiskNotFull = postgres.DiskNotFull
	// Available is that the clients can commit at the end, and that their downtime is within [Database.MaxDowntime].
	Available = trial.Available
)

func (s *Scenario) addPrograms(p *trial.Plan) (err error) {
	if p.Programs, err = innerPrograms(s.Programs); err != nil {
		return err
	}
	d := s.Database
	switch {
	case s.APIOnly && len(s.Programs) > 0:
		return errors.New("with APIOnly no Pod starts, so no program can run: remove one or the other")
	case d == nil:
		return nil
	case len(s.Programs) == 0 || d.Service == "":
		return errors.New("a Database needs its Service, and Programs that run Postgres")
	case !(min(d.CommitsPerSecond, d.BytesPerSecond) >= 0) || d.CommitsPerSecond > 1e9 || d.BytesPerSecond > decl.MaxSize || d.MaxDowntime < 0:
		return errors.New("in Database, a rate or MaxDowntime is negative or too large: leave it at zero for its default")
	}
	service := kube.Key{Namespace: metav1.NamespaceDefault, Name: d.Service}
	if namespace, name, qualified := strings.Cut(d.Service, "/"); qualified {
		service = kube.Key{Namespace: namespace, Name: name}
	}
	options := postgres.DefaultOptions()
	load := &options.Clients.Load
	load.Writes, load.WriteRate = cmp.Or(d.CommitsPerSecond, load.Writes), cmp.Or(d.BytesPerSecond, load.WriteRate)
	p.Database = &trial.Database{Service: service, Options: options, MaxDowntime: d.MaxDowntime}
	return nil
}
