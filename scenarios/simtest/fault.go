package simtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Fault is one in the API server, a watch, the process, a Pod or a Node, as a scenario file's timeline has them. It
// strikes at time zero, unless [Fault.At] or [Fault.After] says otherwise.
//
// A kind is given by its name, "Pod", or is "" for any.
type Fault struct {
	action  string
	options map[option]string
	when    string
	at      time.Duration
	lasts   time.Duration
	// from is the other side of a partition.
	from []string
}

// option is a key of an action in a scenario file.
type option string

// Verb picks calls. A write of the status counts as the update or the patch that it is, and an apply as a patch.
type Verb string

// The verbs, and their usual sets.
const (
	AnyCall    Verb = "any"
	AnyRead    Verb = "read"
	AnyWrite   Verb = "write"
	GetCall    Verb = "get"
	ListCall   Verb = "list"
	CreateCall Verb = "create"
	UpdateCall Verb = "update"
	PatchCall  Verb = "patch"
	DeleteCall Verb = "delete"
	// ExecCall is an exec, or an HTTP request other than a GET, of the kind "Program".
	ExecCall Verb = "exec"
)

// Crash kills the manager, and starts a new one after a time.
func Crash(down time.Duration) Fault { return Fault{action: "crashController"}.For(down) }

// StaleRestart is a [Crash] after which the caches are filled from an API server that is some time behind.
// From client-go 0.35, a real manager meets that only if it falls back from a streaming list.
func StaleRestart(down, behind time.Duration) Fault {
	return Crash(down).with("staleBy", behind.String())
}

// Pause holds back the manager's events, reconciles and calls. It keeps its memory.
func Pause(d time.Duration) Fault { return Fault{action: "pauseController"}.For(d) }

// Outage puts the API server out of everyone's reach.
func Outage(d time.Duration) Fault { return Fault{action: "apiOutage"}.For(d) }

// StallWatch makes a kind's events wait, so that its cache falls behind.
func StallWatch(kind string, d time.Duration) Fault { return on("stallWatch", kind).For(d) }

// BreakWatch loses a kind's events, and after a time the informer lists again.
func BreakWatch(kind string, d time.Duration) Fault { return on("breakWatch", kind).For(d) }

// DropEvents keeps the next event from the handlers, though the cache gets it. No real watch does that.
func DropEvents(kind string) Fault { return on("dropEvents", kind) }

// DuplicateEvents hands the next event over twice.
func DuplicateEvents(kind string) Fault { return on("duplicateEvents", kind) }

// ReorderEvents holds the next event back until the one after it has been handed over, or for
// a minute if none comes. No real watch does that.
func ReorderEvents(kind string) Fault { return on("reorderEvents", kind) }

// FailCalls fails the next such call, which does not land, for a reason such as [metav1.StatusReasonConflict].
func FailCalls(verb Verb, kind string, reason metav1.StatusReason) Fault {
	return on("failCalls", kind).with("verb", string(verb)).with("error", string(reason))
}

// LoseReplies lets the next such write land, and tells its caller that it has timed out.
func LoseReplies(verb Verb, kind string) Fault {
	return FailCalls(verb, kind, metav1.StatusReasonTimeout).with("applied", "true")
}

// SlowCalls makes the next such call take longer.
func SlowCalls(verb Verb, kind string, latency time.Duration) Fault {
	return on("slowCalls", kind).with("verb", string(verb)).with("latency", latency.String())
}

// ShuffleOrder runs the handlers, workers, controllers and calls that are ready at the same instant in another
// order, and has caches list in no order, as real ones do. The same variant and seed give the same order.
func ShuffleOrder(variant int) Fault {
	return Fault{action: "shuffleOrder"}.with("variant", strconv.Itoa(variant))
}

// DeletePod deletes a Pod, as kubectl would.
//
// The target of this and the next four is a Pod's name, with or without "namespace/"; a label as "key=value", for the
// oldest Pod that has it; or "random". With [Fault.Times], the last two pick several Pods. With a [Database], it can
// also be "primary", which the clients last wrote to, or "replica".
func DeletePod(target string) Fault { return Fault{action: "deletePod"}.with("target", target) }

// CrashPod kills a Pod's containers, and the kubelet restarts them if the restart policy allows. With
// [Fault.For] they crash again at each start, which leads to CrashLoopBackOff.
func CrashPod(target string) Fault { return Fault{action: "crashPod"}.with("target", target) }

// KillPostgres kills Postgres in a Pod, and leaves the program that started it running. With [Fault.For] it dies
// again at each start. Without a [Database], it is the same as [CrashPod].
func KillPostgres(target string) Fault { return Fault{action: "killPostgres"}.with("target", target) }

// FailNode kills a Node, or the one that a Pod runs on, and reboots it after a time. The Node is marked
// NotReady after 50 seconds, and its Pods are evicted when their tolerations run out.
func FailNode(target string, down time.Duration) Fault {
	return Fault{action: "failNode"}.with("target", target).For(down)
}

// Partition cuts a Node, the Node of a Pod, or "controller" off from all else for a time. Unlike
// with [FailNode], the containers keep running.
func Partition(target string, d time.Duration) Fault {
	return Fault{action: "partition"}.with("cut", target).For(d)
}

// At returns the fault, struck at a time.
func (f Fault) At(t time.Duration) Fault {
	f.at, f.when = t, ""
	return f
}

// After returns the fault, struck when the controller's nth such call has landed, before it hears the reply.
func (f Fault) After(verb Verb, kind string, nth int) Fault {
	f.at, f.when = 0, fmt.Sprintf("{verb: %q, kind: %q, nth: %d}", verb, kindOrAny(kind), nth)
	return f
}

// For returns a fault in events or calls that hits all there are for a time, and not only the next.
func (f Fault) For(d time.Duration) Fault {
	f.lasts = d
	return f.with("for", d.String())
}

// From returns a [Partition] that cuts its target off from only some others: any targets, "replicas", "nodes",
// "clients", "controller" and "api".
func (f Fault) From(others ...string) Fault {
	f.from = slices.Clone(others)
	return f
}

// In returns a crash, a pause or a fault in a watch that hits only one process. With leader election, the second
// copy of "backup" is "backup/2". Without In, a crash or a pause hits the first active process, and a fault in a
// watch hits all.
func (f Fault) In(process string) Fault { return f.with("process", process) }

// Times returns a fault in events, calls or Pods that hits up to so many.
func (f Fault) Times(n int) Fault { return f.with("count", strconv.Itoa(n)) }

// String returns the fault as an entry of a scenario file's timeline.
func (f Fault) String() string {
	var options []string
	for _, key := range slices.Sorted(maps.Keys(f.options)) {
		options = append(options, fmt.Sprintf("%s: %q", key, f.options[key]))
	}
	if len(f.from) > 0 {
		others, _ := json.Marshal(f.from) // strings always encode
		options = append(options, "from: "+string(others))
	}
	when := "at: " + f.at.String()
	if f.when != "" {
		when = "when: " + f.when
	}
	return fmt.Sprintf("{%s, %s: {%s}}", when, f.action, strings.Join(options, ", "))
}

func on(action, kind string) Fault { return Fault{action: action}.with("kind", kindOrAny(kind)) }

func kindOrAny(kind string) string {
	if kind == "" {
		return "any"
	}
	return kind
}

func (f Fault) with(key option, value string) Fault {
	options := map[option]string{}
	maps.Copy(options, f.options)
	f.options, options[key] = options, value
	return f
}
