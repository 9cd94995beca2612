package process

import (
	"fmt"
	"hash/fnv"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolsrecord "k8s.io/client-go/tools/record"
	"k8s.io/client-go/tools/reference"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

func (h *simulatedManager) GetEventRecorderFor(name string) toolsrecord.EventRecorder {
	return coreRecorder{h.incarnation, name}
}

// coreRecorder stores core/v1 Events, and merges identical ones into one with a count. As with the real recorder,
// the caller does not wait, and never learns of a failure.
type coreRecorder struct {
	incarnation *incarnation
	source      string
}

func (r coreRecorder) Event(about runtime.Object, eventType, reason, message string) {
	r.emit(about, &corev1.Event{Type: eventType, Reason: reason, Message: message})
}

func (r coreRecorder) Eventf(about runtime.Object, eventType, reason, format string, args ...any) {
	r.AnnotatedEventf(about, nil, eventType, reason, format, args...)
}

func (r coreRecorder) AnnotatedEventf(about runtime.Object, annotations map[string]string, eventType, reason, format string, args ...any) {
	r.emit(about, &corev1.Event{ObjectMeta: metav1.ObjectMeta{Annotations: annotations}, Type: eventType, Reason: reason, Message: fmt.Sprintf(format, args...)})
}

// eventsRecorder is the same, for the events.k8s.io interface.
type eventsRecorder struct{ core coreRecorder }

func (r eventsRecorder) Eventf(about, related runtime.Object, eventType, reason, action, format string, args ...any) {
	r.AnnotatedEventf(about, related, nil, eventType, reason, action, format, args...)
}

func (r eventsRecorder) AnnotatedEventf(about, related runtime.Object, annotations map[string]string, eventType, reason, action, format string, args ...any) {
	e := &corev1.Event{ObjectMeta: metav1.ObjectMeta{Annotations: annotations}, Type: eventType, Reason: reason, Action: action, Message: fmt.Sprintf(format, args...)}
	e.Related, _ = reference.GetReference(r.core.incarnation.Server.Scheme, related) // there need be none
	r.core.emit(about, e)
}

func (r coreRecorder) emit(about runtime.Object, e *corev1.Event) {
	l := r.incarnation
	ref, err := reference.GetReference(l.Server.Scheme, about)
	if err != nil { // the real one logs that, and goes on
		return
	}
	e = e.DeepCopy()
	e.InvolvedObject, e.Source.Component, e.ReportingController = *ref, r.source, r.source
	same := fnv.New64a()
	_, _ = fmt.Fprintln(same, ref.UID, r.source, e.Type, e.Reason, e.Action, e.Message) // a hash never fails
	e.Name, e.Namespace = ref.Name+"."+strconv.FormatUint(same.Sum64(), 16), ref.Namespace
	if e.Namespace == "" {
		e.Namespace = metav1.NamespaceDefault
	}
	l.Gate.Lock()
	defer l.Gate.Unlock()
	by := l.actor(l.ctx)
	l.postLocked(by, func() {
		if l.recorder.On() {
			l.recorder.Emit(record.Event{Type: record.Remark, Actor: l.guest.Conn.Name, Reconcile: by.Reconcile, Name: ref.Name, Text: e.Type + " " + e.Reason + ": " + e.Message})
		}
		l.Server.WhenUp(func() { l.store(e) })
	})
}

func (l *incarnation) store(e *corev1.Event) {
	k, by := l.Server.BuiltIn(e), apiserver.Author{Name: l.guest.Conn.Name, Manager: fieldManager}
	e.Count, e.LastTimestamp = 1, apiserver.Timestamp(l.kernel.Now())
	if o := l.Server.Get(&k.Kind, k.Key(e.Namespace, e.Name)); o != nil {
		before := apiserver.Spec[*corev1.Event](o)
		e.Count, e.FirstTimestamp = before.Count+1, before.FirstTimestamp
		_, _ = l.Server.Update(by, k, e, kube.Main) // nobody hears of a failure
	} else {
		e.FirstTimestamp = e.LastTimestamp
		_, _ = l.Server.Create(by, k, e)
	}
}
