package upgrade

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// object holds the fields of a stored object that are needed to classify a change.
type object struct {
	*record.Version `json:"-"`

	Metadata struct{ Finalizers []string }
	// A real object of some kinds has Data in place of a spec.
	Spec, Data, Status json.RawMessage
}

// parse decodes what it can and ignores errors, because the fields of a real
// object can have any shape.
func parse[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

func objectOf(v *record.Version) object {
	data, _ := v.Object.MarshalJSON() // it was read as JSON
	o := parse[object](data)
	o.Version = v
	return o
}

func (o object) sameSpec(other object) bool {
	return bytes.Equal(o.Spec, other.Spec) && bytes.Equal(o.Data, other.Data)
}

// clusterStatus has the fields whose changes belong in the account of an incident.
type clusterStatus struct {
	Primary                  string
	Failover                 struct{ Phase, Lacks string }
	UpgradingTo, RestartedAt float64
	Cloud                    struct {
		Balancer, Stack, Notice struct{ Steps []checkpoint }
	}
}

type checkpoint struct {
	State, ID string
	At        float64
}

func (s clusterStatus) steps() []checkpoint {
	return slices.Concat(s.Cloud.Balancer.Steps, s.Cloud.Stack.Steps, s.Cloud.Notice.Steps)
}

// change is the attributes of the event that made a version.
type change struct {
	notable, statusOnly bool
	effect              int8
}

// addAttributes fills in the attributes of versions and events that version 1
// expressed only in text, or left to the viewers.
func (l lane) addAttributes() {
	changes, latest := map[int64]change{}, map[int64]object{}
	hasSets := false
	for i := range l.Versions {
		now := objectOf(&l.Versions[i])
		before := latest[now.UID]
		now.Deleting = before.Version != nil && now.Terminating && !before.Terminating && !now.Gone
		if now.Kind == l.Loop.Spec || now.Kind == clusterKind && l.run.Trial == nil {
			now.Wants = parse[struct{ Replicas float64 }](now.Spec).Replicas
		}
		if brief, ok := strings.CutPrefix(now.Change, "status says "); ok {
			now.Brief = brief
		}
		changes[now.ResourceVersion], latest[now.UID] = compare(before, now), now
		hasSets = hasSets || now.Kind == "ReplicaSet"
	}
	for i := range l.Events {
		e := &l.Events[i]
		counted := e.Kind == podKind && l.run.Trial == nil
		switch e.Type {
		case record.Change:
			c := changes[e.Version]
			e.Notable, e.StatusOnly = c.notable, c.statusOnly
			if counted {
				e.Signal, e.Effect = replicas, c.effect
			}
		case record.Plant:
			e.Notable = e.Reason != "restarted" && (e.Actor != "network" || e.Reason != "troubled") && e.Reason != "backedUp" && (e.Actor != "storage" || e.Reason != "")
			e.Safeguard = e.Reason == "replayed"
		case record.Call:
			if counted {
				e.Signal, e.Effect = replicas, map[string]int8{"create": +1, "delete": -1}[e.Verb]
			}
			e.Peer = l.peerOf(e)
		case record.Reply:
			e.Peer = l.peerOf(e)
		case record.Read:
			e.Peer, e.Signal = l.peerOf(e), l.measuredBy(e, counted && !hasSets)
			if e.Reason == "postgres" || e.Reason == "cloud" {
				e.Reason = record.FromPeer
			}
		default:
		}
	}
}

func compare(before, now object) change {
	switch {
	case before.Version == nil:
		return change{notable: true, effect: +1}
	case now.Gone && before.Terminating:
		return change{notable: len(before.Metadata.Finalizers) > 0}
	case now.Gone || now.Deleting:
		return change{notable: true, effect: -1}
	}
	c := change{statusOnly: now.sameSpec(before) && !bytes.Equal(before.Status, now.Status)}
	c.notable = !now.sameSpec(before) || !slices.Equal(before.Metadata.Finalizers, now.Metadata.Finalizers)
	if c.statusOnly && now.Kind == clusterKind {
		was, is := parse[clusterStatus](before.Status), parse[clusterStatus](now.Status)
		c.notable = c.notable || was.Failover != is.Failover || was.Primary != is.Primary ||
			was.UpgradingTo < is.UpgradingTo || was.RestartedAt < is.RestartedAt || !slices.Equal(was.steps(), is.steps())
	}
	return c
}

// peerOf names what a call went to, if that was not the API server.
func (l lane) peerOf(e *record.Event) string {
	if l.run.Trial != nil { // a trial's kinds can have any name
		return ""
	}
	return map[string]string{"Postgres": cmp.Or(e.Name, "Postgres"), "Cloud": "the cloud", "Git": "Git"}[e.Kind]
}

// measuredBy names the signal that a read is a measurement of. A list of Pods is the count only if wholeList says so.
func (l lane) measuredBy(read *record.Event, wholeList bool) string {
	switch {
	case read.Reason == record.FromGauge:
		return map[string]string{"CPU": "utilization", "output": "output"}[read.Name]
	case !l.Owns(read.Actor):
		return ""
	case read.Reason == record.FromSensor, wholeList && read.Verb == "list" && !l.Loop.EdgeTriggered && l.Loop.Sensor != "ready sensor":
		return replicas
	default:
		return ""
	}
}
