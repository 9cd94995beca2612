package process

import (
	"reflect"

	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrl "sigs.k8s.io/controller-runtime/pkg/manager"
)

// This file has what differs between controller-runtime v0.24 and v0.25, in a form that compiles with both.

// recording is a manager whose GetEventRecorder returns an R, an interface that each version names otherwise.
type recording[R any] struct{ *simulatedManager }

func (m recording[R]) GetEventRecorder(name string) R {
	return any(eventsRecorder{coreRecorder{m.incarnation, name}}).(R)
}

// withRecorder takes the library's method only to infer its type.
func withRecorder[R any](h *simulatedManager, _ func(ctrl.Manager, string) R) recording[R] {
	return recording[R]{h}
}

// readsOwnWrites returns an option that v0.24 lacks.
func readsOwnWrites(o *client.CacheOptions) bool {
	option := reflect.ValueOf(o).Elem().FieldByName("EnableReadYourWritesConsistency")
	return option.IsValid() && !option.IsNil() && option.Elem().Bool()
}
