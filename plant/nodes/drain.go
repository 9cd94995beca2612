package nodes

import (
	"errors"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// drainRetry is how long kubectl drain waits after a budget has refused an eviction.
const drainRetry = 5 * time.Second

// Maintainer reads and writes the cordons and the budgets of one world.
type Maintainer interface {
	Cordoned(node *kube.Object) bool
	SetCordon(node *kube.Object, cordoned bool)
	// BudgetsOf returns the budgets that select a Pod.
	BudgetsOf(pod Pod) []Budget
}

type maintenance struct {
	// maintainer is nil in a pool whose nodes cannot be drained.
	maintainer Maintainer
	drains     []*Drain
}

// cordon is a node's state of maintenance.
type cordon struct {
	// cordoned is what the Node says, and cordonedBy is the write that set it.
	cordoned   bool
	cordonedBy sim.Cause
	// cordons counts the calls of Cordon that no Uncordon has matched yet.
	cordons int
	// drain is the node's oldest running drain, or nil.
	drain *Drain
}

// Maintain starts the eviction API, and lets nodes be cordoned and drained.
func (p *Pool) Maintain(m Maintainer) {
	p.maintainer = m
	p.server.SetAdmitter("eviction API", p.admitEviction)
}

func (p *Pool) noteCordon(n *node) {
	if p.maintainer != nil && n.cordoned != p.maintainer.Cordoned(n.object) {
		n.cordoned, n.cordonedBy = !n.cordoned, p.kernel.Cause()
		p.showNode(n)
	}
}

// Cordon keeps new Pods off a node. The API server must be up.
func (p *Pool) Cordon(name string) { p.countCordon(p.byName[name], +1) }

// Uncordon undoes one call of Cordon. The node takes Pods again once every call has been undone.
func (p *Pool) Uncordon(name string) { p.countCordon(p.byName[name], -1) }

func (p *Pool) countCordon(n *node, change int) {
	n.cordons += change
	if n.object != nil && (change > 0 || n.cordons == 0) {
		p.maintainer.SetCordon(n.object, n.cordons > 0)
	}
}

// DrainOptions are the options of a drain.
type DrainOptions struct {
	// Timeout may be Never. When it expires, the drain fails or, with ThenDelete, deletes the Pods that it could not evict.
	Timeout    time.Duration
	ThenDelete bool
	// Changed is called when the drain begins, when it has fewer Pods to wait for, and when it ends.
	Changed func(*Drain)
}

// Drain is one run of kubectl drain. It evicts the Pods that a node had at the start, and waits until they are gone.
//
// A refused eviction is retried every 5 s. The retries that could only get the same answer are not simulated: after
// a change, the drain wakes at the time of its next retry.
type Drain struct {
	Node  string
	Since sim.Time
	// Ended means that the drain is over. It has failed if Failure is not empty.
	Ended   bool
	Failure string
	// Evictions counts the Pods that the drain has evicted or deleted.
	Evictions int

	DrainOptions
	pool *Pool
	pods []*drainedPod
	// cause is the event that began the drain, and tried is when it last sent evictions.
	cause sim.Cause
	tried sim.Time
	// deleting means that the drain has stopped using the eviction API.
	deleting        bool
	alarm, deadline *sim.Timer
}

type drainedPod struct {
	podRef
	evicted bool
	// budget is the last budget that refused the eviction, and refusedBy is the event that recorded that.
	budget    string
	refusedBy sim.Cause
}

// Drain starts to drain a node that has been cordoned. The API server must be up.
func (p *Pool) Drain(name string, o DrainOptions) {
	n := p.byName[name]
	d := &Drain{Node: name, Since: p.kernel.Now(), DrainOptions: o, pool: p, cause: p.kernel.Cause(), tried: -1, deleting: o.ThenDelete && o.Timeout == 0}
	if !n.cordoned { // admission has refused the write
		d.Failure = "the node could not be cordoned"
	}
	for _, c := range p.containersOn(n) {
		if n.cordoned && !c.orphaned() {
			d.pods = append(d.pods, &drainedPod{podRef: c.podRef})
		}
	}
	d.alarm = p.kernel.NewTimer(func() { p.server.WhenUp(d.step) })
	d.deadline = p.kernel.After(o.Timeout, func() { p.server.WhenUp(d.expire) })
	p.drains = append(p.drains, d)
	p.noteDrains(n)
	d.Changed(d)
	d.step()
}

func (p *Pool) noteDrains(n *node) {
	n.drain = nil
	if i := slices.IndexFunc(p.drains, func(d *Drain) bool { return d.Node == n.name }); i >= 0 {
		n.drain = p.drains[i]
	}
	p.showNode(n)
}

// WakeDrains tells the drains that a Pod may have gone, or that a budget may give another answer.
func (p *Pool) WakeDrains() {
	for _, d := range p.drains {
		if d.alarm.Due() > p.kernel.Now() {
			d.alarm.After(0)
		}
	}
}

// Waiting returns how many Pods the drain still waits for.
func (d *Drain) Waiting() int {
	if d.Ended {
		return 0
	}
	return len(d.pods)
}

func (d *Drain) step() {
	if d.Ended {
		return
	}
	p, before := d.pool, len(d.pods)
	p.kernel.Scanned(before)
	d.pods = slices.DeleteFunc(d.pods, func(pod *drainedPod) bool {
		_, exists := p.stored(pod.podRef)
		return !exists
	})
	now := p.kernel.Now()
	untilRetry := (drainRetry - (now-d.Since)%drainRetry) % drainRetry
	switch {
	case !slices.ContainsFunc(d.pods, func(pod *drainedPod) bool { return !pod.evicted }):
	case now == d.tried:
		d.alarm.After(drainRetry)
	case untilRetry > 0 && d.tried >= 0:
		d.alarm.After(untilRetry)
	default:
		d.evictAll()
	}
	if len(d.pods) == 0 {
		d.end()
	} else if len(d.pods) < before {
		d.Changed(d)
	}
}

// evictAll evicts each Pod that has not been evicted yet. As in kubectl, any error but a budget's refusal is final:
// the drain goes on with the other Pods, and then fails.
func (d *Drain) evictAll() {
	p, trigger := d.pool, d.pool.kernel.Cause()
	d.tried = p.kernel.Now()
	d.pods = slices.DeleteFunc(d.pods, func(pod *drainedPod) bool {
		if pod.evicted {
			return false
		}
		p.kernel.SetCause(d.cause)
		err := d.evict(pod)
		if err != nil && d.Failure == "" {
			d.Failure = "the eviction of " + pod.key.Name + " failed with " + err.Error()
		}
		return err != nil
	})
	p.kernel.SetCause(trigger)
}

func (d *Drain) evict(pod *drainedPod) error {
	p := d.pool
	stored, exists := p.stored(pod.podRef)
	if !exists || stored.Terminating() {
		pod.evicted = true
		return nil
	}
	if refusal, refused := errors.AsType[RefusalError](p.mayEvict(stored)); refused && !d.deleting {
		if pod.budget != refusal.Budget.Name {
			p.emit(p.podKind, pod.key.Name, record.Event{Actor: record.User, Text: "cannot be evicted, because the budget " + refusal.Budget.Name + " " + refusal.Shortage()})
			pod.budget, pod.refusedBy = refusal.Budget.Name, p.kernel.Cause()
		}
		return nil
	}
	_, err := p.server.DeleteWith(record.User, p.podKind, pod.key, kube.DeleteOptions{Evict: !d.deleting})
	if err == nil {
		pod.evicted = true
		d.Evictions++
	}
	return err
}

func (d *Drain) expire() {
	if d.Ended || d.deleting {
		return
	}
	p := d.pool
	if !d.ThenDelete {
		if d.Failure == "" {
			hold, _ := d.Hold()
			d.Failure = "its timeout of " + record.Time(d.Timeout).String() + " expired while " + hold.Text
		}
		d.end()
		return
	}
	d.deleting = true
	if slices.ContainsFunc(d.pods, func(pod *drainedPod) bool { return !pod.evicted }) {
		p.emit(p.nodeKind, d.Node, record.Event{Actor: record.User, Text: "is not drained in " + record.Time(d.Timeout).String() + ", so its Pods are deleted despite their budgets"})
		d.cause = p.kernel.Cause()
		d.evictAll()
		d.step()
	}
}

func (d *Drain) end() {
	p := d.pool
	d.Ended = true
	d.alarm.Stop()
	d.deadline.Stop()
	p.drains = slices.DeleteFunc(p.drains, func(other *Drain) bool { return other == d })
	text := "is drained"
	if d.Failure != "" {
		text = "is not drained: " + d.Failure
	}
	p.emit(p.nodeKind, d.Node, record.Event{Actor: record.User, Text: text})
	p.noteDrains(p.byName[d.Node])
	d.Changed(d)
}

// Hold returns what the drain is waiting for. If that is a budget, it also returns the budget's refusal.
func (d *Drain) Hold() (record.Hold, *RefusalError) {
	p := d.pool
	if p.server.Down() {
		return record.Hold{Code: "api-outage", Holder: "the API server", Trouble: true, Cause: p.server.OutageCause(), Text: "the API server was down"}, nil
	}
	var hold record.Hold
	for _, pod := range d.pods {
		stored, exists := p.stored(pod.podRef)
		if !exists {
			continue
		}
		if refusal, refused := errors.AsType[RefusalError](p.mayEvict(stored)); refused {
			name := refusal.Budget.Name
			return record.Hold{
				Code: "disruption-budget", Holder: name, Cause: pod.refusedBy,
				Text: "the budget " + name + ", which " + refusal.Shortage() + ", refused the eviction of " + pod.key.Name,
			}, &refusal
		}
		next := record.Hold{Code: "drain-retry", Holder: record.User, Routine: true, Text: "the drain waited to retry an eviction, which it does every 5s"}
		if stored.Terminating() {
			next = p.StopHold(stored.Object)
		}
		if !hold.Trouble {
			hold = next
		}
	}
	return hold, nil
}
