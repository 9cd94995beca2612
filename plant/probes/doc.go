// Package probes gives the Pods startup, liveness and readiness probes. The kubelet in plant/nodes runs them. This
// package holds their settings, and reports the restarts that they cause.
//
// # Crash recovery
//
// With recoveryRate, a start after a crash first replays the WAL since the last checkpoint. A checkpoint runs every
// plant.postgres.checkpoint, and after each max_wal_size of WAL. A recovery that is interrupted starts again from the
// same checkpoint. The option replayRate is for standbys, and does not affect this.
//
// # Probes
//
// A probe makes one of three checks, which differ in when they fail:
//
//	check       During podStart  In crash recovery  Clients hold every connection
//	tcp         Fails            Passes             Passes
//	pg_isready  Fails            Fails              Passes
//	query       Fails            Fails              Fails
//
// The defaults and thresholds are the kubelet's. A failed startup or liveness probe restarts the container, with the
// crash backoff, and makes the lane degraded at best. A failed readiness probe takes the Pod out of its Service, and
// open connections stay. With "probes.agent: client", a controller's health check needs a free connection too. Probes
// that pass cost no events.
//
// A Pod's probes cannot change, so the action setProbe and a script's ctx.probes.set apply to new Pods. A script also
// sees health.recovering and status.restartCount. The lesson is probe-loop.
//
// # Simplifications
//
//   - Postgres never hangs, so a probe has no timeout. It stops at once when a probe fails.
//   - A checkpoint takes no time. A real one is spread over most of its interval, so a real recovery can have up to
//     twice as much WAL to replay after a timed checkpoint.
//   - Clients never take the three reserved connections. Read traffic goes to every Pod in which Postgres is up, ready
//     or not.
//
// This package is not a stable API.
package probes
