package star

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// The reference lists what the plant gives a script in these orders. Any other name follows, in the order of its part.
var (
	needsOrder  = strings.Fields("cloud git cron secrets finalizers reports")
	sensorOrder = strings.Fields("ready disks cpu output")
	callOrder   = strings.Fields("postgres cloud git drive")
	answerOrder = strings.Fields("reading disks disk usage measurement health settings resource commit")
)

// Entry is the documentation of a name in the script API.
type Entry struct {
	Name string
	// Form is how a function is called, or what a field holds.
	Form, Doc string
	Entries   []Entry
}

// Settings declares the arguments of controller().
func Settings(parts []api.Binding) []decl.Field { return new(settings).fields(parts) }

// Members explains what ctx has.
func Members(parts []api.Binding) []Entry { return explain(newVocabulary(parts).members()) }

func explain(members []member) []Entry {
	entries := make([]Entry, len(members))
	for i, m := range members {
		entries[i] = (Entry{Name: m.name, Doc: m.doc, Entries: explain(m.members)})
		if m.call != nil {
			entries[i].Form = m.signature()
		}
	}
	return entries
}

// Kinds lists the fields of each kind.
func Kinds() []Entry {
	var entries []Entry
	for _, k := range newVocabulary(nil).kinds {
		e := Entry{Name: k.Name, Doc: k.doc}
		for i, part := range []*shape{k.spec, k.status} {
			if len(part.names) > 0 {
				e.Entries = append(e.Entries, Entry{Name: []string{"spec", "status"}[i], Doc: part.outline() + "."})
			}
		}
		entries = append(entries, e)
	}
	return entries
}

// Values lists the fields of all else that a script is given.
func Values(parts []api.Binding) []Entry {
	all := newShapes()
	entries := []Entry{
		{Name: "object", Form: strings.Join(objectFields, ", "), Doc: "The script's own copy of an object. Set its fields, and then write it. A nested struct can be set from a dict, and None sets any field to its zero value."},
		{Name: "metadata", Form: strings.Join(metadataFields, ", "), Doc: "An object's metadata. The last four fields are dicts and lists that can be changed in place. deletionTimestamp is None unless the object is terminating."},
		{Name: "ownerReference", Form: all.of(reflect.TypeFor[kube.OwnerRef]()).outline(), Doc: "An item of ownerReferences."},
		{Name: "key", Form: strings.Join(keyValue{}.AttrNames(), ", "), Doc: "The argument of reconcile. It can be used as a dict's key."},
		{Name: "err", Form: strings.Join(new(callError).AttrNames(), ", "), Doc: "Why a call failed, or None. The reason is " + decl.Or(reasons) + "."},
		{Name: "event", Form: strings.Join(changeFields, ", "),
			Doc: fmt.Sprintf("The argument of a handler. The type is %s, %s or %s, and old is None for the first. A DiskUsage or InstanceHealth event has %s.", kube.Added, kube.Modified, kube.Deleted, decl.And(noticeFields))},
	}
	for _, a := range answers(parts) {
		e := Entry{Name: a.name, Form: strings.Join(a.fields, ", "), Doc: a.doc}
		if a.typ != nil {
			e.Form = all.of(a.typ).outline()
		}
		entries = append(entries, e)
	}
	return entries
}

// outline lists a struct's fields, with theirs in braces. Those of a shape that has
// just been listed are not listed again.
func (s *shape) outline() string {
	fields := make([]string, len(s.names))
	for i, f := range s.fields {
		fields[i] = s.names[i] + f.suffix()
		if i > 0 && f == s.fields[i-1] && f.isCompound() {
			fields[i] = s.names[i] + " {the same}"
		}
	}
	return strings.Join(fields, ", ")
}

func (s *shape) suffix() string {
	switch {
	case s.words != nil:
		return " (" + decl.Or(decl.Names(s.words, strconv.Quote)) + ")"
	case s.item != nil:
		return "[i]" + s.item.suffix()
	case s.isCompound():
		return " {" + s.outline() + "}"
	default:
		return ""
	}
}

// Limits describes the limits that stop a runaway script.
func Limits() string {
	return fmt.Sprintf("One reconcile, or the top level, may take %d steps, make %d calls, nest functions %d deep and allocate %d MiB of values. ctx.memory may hold the same amount, and a number may have %d bits.",
		maxSteps, maxCalls, maxDepth, maxBytes>>20, maxBits)
}
