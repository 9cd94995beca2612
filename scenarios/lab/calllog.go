package lab

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// CallLog holds the calls of a trial's controller, and the kinds that it watches.
type CallLog struct {
	// Writes leaves out those that changed nothing.
	Writes []Write
	// Others holds the first call of each other verb and kind.
	Others  []client.Call
	Watched []*kube.Kind

	counts map[spec.Trigger]int
}

// Write is a write that a trial made.
type Write struct {
	client.Call
	// Trigger picks the write out in any run that is the same up to that point.
	Trigger spec.Trigger
}

// LogCall adds a call to the log. It keeps no more than most writes.
func (l *CallLog) LogCall(call client.Call, most int) {
	if call.Verb&kube.Writes != 0 && !call.Kind.Housekeeping {
		trigger := l.count(call)
		if !call.Unchanged {
			if len(l.Writes) < most {
				l.Writes = append(l.Writes, Write{call, trigger})
			}
			return
		}
	}
	if !slices.ContainsFunc(l.Others, func(c client.Call) bool { return c.Verb == call.Verb && c.Kind == call.Kind }) {
		l.Others = append(l.Others, call)
	}
}

// count counts a write, and returns its trigger.
func (l *CallLog) count(call client.Call) spec.Trigger {
	if l.counts == nil {
		l.counts = map[spec.Trigger]int{}
	}
	t := spec.Trigger{Verbs: call.Verb, Kind: call.Kind}
	l.counts[t]++
	if command := api.Verb(call.Command); call.Kind == api.Postgres && slices.Contains(api.Verbs, command) {
		t = spec.Trigger{Command: command}
		l.counts[t]++
	}
	t.Nth = l.counts[t]
	return t
}
