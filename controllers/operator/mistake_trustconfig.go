package operator

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// trustConfig is a mistake: once a spec has been applied, it stops asking Postgres for its
// settings. It then compares the spec with a copy of the spec, which always matches. The loop
// is open, so a change made on the server is never noticed.
type trustConfig struct{ *operator }

func (r trustConfig) observe(ctx *client.Context, key kube.Key) (snapshot, error) {
	s, err := r.readObjects(ctx, key)
	if err != nil {
		return s, err
	}
	applied := s.Status.ObservedGeneration == s.Generation && s.Status.Conditions.Configured.True
	for i := range s.instances {
		if applied {
			r.probeHealthOnly(ctx, &s.instances[i], s.Spec.Parameters)
		} else {
			r.probe(ctx, &s.instances[i])
		}
	}
	return s, nil
}

func (r trustConfig) probeHealthOnly(ctx *client.Context, in *instance, assumed api.Parameters) {
	if in.pod.UID == 0 {
		return
	}
	health, err := r.db.Health(ctx, in.name, r.probeTimeout)
	if err != nil {
		return
	}
	in.answered, in.Health = true, health
	if health.Data >= api.PrimaryData {
		ctx.HoldBack(&notAsking)
		in.Settings = api.Settings{OnDisk: assumed, InEffect: assumed} // the mistake
	}
}

var notAsking = record.Hold{Code: "not-asking", Text: "had stopped reading the Postgres settings"}
