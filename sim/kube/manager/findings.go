package manager

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// A key counts as failing after manyFailures consecutive failed reconciles that
// span at least failingFor. A reconcile counts as stuck after stuckAfter.
const (
	manyFailures = 3
	failingFor   = time.Second
	stuckAfter   = time.Minute
)

// Publish adds the findings that the end of the run shows: a key that keeps failing, and a
// reconcile that never ends. The group must be tracked.
func (g *Group) Publish(ledger *record.Ledger) {
	for _, h := range g.Hosts {
		q := holdQuery{Host: h, who: h.Conn.Name, whose: h.Conn.Name + "'s"}
		if g.UnderTest {
			q.who, q.whose = "it", "its"
		}
		for _, t := range h.tracker.all {
			q.publishStuck(ledger, t)
			q.publishFailing(ledger, t)
		}
	}
}

func (q *holdQuery) publishFailing(ledger *record.Ledger, t *task) {
	if t.loop == nil || t.failures < manyFailures || errors.As(t.err, &terminalError{}) || t.lastBegan-t.failingSince < failingFor {
		return
	}
	what := "kept failing"
	if t.key != (kube.Key{}) {
		what += " to reconcile " + t.key.Name
	}
	if q.who != "it" {
		what = "left " + q.who + " failing"
	}
	q.publish(ledger, t.failingSince, q.failingIn(t), record.Finding{
		Code: "failing-key", Name: "reconcile error loop", Size: float64(t.failures), Unit: "reconciles", Metrics: []string{"errors", "conflicts"},
		Detail: fmt.Sprintf("%s from %s on", what, ledger.Clock.When(record.Time(t.failingSince))),
	})
}

func (q *holdQuery) publishStuck(ledger *record.Ledger, t *task) {
	if !t.running || q.paused() {
		return
	}
	hold := q.blockedIn(t)
	if hold.Code != "retry-loop" && (!hold.Trouble || q.kernel.Now()-max(t.began, t.now.Blocked.Until-t.now.Blocked.For) < stuckAfter) {
		return
	}
	q.publish(ledger, t.began, hold, record.Finding{
		Code: "stuck-reconcile", Name: "stuck reconcile", Size: 1, Unit: "reconciles", Metrics: []string{"conflicts"},
		Detail: "is stuck in the reconcile that began at " + ledger.Clock.When(record.Time(t.began)),
	})
}

func (q *holdQuery) publish(ledger *record.Ledger, from time.Duration, hold record.Hold, f record.Finding) {
	f.Harm, f.Severity = record.Unrest, record.Failing
	hold.Holder = q.Conn.Name
	if hold.Option.Controller == ownOption {
		hold.Option = record.Option{}
	}
	e := ledger.Open(f)
	e.From, e.Opened = record.Time(from), hold.Cause
	e.HeldBy(hold)
}

// firstLine returns the first line of an error, so that joined errors do not break
// a sentence.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
