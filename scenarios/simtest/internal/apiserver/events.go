package apiserver

import (
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var eventsAPIKind = eventsv1.SchemeGroupVersion.WithKind("Event")

func (k *Kind) isEventsAPI() bool { return k.Housekeeping && k.GVK == eventsAPIKind }

// Storage returns the kind that holds another's objects. That is the kind itself, but for events.k8s.io, which is a
// second view of the core group's Events.
func (r *Registry) Storage(k *Kind) *Kind {
	if k.isEventsAPI() {
		return r.BuiltIn(new(corev1.Event))
	}
	return k
}

func toEventsAPI(e *corev1.Event) *eventsv1.Event {
	return &eventsv1.Event{
		ObjectMeta: e.ObjectMeta, EventTime: e.EventTime, Series: (*eventsv1.EventSeries)(e.Series), ReportingController: e.ReportingController, ReportingInstance: e.ReportingInstance,
		Action: e.Action, Reason: e.Reason, Regarding: e.InvolvedObject, Related: e.Related, Note: e.Message, Type: e.Type,
		DeprecatedSource: e.Source, DeprecatedFirstTimestamp: e.FirstTimestamp, DeprecatedLastTimestamp: e.LastTimestamp, DeprecatedCount: e.Count,
	}
}

func fromEventsAPI(e *eventsv1.Event) *corev1.Event {
	return &corev1.Event{
		ObjectMeta: e.ObjectMeta, EventTime: e.EventTime, Series: (*corev1.EventSeries)(e.Series), ReportingController: e.ReportingController, ReportingInstance: e.ReportingInstance,
		Action: e.Action, Reason: e.Reason, InvolvedObject: e.Regarding, Related: e.Related, Message: e.Note, Type: e.Type,
		Source: e.DeprecatedSource, FirstTimestamp: e.DeprecatedFirstTimestamp, LastTimestamp: e.DeprecatedLastTimestamp, Count: e.DeprecatedCount,
	}
}

// coreEventField returns the core group's name for a selectable field of events.k8s.io, or "" if that has no such field.
func coreEventField(name string) string {
	if rest, is := strings.CutPrefix(name, "regarding."); is {
		return "involvedObject." + rest
	}
	switch name {
	case "reportingController":
		return "reportingComponent"
	case "reason", "type", "metadata.name", "metadata.namespace":
		return name
	default:
		return ""
	}
}

// checkEvent has the rules for an Event of either group. One that has an eventTime is held to more.
func checkEvent(e, _ *corev1.Event) (errs field.ErrorList) {
	const longestWord, longestNote = 128, 1024
	about, modern := e.InvolvedObject.Namespace, !e.EventTime.IsZero()
	misplaced := about != "" && about != e.Namespace && !modern
	if about == "" {
		misplaced = e.Namespace != metav1.NamespaceDefault && (!modern || e.Namespace != metav1.NamespaceSystem)
	}
	if misplaced {
		errs = append(errs, field.Invalid(field.NewPath("involvedObject", "namespace"), about, "must be the Event's own namespace"))
	}
	if !modern {
		return errs
	}
	for name, word := range map[string]string{"reportingInstance": e.ReportingInstance, "action": e.Action, "reason": e.Reason} {
		errs = append(errs, required(field.NewPath(name), len(word))...)
		if len(word) > longestWord {
			errs = append(errs, field.TooLong(field.NewPath(name), "", longestWord))
		}
	}
	if len(e.Message) > longestNote {
		errs = append(errs, field.TooLong(field.NewPath("message"), "", longestNote))
	}
	return append(errs, malformed(field.NewPath("reportingComponent"), e.ReportingController, content.IsLabelKey(e.ReportingController))...)
}

// checkNewEvent has the further rules for an Event that is created through events.k8s.io.
func checkNewEvent(e *eventsv1.Event) field.ErrorList {
	errs := slices.Concat(checkEvent(fromEventsAPI(e), nil), oneOf(field.NewPath("type"), e.Type, corev1.EventTypeNormal, corev1.EventTypeWarning))
	if e.Name != "" {
		errs = append(errs, malformed(metadataPath.Child("name"), e.Name, validation.NameIsDNSSubdomain(e.Name, false))...)
	}
	if e.EventTime.IsZero() {
		errs = append(errs, field.Required(field.NewPath("eventTime"), ""))
	}
	for name, set := range map[string]bool{
		"firstTimestamp": !e.DeprecatedFirstTimestamp.IsZero(), "lastTimestamp": !e.DeprecatedLastTimestamp.IsZero(),
		"count": e.DeprecatedCount != 0, "source": e.DeprecatedSource != corev1.EventSource{},
	} {
		if set {
			errs = append(errs, field.Invalid(field.NewPath(name), "", "is deprecated, and must not be set"))
		}
	}
	return errs
}

// separateEventName renames a new Event whose name is taken only because of virtual time. A recorder names an Event
// for its object and the nanosecond, and here several can have the same nanosecond.
func (s *Server) separateEventName(k *Kind, e *corev1.Event) {
	dot := strings.LastIndex(e.Name, ".") + 1
	nanoseconds, err := strconv.ParseInt(e.Name[dot:], 16, 64)
	if at := time.Unix(0, nanoseconds).Sub(epoch); err != nil || at < 0 || at > s.Kernel.Now()+time.Second {
		return
	}
	for s.Get(&k.Kind, k.Key(e.Namespace, e.Name)) != nil {
		nanoseconds++
		e.Name = e.Name[:dot] + strconv.FormatInt(nanoseconds, 16)
	}
}
