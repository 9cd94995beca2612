package custom

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// normalTime is how long a controller can take to answer a change before that is worth reporting.
const normalTime = 5 * time.Second

// watcher follows the objects of the declared kinds.
type watcher struct {
	lane   *plant.Observer
	gauges []gauge
	// pending has each object that is terminating, or whose status is behind its spec.
	pending          map[kube.UID]*pendingObject
	terminating      int
	creates, deletes int
}

// pendingObject is an object that waits for a controller.
type pendingObject struct {
	object *kube.Object
	cause  sim.Cause
	// episode is nil in a lane that keeps no findings.
	episode *record.Episode
}

func observe(o *plant.Observer, gauges []gauge) *watcher {
	w := &watcher{lane: o, gauges: gauges, pending: map[kube.UID]*pendingObject{}}
	o.Plot(terminating, 0, 0)
	for i := range gauges {
		sum := 0.0
		for _, object := range o.Server.Append(nil, gauges[i].kind, kube.Selector{}) {
			sum += gauges[i].valueIn(object)
		}
		o.Plot(signalOf(i), record.Tidy(sum), 0)
	}
	for i, kind := range o.Plant.Config.Kinds {
		entities := &record.EntityKind{Name: kind.Name, Noun: kind.Name, Display: record.AsMarks, Order: i, Signal: kind.Counted}
		for _, object := range o.Server.Append(nil, kind, kube.Selector{}) {
			w.track(entities, kube.Event{Type: kube.Added, Object: object})
		}
		o.Server.Watch(kind, func(e kube.Event) {
			w.plot(e)
			w.track(entities, e)
		})
	}
	o.Committed, o.Unmet, o.Finish = w.committed, w.unmet, w.finish
	return w
}

func signalOf(gauge int) plant.Signal { return terminating + 1 + plant.Signal(gauge) }

func (w *watcher) plot(e kube.Event) {
	now := e.Object
	if e.Type == kube.Deleted {
		now = nil
	}
	for i := range w.gauges {
		if g := &w.gauges[i]; g.kind == e.Object.Kind {
			w.lane.Hold(signalOf(i), record.Tidy(w.lane.Last(signalOf(i)).Value-g.valueIn(e.Old)+g.valueIn(now)))
		}
	}
	if e.Old != nil && e.Old.Terminating() {
		w.terminating--
	}
	if now != nil && now.Terminating() {
		w.terminating++
	}
	w.lane.Set(terminating, w.terminating)
}

// track shows an object, and keeps a finding open for as long as the object waits for a controller.
func (w *watcher) track(entities *record.EntityKind, e kube.Event) {
	object, gone := e.Object, e.Type == kube.Deleted
	w.show(entities, object, gone)
	p, waits := w.pending[object.UID], !gone && whyPending(object) != ""
	if p != nil && (!waits || p.object.Terminating() != object.Terminating()) {
		w.close(p)
		delete(w.pending, object.UID)
		p = nil
	}
	if p != nil {
		p.object = object
	} else if waits {
		w.pending[object.UID] = w.open(object)
	}
}

func (w *watcher) show(entities *record.EntityKind, object *kube.Object, gone bool) {
	if !w.lane.Recorder.Showing() {
		return
	}
	c := record.Condition{State: object.Kind.State(object), UID: int64(object.UID)}
	if gone {
		c = record.Condition{Phase: record.Absent}
	} else if object.Terminating() {
		c.Phase = record.Stopping
	}
	w.lane.Recorder.Show(entities, displayName(object), c)
}

func displayName(o *kube.Object) string {
	return plant.Either(o.Namespace == defaultNamespace, o.Name, o.Namespace+"/"+o.Name)
}

// whyPending says what an object waits for, or returns "" if it is settled.
func whyPending(o *kube.Object) string {
	if o.Terminating() {
		return "is still terminating, and waits for " + decl.And(decl.Names(o.Finalizers, formatName))
	}
	number, _ := api.CustomType(o.Kind).View(o).Status.Fields()["observedGeneration"].(json.Number)
	if observed, err := number.Int64(); err == nil && observed < o.Generation {
		return fmt.Sprintf("is at generation %d, and its status at %d", o.Generation, observed)
	}
	return ""
}

func (w *watcher) open(object *kube.Object) *pendingObject {
	o := w.lane
	p := &pendingObject{object: object, cause: o.Kernel.Cause()}
	if o.Ledger == nil {
		return p
	}
	f := record.Finding{Code: "stale-status", Name: "stale status", Harm: record.Drift, Unit: decl.Seconds, Normal: record.Time(normalTime), Breaks: []string{plant.Converges}}
	closed := "took %s to observe a change to %s"
	if object.Terminating() {
		f.Code, f.Name, f.Signal, closed = "slow-deletion", "deletion", "terminating", "took %s to finalize %s"
	}
	name := object.Kind.Name + " " + displayName(object)
	p.episode = o.Ledger.Open(f)
	p.episode.Describe = func(f *record.Finding) {
		if f.Open() {
			f.Detail = fmt.Sprintf("left %s pending since %s: it %s", name, o.When(f.From), whyPending(p.object))
		} else {
			f.Detail = fmt.Sprintf(closed, plant.Lasted(f), name)
		}
	}
	if o.Ledger.Sampling() {
		demand := &manager.Demand{Object: object, Kind: object.Kind, Since: o.Kernel.Now(), Matters: func(version int64) bool { return version == object.ResourceVersion }}
		p.episode.Holder = func() record.Hold { return w.hold(p.object, demand) }
	}
	return p
}

// close ends an object's finding. It drops a finding that ended too soon to be worth reporting.
func (w *watcher) close(p *pendingObject) {
	if p.episode != nil && record.Time(w.lane.Kernel.Now())-p.episode.From < record.Late {
		p.episode.Discard()
		return
	}
	p.episode.Close()
}

func (w *watcher) hold(object *kube.Object, demand *manager.Demand) record.Hold {
	if object.Terminating() && len(object.Finalizers) == 1 && kube.IsCollectorFinalizer(object.Finalizers[0]) {
		return record.Hold{Code: "collecting", Holder: record.Collector, Text: "the garbage collector was waiting for the object's dependents"}
	}
	return w.lane.HoldOf(api.CustomPart, kube.Key{}, demand)
}

func (w *watcher) committed(by *plant.Controller, call client.Call, written *kube.Object) {
	switch {
	case written == nil || !written.Kind.Declared || !by.Team.UnderTest():
	case call.Verb == kube.VerbCreate:
		w.creates++
	case call.Verb == kube.VerbDelete:
		w.deletes++
	}
}

// unmet describes the oldest object that still waits for a controller.
func (w *watcher) unmet() (string, sim.Cause) {
	var oldest *pendingObject
	for _, p := range w.pending {
		if oldest == nil || p.object.UID < oldest.object.UID {
			oldest = p
		}
	}
	if oldest == nil || !w.lane.IsManaged(api.CustomPart) {
		return "", 0
	}
	return oldest.object.Kind.Name + " " + displayName(oldest.object) + " " + whyPending(oldest.object), oldest.cause
}

func (w *watcher) finish(*record.Lane) (string, sim.Cause) {
	if c := w.lane.Plant.Config; c.NoCluster {
		w.lane.DefaultOutcome = "ended with " + summarizeCounts(decl.Names(c.Kinds, func(kind *kube.Kind) string {
			return record.Plural(w.lane.Server.Index(kind).Len(), kind.Name+" object")
		}))
	}
	return "", 0
}

func summarizeCounts(counts []string) string {
	const most = 3
	if len(counts) > most {
		counts = append(counts[:most:most], "others")
	}
	return decl.And(counts)
}
