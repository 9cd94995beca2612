package storage

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// inKubelet reports whether the kubelet of the volume's node runs the operation. A CSI sidecar runs the others.
func (op Operation) inKubelet() bool { return op == Mount || op == ResizeFilesystem }

// backoff returns the first and the longest wait after a failure. The kubelet's are those
// of its exponentialbackoff package, and a sidecar's are the defaults of its
// --retry-interval-start and --retry-interval-max.
func (op Operation) backoff() (first, longest time.Duration) {
	if op.inKubelet() {
		return 500 * time.Millisecond, 2*time.Minute + 2*time.Second
	}
	return time.Second, 5 * time.Minute
}

// loop carries out one operation on one volume, whenever that is needed.
type loop struct {
	volume *Volume
	op     Operation
	needed func() bool
	// begin, if set, is called when each attempt starts. done is called when an attempt succeeds.
	begin, done func()

	busy    bool
	backoff time.Duration
	// retry ends the wait after a failure.
	retry *sim.Timer
}

func (l *loop) step() {
	if l.busy || !l.needed() {
		return
	}
	s := l.volume.system
	l.busy = true
	if l.begin != nil {
		l.begin()
	}
	takes := s.config.delay(l.op).Draw(s.delays)
	if f := s.fault(l.volume.Cluster, l.op); f != nil {
		s.kernel.After(takes/2, func() { l.fail(f) })
		return
	}
	s.kernel.After(takes, func() {
		l.backoff = 0
		if l.needed() { // its Pod or its node may have gone meanwhile
			l.done()
		}
		l.finishAttempt()
	})
}

func (l *loop) fail(f *Fault) {
	first, longest := l.op.backoff()
	l.backoff = min(max(2*l.backoff, first), longest)
	if l.op == ResizeDevice || l.op == ResizeFilesystem {
		l.volume.Failures++
	}
	l.volume.emit(record.Event{Reason: record.Troubled, Fault: f.cause, Text: fmt.Sprintf("its %s fails halfway, and is retried in %s", l.op, record.Time(l.backoff))})
	l.retry.After(l.backoff)
}

// forgetFailures resets the backoff, and ends any wait.
func (l *loop) forgetFailures() {
	l.backoff = 0
	if l.retry.Due() != sim.Never {
		l.retry.After(0)
	}
}

func (l *loop) finishAttempt() {
	l.busy = false
	l.volume.wake()
}

// Fault makes operations fail halfway.
type Fault struct {
	// Operation is empty for any.
	Operation Operation
	// The fault ends at Until, or after Count failures.
	Until sim.Time
	Count int
	Hits  *int

	cause sim.Cause
}

// Arm adds a fault to the volumes of a cluster.
func (s *System) Arm(cluster kube.Key, f Fault) {
	f.cause = s.kernel.Cause()
	s.faults[cluster] = append(s.faults[cluster], &f)
}

func (s *System) fault(cluster kube.Key, op Operation) *Fault {
	s.faults[cluster] = slices.DeleteFunc(s.faults[cluster], func(f *Fault) bool { return f.Count == 0 || s.kernel.Now() >= f.Until })
	for _, f := range s.faults[cluster] {
		if f.Operation == "" || f.Operation == op {
			f.Count--
			*f.Hits++
			return f
		}
	}
	return nil
}

func (v *Volume) emit(e record.Event) {
	e.Type, e.Actor, e.Kind, e.Name = record.Plant, api.StorageLoops, v.system.claimKind.Name, v.claim.Name
	e.Notable = e.Reason != ""
	v.cause = v.system.server.Recorder.EmitCause(e)
}
