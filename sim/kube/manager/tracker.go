package manager

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// tracker keeps the state of each of a process's keys, so that the lane's findings
// can explain delays. The controller never reads it.
type tracker struct {
	bySubject map[string][]*task
	all       []*task
	// misses holds the recent missed events of each subject, oldest first. They
	// survive a crash.
	misses map[string][]client.Miss
	// refusesResyncs and refusesLists mean that a predicate has filtered out an
	// informer's resync, or its initial list.
	refusesResyncs, refusesLists bool
	// wakes holds the next reconcile of each subject for which a wait was explained.
	wakes map[string]*wake
	// exit is the last crash or pause, and exitAt its time.
	exit   sim.Cause
	exitAt sim.Time
	// interrupted is when a crash last cut a handler short, or Never.
	interrupted sim.Time
	// interruptedSubjects holds the subjects whose reconciles the last crash
	// interrupted.
	interruptedSubjects []string
}

// wake is the reconcile that ends a wait. Its reason is empty until it has begun.
type wake struct {
	at     sim.Time
	reason record.Reason
}

// task is the state of one key of one controller. For edge-triggered handlers, it
// covers all events of one subject.
type task struct {
	key kube.Key
	// loop is nil for handlers.
	loop *Controller
	// waiting counts the events in line for handlers.
	waiting int

	running bool
	// began is when the latest reconcile started, and now is its progress. last is the
	// progress of the latest finished reconcile.
	began     sim.Time
	now, last client.Progress
	// lastBegan is when the latest finished reconcile started, or -1.
	lastBegan sim.Time

	// failures counts consecutive failed reconciles. The first of them started at
	// failingSince, and err is the error of the last.
	failures       int
	failingSince   sim.Time
	firstFailure   sim.Cause
	failure        sim.Cause
	err            error
	longestBackoff sim.Time

	// timer is why the key's timer was last set, and delay is its duration.
	timer record.Reason
	delay sim.Time
	// due is why the key was queued without a delay since its last reconcile, if it
	// was.
	due record.Reason
	// mixed means that the failures in a row have not all been the same.
	mixed bool
	// peakDepth is the greatest queue depth while this key was waiting.
	peakDepth int
}

// Track makes the processes keep the state of their keys. Call it before the
// kernel runs.
func (g *Group) Track() {
	for _, h := range g.Hosts {
		h.tracker = &tracker{bySubject: map[string][]*task{}, misses: map[string][]client.Miss{}, wakes: map[string]*wake{}, interrupted: sim.Never}
		h.Conn.OnMiss = h.noteMiss
	}
}

func (h *Host) noteMiss(m client.Miss) {
	const kept = 32
	if m.Reason == record.Synced || m.Reason == record.Listed {
		h.tracker.refusesResyncs = h.tracker.refusesResyncs || m.How == record.Filter && m.Reason == record.Synced
		h.tracker.refusesLists = h.tracker.refusesLists || m.How == record.Filter && m.Reason == record.Listed
		return
	}
	subject := h.Conn.Server.SubjectOf(m.Name)
	misses := h.tracker.misses[subject]
	if len(misses) == kept { // keep the oldest misses, which show how a problem began
		misses = slices.Delete(misses, kept/2, kept/2+1)
	}
	h.tracker.misses[subject] = append(misses, m)
}

// task returns the task for a key of a loop, or nil if the process is not tracked.
func (h *Host) task(tasks *map[kube.Key]*task, loop *Controller, key kube.Key) *task {
	if h.tracker == nil {
		return nil
	}
	t := (*tasks)[key]
	if t == nil {
		if *tasks == nil {
			*tasks = map[kube.Key]*task{}
		}
		t = &task{key: key, loop: loop, lastBegan: -1}
		subject := h.Conn.Server.SubjectOf(key.Name)
		(*tasks)[key], h.tracker.all = t, append(h.tracker.all, t)
		h.tracker.bySubject[subject] = append(h.tracker.bySubject[subject], t)
	}
	return t
}

func (t *task) begin(ctx *client.Context) {
	if t != nil {
		t.running, t.began, t.now, t.peakDepth = true, ctx.Now(), client.Progress{}, 0
		ctx.Track(&t.now)
	}
}

// end must be called just after the end of the reconcile has been recorded.
func (t *task) end(k *sim.Kernel, err error) {
	if t == nil {
		return
	}
	t.running, t.lastBegan = false, t.began
	if err == nil && t.loop == nil && t.failures > 0 {
		return // a failed event is never retried, so keep its failure
	}
	differs := t.err != nil && err != nil && (t.last.Refused.Call.Kind != t.now.Refused.Call.Kind || t.last.Refused.Call.Verb != t.now.Refused.Call.Verb)
	t.mixed = t.failures > 0 && err != nil && (t.mixed || differs || t.err.Error() != err.Error())
	t.last, t.err = t.now, err
	if err == nil {
		t.failures, t.longestBackoff = 0, 0
		return
	}
	t.failure = k.Cause()
	if t.now.Refusals > 0 {
		t.failure = t.now.Refused.Cause
	}
	t.failures++
	if t.failures == 1 {
		t.failingSince = t.began
	}
	if t.failures == 1 || differs {
		t.firstFailure = t.failure
	}
}

func (c *Controller) track(ctx *client.Context, t *task) {
	if t != nil {
		tr, subject := c.host.tracker, c.host.Conn.Server.SubjectOf(t.key.Name)
		if w := tr.wakes[subject]; w != nil && w.reason == "" {
			*w = wake{ctx.Now(), cmp.Or(t.due, t.timer)}
		}
		t.due = ""
		t.begin(ctx)
		c.busy = append(c.busy, t)
	}
}

func (c *Controller) untrack(t *task, err error) {
	if t != nil {
		t.end(c.host.kernel, err)
		i := slices.Index(c.busy, t)
		c.busy = slices.Delete(c.busy, i, i+1)
	}
}

func (t *task) enqueued(after sim.Time, why record.Reason) {
	if t == nil {
		return
	}
	if after == 0 {
		t.due = cmp.Or(t.due, why)
		return
	}
	t.timer, t.delay = why, after
	if why == record.Backoff {
		t.longestBackoff = max(t.longestBackoff, after)
	}
}

// exited records a crash or a pause, whose event must be the kernel's current
// cause. A crash ends every task.
func (h *Host) exited(crashed bool) {
	tr := h.tracker
	if tr == nil {
		return
	}
	tr.exit, tr.exitAt = h.kernel.Cause(), h.kernel.Now()
	tr.interruptedSubjects = nil
	if !crashed {
		return
	}
	if slices.ContainsFunc(tr.all, func(t *task) bool { return t.loop == nil && (t.running || t.waiting > 0) }) {
		tr.interrupted = tr.exitAt
	}
	for _, t := range tr.all {
		if t.running {
			tr.interruptedSubjects = append(tr.interruptedSubjects, h.Conn.Server.SubjectOf(t.key.Name))
		}
	}
	clear(tr.bySubject)
	tr.all = nil
}
