package informer

import (
	"math/rand/v2"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// A reflector's backoff between attempts to list or watch, as in client-go.
const (
	retryFirst = 800 * time.Millisecond
	retryMax   = 30 * time.Second
	retryReset = 2 * time.Minute
)

// listRequest says why and how to list.
type listRequest struct {
	via     record.Reason
	staleBy time.Duration
	synced  func()
}

// lister fills the cache from a list, at the start and after a broken watch.
type lister struct {
	listRequest
	process   *sim.Process // nil unless a list is due or under way
	notBefore sim.Time

	jitter    *rand.Rand
	retry     time.Duration
	lastRetry sim.Time
}

// list starts a process that lists after a delay, and retries until it succeeds.
func (inf *Informer) list(after time.Duration, l listRequest) {
	inf.lister.listRequest, inf.lister.notBefore = l, inf.kernel.Later(after)
	inf.lister.process = inf.kernel.Go(func(p *sim.Process) {
		p.Sleep(after)
		ctx := inf.conn.NewContext(p)
		for !inf.tryList(ctx, l) {
			p.Sleep(inf.retryWait())
		}
		inf.lister.process = nil
		if l.synced != nil {
			l.synced()
		}
		inf.RenewWatch()
	})
}

// RenewWatch asks for the watch again, as a reflector does after a list and whenever its watch times out. Only then
// is a watch authorized. If it is refused, the informer backs off and lists again.
func (inf *Informer) RenewWatch() {
	if !inf.running || inf.lister.process != nil || inf.conn.Down() {
		return
	}
	ruling := inf.conn.Screen(kube.Permission{Verb: kube.VerbWatch, Endpoint: kube.Endpoint{Kind: inf.Kind}})
	if ruling.Err != nil {
		inf.kernel.SetCause(ruling.Cause)
		inf.recorder.EmitCause(record.Event{Type: record.Remark, Actor: inf.conn.Name, Text: "is refused a watch (" + ruling.Err.Error() + ")"})
		inf.Break(inf.retryWait())
	}
}

// Permitted reports whether the controller's role lets the informer list and watch.
func (inf *Informer) Permitted() bool {
	lists, _ := inf.conn.Role.Allows(kube.Permission{Verb: kube.VerbList, Endpoint: kube.Endpoint{Kind: inf.Kind}})
	watches, _ := inf.conn.Role.Allows(kube.Permission{Verb: kube.VerbWatch, Endpoint: kube.Endpoint{Kind: inf.Kind}})
	return lists && watches
}

func (inf *Informer) stopListing() {
	if p := inf.lister.process; p != nil {
		inf.lister.process = nil
		p.Kill()
	}
}

func (inf *Informer) tryList(ctx *client.Context, l listRequest) bool {
	server, w := inf.conn.Server, &inf.watch
	var objects []*kube.Object
	var version int64
	_, err := inf.conn.Do(ctx, client.Call{Verb: kube.VerbList, Kind: inf.Kind}, func() (*kube.Object, error) {
		var unseen []kube.Event
		objects, unseen = server.Behind(inf.Kind, l.staleBy)
		version, w.state = server.Version(), pending
		if !inf.Unscoped {
			objects = inf.conn.FilterScope(objects)
		}
		for _, e := range unseen { // a lagging server replays them at their own pace
			visible := inf.applyScope(&e)
			if !visible {
				continue
			}
			version = min(version, e.Object.ResourceVersion-1)
			w.inFlight.Push(inFlightEvent{e, e.At + l.staleBy})
			inf.missed = max(inf.missed-1, 0)
		}
		return nil, nil
	})
	if err != nil {
		inf.cut(record.Broken)
		return false
	}
	inf.recordWatchState(record.WatchOn, l.via, l.staleBy)
	w.state, w.lostSince = streaming, sim.Never
	inf.replace(objects, l.via)
	inf.setVersion(version)
	inf.schedule()
	return true
}

// replace makes the cache hold a list, with an event for each object in it
// and a tombstone for each that is missing.
func (inf *Informer) replace(objects []*kube.Object, via record.Reason) {
	cause := inf.kernel.Cause()
	var listed kube.Index
	for _, o := range objects {
		listed.Put(o)
		e := Event{Type: kube.Added, Object: o, Via: via}
		if inf.cache.Get(o.Key) != nil {
			e.Type = kube.Modified
		}
		inf.kernel.SetCause(cause)
		inf.apply(e, 0)
	}
	for _, o := range inf.Objects(nil) {
		if listed.Get(o.Key) == nil {
			inf.kernel.SetCause(cause)
			inf.apply(Event{Type: kube.Deleted, Object: o, Via: via, Tombstone: true}, 0)
		}
	}
	inf.kernel.SetCause(cause)
}

// retryWait returns the next backoff. It doubles from 0.8s to 30s, and jitter adds
// up to 100%.
func (inf *Informer) retryWait() time.Duration {
	l, now := &inf.lister, inf.kernel.Now()
	if l.jitter == nil {
		l.jitter = inf.conn.Stream("retry/" + inf.Kind.Name)
	}
	if l.retry == 0 || now-l.lastRetry > retryReset {
		l.retry = retryFirst
	} else {
		l.retry = min(2*l.retry, retryMax)
	}
	l.lastRetry = now
	return l.retry + time.Duration(l.jitter.Int64N(int64(l.retry)))
}
