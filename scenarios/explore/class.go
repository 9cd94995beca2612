package explore

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/parts"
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
	Order
	// The classes that the parts of the plant declare follow, from here.
	firstOfPlant
)

// OfController are the classes that need no part of the plant.
const OfController Classes = 1<<firstOfPlant - 1

type class struct {
	plant.FaultClass
	group string
	// part is the one that declares it, or nil.
	part *plant.Part
}

var general = [firstOfPlant]struct{ name, group, action, doc string }{
	Drop:      {"drop", "events", "dropEvents", "lost events"},
	Duplicate: {"duplicate", "events", "duplicateEvents", "repeated events"},
	Reorder:   {"reorder", "events", "reorderEvents", "reordered events"},
	Stall:     {"stall", "watches", "stallWatch", "stalled watches"},
	Break:     {"break", "watches", "breakWatch", "broken watches"},
	Crash:     {"crash", "process", "crashController", "crashes"},
	Pause:     {"pause", "process", "pauseController", "pauses"},
	Stale:     {"stale", "process", "crashController", "restarts onto a lagging API server"},
	Fail:      {"fail", "calls", "failCalls", "failed calls"},
	Slow:      {"slow", "calls", "slowCalls", "slow calls"},
	LostReply: {"lost-reply", "calls", "failCalls", "writes that succeed, but lose their reply"},
	Outage:    {"outage", "calls", "apiOutage", "API outages"},
	Order:     {"order", "races", "shuffleOrder", "other orders of work that is ready at one instant"},
}

var classes = sync.OnceValue(func() (all []class) {
	for c, g := range general {
		f := plant.FaultClass{Name: g.name, Action: g.action, Doc: g.doc}
		if Of(Break, Crash, Stale).Has(Class(c)) {
			f.Length = plant.MayLast
		}
		all = append(all, class{f, g.group, nil})
	}
	for _, p := range parts.All {
		for _, f := range p.Faults {
			all = append(all, class{f, "plant", p})
		}
	}
	return all
})

// classesOf returns the classes that apply to a plant.
func classesOf(shape *plant.Shape) Classes {
	set := OfController
	if shape.Standalone != nil { // it has no API server
		set = Of(Crash, Pause)
	}
	for c := range All().Each() {
		class := &classes()[c]
		if !slices.Contains(shape.Parts, class.part) || class.Needs != "" && !shape.Has(class.Needs) {
			continue
		}
		if !shape.NoCluster || class.part.AnyKinds { // the other parts' faults are aimed at a cluster
			set |= Of(c)
		}
	}
	return set
}

// repeated returns the classes of a set that have the same effect in a lane as another of the set.
func (s Classes) repeated() (set Classes) {
	for c := range s.Each() {
		if same := classes()[c].SameAs; same != "" && s.Has(Named(same)) {
			set |= Of(c)
		}
	}
	return set
}

// ofOptionalParts returns the classes of the parts that only some plants have.
func ofOptionalParts() (set Classes) {
	for c := range All().Each() {
		if part := classes()[c].part; part != nil && !part.Always {
			set |= Of(c)
		}
	}
	return set
}

func (c Class) String() string { return classes()[c].Name }

// MarshalText gives the name.
func (c Class) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// Group names the classes that it goes with.
func (c Class) Group() string { return classes()[c].group }

// Doc says what faults of the class are.
func (c Class) Doc() string { return classes()[c].Doc }

// Action is the timeline's name for it.
func (c Class) Action() string { return classes()[c].Action }

// Classes is a set of classes.
type Classes uint64

// All returns every class.
func All() Classes { return 1<<len(classes()) - 1 }

// Of returns the set of some classes.
func Of(list ...Class) (set Classes) {
	for _, c := range list {
		set |= 1 << c
	}
	return set
}

// Named returns the class that has a name, which must be one of [Classes.Names].
func Named(name string) Class { return Class(slices.Index(All().Names(), name)) }

// Has reports whether a class is in the set.
func (s Classes) Has(c Class) bool { return s&(1<<c) != 0 }

// Each yields the classes in order.
func (s Classes) Each() iter.Seq[Class] {
	return func(yield func(Class) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(Class(bits.TrailingZeros64(uint64(rest)))) {
				return
			}
		}
	}
}

// Names returns the names of the classes.
func (s Classes) Names() (names []string) {
	for c := range s.Each() {
		names = append(names, c.String())
	}
	return names
}

// Words returns all that [ParseClasses] is documented to take.
func Words() []string {
	words := All().Names()
	for c := range All().Each() {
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
			return 0, fmt.Errorf("there is no fault class %q: %s", word, decl.Suggest(word, Words()))
		case without && i == 0:
			set = All() &^ named
		case without:
			set &^= named
		default:
			set |= named
		}
	}
	if set == 0 {
		return 0, fmt.Errorf("%q leaves no fault class: keep at least one", list)
	}
	return set, nil
}

func classesNamed(word string) (set Classes) {
	is := func(name string) bool {
		return decl.Same(word, name) || decl.Same(word, name+"s") || decl.Same(word, name+"es") || decl.Same(word+"s", name) || decl.Same(word+"es", name)
	}
	for c := range All().Each() {
		if is("all") || is(c.String()) || is(c.Group()) || is(c.Action()) {
			set |= Of(c)
		}
	}
	return set
}
