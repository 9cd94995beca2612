package process

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolsrecord "k8s.io/client-go/tools/record"
	"k8s.io/client-go/tools/reference"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/record"
)

func (h *simulatedManager) GetEventRecorderFor(name string) toolsrecord.EventRecorder {
	return coreRecorder{h.incarnation, name}
}

// coreRecorder records core/v1 Events. As with the real recorder, the caller does not wait, and never learns of a
// failure.
type coreRecorder struct {
	incarnation *incarnation
	source      string
}

func (r coreRecorder) Event(about runtime.Object, eventType, reason, message string) {
	r.emit((*apiserver.EventSink).Record, about, &corev1.Event{Type: eventType, Reason: reason, Message: message})
}

func (r coreRecorder) Eventf(about runtime.Object, eventType, reason, format string, args ...any) {
	r.AnnotatedEventf(about, nil, eventType, reason, format, args...)
}

func (r coreRecorder) AnnotatedEventf(about runtime.Object, annotations map[string]string, eventType, reason, format string, args ...any) {
	r.emit((*apiserver.EventSink).Record, about, &corev1.Event{ObjectMeta: metav1.ObjectMeta{Annotations: annotations}, Type: eventType, Reason: reason, Message: fmt.Sprintf(format, args...)})
}

// eventsRecorder is the same, for the events.k8s.io interface.
type eventsRecorder struct{ core coreRecorder }

func (r eventsRecorder) Eventf(about, related runtime.Object, eventType, reason, action, format string, args ...any) {
	r.AnnotatedEventf(about, related, nil, eventType, reason, action, format, args...)
}

func (r eventsRecorder) AnnotatedEventf(about, related runtime.Object, annotations map[string]string, eventType, reason, action, format string, args ...any) {
	e := &corev1.Event{ObjectMeta: metav1.ObjectMeta{Annotations: annotations}, Type: eventType, Reason: reason, Action: action, Message: fmt.Sprintf(format, args...)}
	e.Related, _ = reference.GetReference(r.core.incarnation.Server.Scheme, related) // there need be none
	r.core.emit((*apiserver.EventSink).RecordSeries, about, e)
}

func (r coreRecorder) emit(store func(*apiserver.EventSink, *corev1.Event), about runtime.Object, e *corev1.Event) {
	l := r.incarnation
	ref, err := reference.GetReference(l.Server.Scheme, about)
	if err != nil { // the real one logs that, and goes on
		return
	}
	e = e.DeepCopy()
	e.InvolvedObject, e.Source.Component, e.ReportingController = *ref, r.source, r.source
	l.Gate.Lock()
	defer l.Gate.Unlock()
	by := l.actor(l.ctx)
	l.postLocked(by, func() {
		if l.recorder.On() {
			l.recorder.Emit(record.Event{Type: record.Remark, Actor: l.guest.Conn.Name, Reconcile: by.Reconcile, Name: ref.Name, Text: e.Type + " " + e.Reason + ": " + e.Message})
		}
		l.Server.WhenUp(func() {
			store(l.Server.EventSink(l, apiserver.Author{Name: l.guest.Conn.Name, Manager: fieldManager}), e)
		})
	})
}
