package calls

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func eventGroups(c *caller) {
	sent := &eventsv1.Event{
		ObjectMeta: c.named("a"), EventTime: metav1.NowMicro(), ReportingController: "probe", ReportingInstance: "one", Type: corev1.EventTypeNormal,
		Action: "Greet", Reason: "Met", Note: "hello", Regarding: corev1.ObjectReference{Namespace: c.namespace, Name: "web"},
	}
	c.create(sent)
	core := &corev1.Event{ObjectMeta: c.named("a")}
	c.must(c.get(core))
	c.say(c.count(new(corev1.EventList)), core.Message)
	c.say(c.count(new(eventsv1.EventList), client.MatchingFields{"regarding.name": "web"}))
	c.note(c.Patch(c.ctx, sent, merge(`{"metadata": {"labels": {"state": "changed"}}}`)))
	c.must(c.get(core))
	c.say(core.Labels["state"])
	c.note(c.Delete(c.ctx, sent))
	c.say(c.count(new(corev1.EventList)))
}

// subject returns a new object for Events to be about.
func (c *caller) subject(name string) *corev1.ConfigMap {
	obj := &corev1.ConfigMap{ObjectMeta: c.named(name)}
	c.create(obj)
	return obj
}

// events returns the Events about an object, in order of reason, once they meet a condition.
func (c *caller) events(about client.Object, done func([]corev1.Event) bool) []corev1.Event {
	var list corev1.EventList
	await(func() bool {
		list.Items = nil
		c.count(&list, client.MatchingFields{"involvedObject.name": about.GetName()})
		slices.SortFunc(list.Items, func(a, b corev1.Event) int { return strings.Compare(a.Reason, b.Reason) })
		return len(list.Items) > 0 && done(list.Items)
	})
	return list.Items
}

func anyEvents([]corev1.Event) bool { return true }

func coreRecorder(c *caller) {
	recorder := c.manager.GetEventRecorderFor("probe") //nolint:staticcheck // operators still use it
	busy, last := c.subject("busy"), c.subject("last")
	recorder.Event(busy, "Info", "Dropped", "its type is unknown")
	for i := range 40 {
		recorder.Eventf(busy, corev1.EventTypeNormal, "Tried", "attempt %d", i)
	}
	recorder.Event(last, corev1.EventTypeNormal, "Done", "this recorder keeps the order")
	c.events(last, anyEvents)
	events, counted, combined := c.events(busy, anyEvents), int32(0), 0
	for _, e := range events {
		counted += e.Count
		combined += strings.Count(e.Message, "(combined from similar events)")
	}
	c.say(len(events), counted, combined)
}

func eventsRecorder(c *caller) {
	recorder, web := c.manager.GetEventRecorder("probe"), c.subject("web")
	recorder.Eventf(web, nil, "Info", "UnknownType", "Act", "note")
	recorder.Eventf(web, nil, corev1.EventTypeNormal, "NoAction", "", "note")
	recorder.Eventf(web, nil, corev1.EventTypeNormal, "LongNote", "Act", "%s", strings.Repeat("a", 1025))
	for _, reason := range []string{"Kept", "Kept", "Done"} {
		time.Sleep(200 * time.Millisecond) // this recorder does not keep the order
		recorder.Eventf(web, nil, corev1.EventTypeNormal, reason, "Act", "at %s", time.Now())
	}
	events := c.events(web, func(all []corev1.Event) bool { return len(all) > 1 && all[1].Series != nil })
	var reasons []any
	for _, e := range events {
		reasons = append(reasons, e.Reason)
	}
	c.say(reasons...)
	if len(events) > 1 && events[1].Series != nil {
		c.say(events[1].Series.Count)
	}
}

// plainRecorder records as a controller without controller-runtime does.
func plainRecorder(c *caller) {
	broadcaster := record.NewBroadcaster(record.WithContext(c.ctx))
	defer broadcaster.Shutdown()
	broadcaster.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: c.clientset.CoreV1().Events("")})
	recorder, web := broadcaster.NewRecorder(c.Scheme(), corev1.EventSource{Component: "probe"}), c.subject("web")
	for _, reason := range []string{"First", "Second", "First"} {
		recorder.Event(web, corev1.EventTypeNormal, reason, "note")
	}
	for _, e := range c.events(web, func(all []corev1.Event) bool { return all[0].Count == 2 }) {
		c.say(e.Reason, e.Count)
	}
}
