package explore

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
)

// Class is a sort of fault.
type Class uint8

// The classes.
const (
	Drop Class = iota
	Duplicate
	Reorder
	Stall
	Break
	Crash
	Pause
	Stale
	Fail
	Slow
	LostReply
	Outage
	DeletePod
	KillPostgres
	FailNode
	Partition
	classCount
)

var classes = [classCount]struct{ name, group, action, doc string }{
	Drop:         {"drop", "events", "dropEvents", "lost events"},
	Duplicate:    {"duplicate", "events", "duplicateEvents", "repeated events"},
	Reorder:      {"reorder", "events", "reorderEvents", "reordered events"},
	Stall:        {"stall", "watches", "stallWatch", "stalled watches"},
	Break:        {"break", "watches", "breakWatch", "broken watches"},
	Crash:        {"crash", "process", "crashController", "crashes"},
	Pause:        {"pause", "process", "pauseController", "pauses"},
	Stale:        {"stale", "process", "crashController", "restarts onto a lagging API server"},
	Fail:         {"fail", "calls", "failCalls", "failed calls"},
	Slow:         {"slow", "calls", "slowCalls", "slow calls"},
	LostReply:    {"lost-reply", "calls", "failCalls", "writes that land, and lose their reply"},
	Outage:       {"outage", "calls", "apiOutage", "API outages"},
	DeletePod:    {"delete-pod", "plant", "deletePod", "deleted Pods"},
	KillPostgres: {"kill-postgres", "plant", "killPostgres", "killed Postgres"},
	FailNode:     {"fail-node", "plant", "failNode", "failed nodes"},
	Partition:    {"partition", "plant", "partition", "network partitions"},
}

func (c Class) String() string { return classes[c].name }

// MarshalText gives the name.
func (c Class) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// Group names the classes that it goes with.
func (c Class) Group() string { return classes[c].group }

// Doc says what faults of the class are.
func (c Class) Doc() string { return classes[c].doc }

// Action is the timeline's name for it.
func (c Class) Action() string { return classes[c].action }

// Classes is a set of them.
type Classes uint32

// All the classes.
const All Classes = 1<<classCount - 1

// Of returns the set of some classes.
func Of(list ...Class) (set Classes) {
	for _, c := range list {
		set |= 1 << c
	}
	return set
}

// Has reports whether a class is in the set.
func (s Classes) Has(c Class) bool { return s&(1<<c) != 0 }

// Each yields the classes in order.
func (s Classes) Each() iter.Seq[Class] {
	return func(yield func(Class) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(Class(bits.TrailingZeros32(uint32(rest)))) {
				return
			}
		}
	}
}

// Names returns those of the classes.
func (s Classes) Names() (names []string) {
	for c := range s.Each() {
		names = append(names, c.String())
	}
	return names
}

// Words returns all that [ParseClasses] is documented to take.
func Words() []string {
	words := All.Names()
	for c := range All.Each() {
		if !slices.Contains(words, c.Group()) {
			words = append(words, c.Group())
		}
	}
	return append(words, "all")
}

// ParseClasses reads a list with commas, of classes, their groups or their actions. One
// that begins with no- is taken away: from all, if the list begins so.
func ParseClasses(list string) (Classes, error) {
	var set Classes
	for i, word := range strings.Split(list, ",") {
		word, without := strings.CutPrefix(strings.TrimSpace(word), "no-")
		named := classesNamed(word)
		switch {
		case named == 0:
			return 0, fmt.Errorf("there is no class of fault %q: %s", word, classCure(word))
		case without && i == 0:
			set = All &^ named
		case without:
			set &^= named
		default:
			set |= named
		}
	}
	if set == 0 {
		return 0, fmt.Errorf("%q leaves no class of fault: keep at least one", list)
	}
	return set, nil
}

func classCure(word string) string {
	if near := decl.Nearest(word, Words()); near != "" {
		return "did you mean " + near + "?"
	}
	return "use " + decl.Or(Words())
}

func classesNamed(word string) (set Classes) {
	is := func(name string) bool {
		return decl.Same(word, name) || decl.Same(word, name+"s") || decl.Same(word, name+"es") || decl.Same(word+"s", name) || decl.Same(word+"es", name)
	}
	for c := range All.Each() {
		if is("all") || is(c.String()) || is(c.Group()) || is(c.Action()) {
			set |= Of(c)
		}
	}
	return set
}
