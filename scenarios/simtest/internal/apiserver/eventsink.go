package apiserver

import (
	"cmp"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/record"
	"k8s.io/utils/ptr"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// seriesTimeout is how long an events.k8s.io recorder waits for the next Event of a series.
const seriesTimeout = 6 * time.Minute

// EventSink does the work of one process's event recorders, without their goroutines. Like them it reports no
// failure: an Event that is invalid or forbidden is lost.
type EventSink struct {
	server     *Server
	by         Author
	clock      eventClock
	correlator *record.EventCorrelator
	series     map[seriesKey]*series
}

// seriesKey is what the Events of a series have in common. That includes the object's resourceVersion, and not the note.
type seriesKey struct {
	controller, eventType, reason, action string
	regarding, related                    corev1.ObjectReference
}

type series struct {
	name string
	last time.Time
}

// EventSink returns the sink of a process, which is any comparable value.
func (s *Server) EventSink(process any, by Author) *EventSink {
	if s.eventSinks == nil {
		s.eventSinks = map[any]*EventSink{}
	}
	sink := s.eventSinks[process]
	if sink == nil {
		sink = &EventSink{server: s, by: by, clock: eventClock{kernel: s.Kernel}, series: map[seriesKey]*series{}}
		sink.correlator, s.eventSinks[process] = record.NewEventCorrelator(&sink.clock), sink
	}
	return sink
}

// eventClock never gives the same time twice, since Events are named for it.
type eventClock struct {
	kernel *sim.Kernel
	last   sim.Time
}

func (c *eventClock) Now() time.Time {
	c.last = max(c.kernel.Now(), c.last+1)
	return epoch.Add(c.last)
}

func (c *eventClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }

// stamp gives a new Event its name and its first times.
func (k *EventSink) stamp(e *corev1.Event) time.Time {
	now, prefix := k.clock.Now(), e.InvolvedObject.Name
	e.Name = fmt.Sprintf("%s.%x", prefix, now.UnixNano())
	if len(validation.NameIsDNSSubdomain(e.Name, false)) > 0 {
		e.Name = "event" + e.Name[len(prefix):]
	}
	e.Namespace = cmp.Or(e.InvolvedObject.Namespace, metav1.NamespaceDefault)
	e.Count, e.FirstTimestamp, e.LastTimestamp = 1, metav1.NewTime(now), metav1.NewTime(now)
	return now
}

// Record takes an Event from a core/v1 recorder. client-go's correlator counts, combines and limits them.
func (k *EventSink) Record(e *corev1.Event) {
	if e.Type != corev1.EventTypeNormal && e.Type != corev1.EventTypeWarning {
		return
	}
	k.stamp(e)
	result, err := k.correlator.EventCorrelate(e)
	if err != nil || result.Skip {
		return
	}
	e = result.Event
	counted := e.Count > 1 && k.update(corev1.GroupName, e.Namespace, e.Name, func(stored *corev1.Event) {
		stored.Count, stored.LastTimestamp, stored.Message = e.Count, e.LastTimestamp, e.Message
	})
	if !counted && k.create(corev1.GroupName, e) {
		k.correlator.UpdateState(e)
	}
}

// RecordSeries takes an Event from an events.k8s.io recorder. Unlike the real one, it stores each count of a series at
// once, and fills in the core group's count, source and timestamps too.
func (k *EventSink) RecordSeries(e *corev1.Event) {
	now := k.stamp(e)
	e.EventTime, e.ReportingInstance = metav1.NewMicroTime(now), e.ReportingController+"-simtest"
	sent := toEventsAPI(e)
	sent.DeprecatedCount, sent.DeprecatedSource, sent.DeprecatedFirstTimestamp, sent.DeprecatedLastTimestamp = 0, corev1.EventSource{}, metav1.Time{}, metav1.Time{}

	key := seriesKey{e.ReportingController, e.Type, e.Reason, e.Action, e.InvolvedObject, ptr.Deref(e.Related, corev1.ObjectReference{})}
	if open := k.series[key]; open != nil && now.Sub(open.last) < seriesTimeout {
		open.last = now
		if k.update(eventsv1.GroupName, e.Namespace, open.name, func(stored *corev1.Event) {
			stored.Count, stored.LastTimestamp = stored.Count+1, e.LastTimestamp
			stored.Series = &corev1.EventSeries{Count: stored.Count, LastObservedTime: e.EventTime}
		}) {
			return
		}
	}
	if len(checkNewEvent(sent)) == 0 && k.create(eventsv1.GroupName, e) {
		k.series[key] = &series{e.Name, now}
	}
}

func (k *EventSink) allowed(verb, group, namespace, name string) bool {
	return k.server.Authorize == nil || k.server.Authorize(Request{Verb: verb, Group: group, Resource: "events", Namespace: namespace, Name: name}) == nil
}

// create reports whether it has stored an Event. It may change the Event's name.
func (k *EventSink) create(group string, e *corev1.Event) bool {
	if !k.allowed("create", group, e.Namespace, "") {
		return false
	}
	e.ResourceVersion = ""
	_, err := k.server.Create(k.by, k.server.BuiltIn(e), e)
	return err == nil
}

// update changes a stored Event. It reports false if there is none.
func (k *EventSink) update(group, namespace, name string, change func(*corev1.Event)) bool {
	kind := k.server.BuiltIn(new(corev1.Event))
	o := k.server.Get(&kind.Kind, kind.Key(namespace, name))
	if o != nil && k.allowed("patch", group, namespace, name) {
		stored := k.server.Object(o).(*corev1.Event)
		change(stored)
		_, _ = k.server.Update(k.by, kind, stored, kube.Main) // nobody hears of a failure
	}
	return o != nil
}
