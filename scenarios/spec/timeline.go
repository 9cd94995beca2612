package spec

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// Entry is one entry of the timeline.
type Entry struct {
	Name string
	// The entry fires at At, and then each Every, if that is above zero, up to
	// Until. If When is set, it fires on that call instead.
	At, Until sim.Time
	Every     time.Duration
	When      *Trigger
	// Lanes, unless empty, are the only lanes in which it fires.
	Lanes []string
	Note  string
	// Action is nil for a note alone.
	Action     plant.Action
	ActionName string
	// Content spells out when the entry fires and what it does, and names its
	// random stream.
	Content string

	skip    bool
	place   Problem
	node    *tree.Node // the whole entry
	options *tree.Node // the action's
}

// Trigger is the nth matching call that the controller under test commits.
type Trigger struct {
	Verbs kube.Verb
	Kind  *kube.Kind
	// Command, if set, restricts the trigger to that Postgres command.
	Command api.Verb
	Nth     int
}

// Counts reports whether a call matches the trigger.
func (t *Trigger) Counts(call client.Call) bool {
	if t.Command != "" {
		return call.Command == string(t.Command)
	}
	return t.Verbs&call.Verb != 0 && t.Kind.Covers(call.Kind)
}

// Warning returns a warning about the entry, at its place in the file.
func (e *Entry) Warning(what, remedy string) Problem {
	p := e.place
	p.What, p.Hint = what, remedy
	return p
}

// Last returns the last time that a timed entry fires in a run. A repeat at the very end of the run is left out
// unless the entry asks for it: no controller could respond to it, so it would fail every lane.
func (e *Entry) Last(end sim.Time) sim.Time {
	if e.Until == sim.Never {
		end--
	}
	if e.Every == 0 || end < e.At {
		return e.At
	}
	return e.At + (min(e.Until, end)-e.At)/e.Every*e.Every
}

// In reports whether the entry fires in a lane.
func (e *Entry) In(lane string) bool { return len(e.Lanes) == 0 || slices.Contains(e.Lanes, lane) }

// fields declares an entry's own keys. If kinds is nil, a trigger can name those of loopsim's plant.
func (e *Entry) fields(c *clock, kinds []*kube.Kind) []decl.Field {
	if kinds == nil {
		kinds = catalog.CallKinds()
	}
	when := decl.Mapping(func() []decl.Field {
		e.When = new(Trigger)
		return []decl.Field{
			decl.Option("verb", kube.VerbType(&e.When.Verbs), "any", "Which calls count. A status write is a patch, except that the operator uses an update."),
			decl.Option("kind", kube.KindType(&e.When.Kind, kinds), "any", "The kind of object. Postgres means calls to instances, Cloud means calls to the cloud, and LeaderLease means leader election calls. The value any excludes these three."),
			decl.Option("command", decl.Word(&e.When.Command, api.Verbs...), "", "Instead of verb and kind: a command to Postgres."),
			decl.Option("nth", decl.Count(&e.When.Nth, 1, 1_000_000_000), "1", "Which of the matching calls, counting from 1."),
		}
	})
	return []decl.Field{
		decl.Option("at", c.instant(&e.At), "", "When the entry fires."),
		decl.Option("every", decl.Period(&e.Every), "", "Repeats the entry at this interval."),
		decl.Option("until", c.instant(&e.Until), "", "The last time at which it may repeat. By default it repeats up to the end, but not at it."),
		decl.Option("when", when, "", "Instead of at: fires just after a call of the controller under test commits, before the controller receives the reply."),
		decl.Option("name", decl.Text(&e.Name).Where(validName), "", "A name to use in --set timeline.NAME.at=20s. An entry can also be named by its number, from 1."),
		decl.Option("note", decl.Text(&e.Note), "", "A line for the reader. An entry may be a note alone."),
		decl.Option("lanes", decl.List(&e.Lanes, decl.Text), "", "Limits the entry to these lanes."),
		decl.Option("skip", decl.Bool(&e.skip), "false", "Leaves the entry out, to see the run without it."),
	}
}

func (d *decoder) timeline(list *tree.Node, s *Scenario) []Entry {
	var entries []Entry
	named := map[string]bool{}
	for _, n := range list.Each() {
		if n.Kind != tree.Mapping {
			d.fail(n.Place, "a timeline entry cannot be "+n.Kind.String(), "write one such as {at: 10s, set: {replicas: 3}}")
			continue
		}
		e := d.entry(n, s)
		if e.Name != "" && named[e.Name] {
			d.fail(n.Get("name").Place, fmt.Sprintf("two entries are named %q", e.Name), "give each its own name")
		}
		named[e.Name] = true
		if !e.skip {
			entries = append(entries, e)
		}
	}
	d.checkRepeats(entries, s.Duration)
	return entries
}

func (d *decoder) entry(n *tree.Node, s *Scenario) Entry {
	e := Entry{Until: sim.Never, node: n, place: d.problem(n.Place, "", "")}
	kinds := d.kinds
	if kinds == nil {
		kinds = kube.WithDeclared(catalog.CallKinds(), d.declared)
	}
	fields := e.fields(d.clock, kinds)
	for _, a := range catalog.Actions() {
		fields = append(fields, decl.Option(a.Name, decodedSeparately("mapping"), "", ""))
	}
	before := d.failures
	d.mapping(n, "a timeline entry", fields, actionsWith)
	understood := d.failures == before && !d.clock.refused
	d.checkCutShort(n, "note")
	e.Note = strings.TrimSpace(e.Note)

	names := laneNames(s.Lanes)
	if lanes := n.Get("lanes"); lanes != nil && len(lanes.Each()) == 0 {
		d.warn(lanes.Place, "lanes is empty, so the entry fires in every lane", "name some lanes or, to leave the entry out, use skip: true")
	}
	for i, item := range n.Get("lanes").Each() {
		if item.Kind != tree.Scalar {
			continue
		}
		if lane := d.lane(names, item.Text, item.Place); lane >= 0 {
			e.Lanes[i] = names[lane]
		}
	}
	d.action(n, &e, s.Lanes)
	if understood {
		d.checkTiming(n, &e, s.Duration)
		if e.Action == nil && n.Find("note") == nil {
			d.fail(n.Place, "this entry does nothing", "add a note or an action, such as set: {replicas: 3}; check that the next line does not begin with a dash")
		}
	}

	content := tree.Node{Kind: tree.Mapping, Pairs: slices.DeleteFunc(slices.Clone(n.Pairs), func(p tree.Pair) bool {
		return !slices.Contains([]string{"at", "every", "when", e.ActionName}, p.Key) || p.Value.Kind == tree.Null && p.Key != e.ActionName
	})}
	e.Content = string(content.Sorted().AppendJSON(nil))
	return e
}

// actionsWith returns a hint for an action's option that is not indented under the action.
func actionsWith(key string) string {
	for _, a := range catalog.Actions() {
		if decl.Index(decl.FieldNames(a.New().Type().Fields()), key) >= 0 {
			return "it is an option of an action: indent it under the action's name"
		}
	}
	return ""
}

func (d *decoder) action(n *tree.Node, e *Entry, lanes []Lane) {
	for _, p := range n.Pairs {
		action := catalog.Action(p.Key)
		if action == nil || p.Key == e.ActionName {
			continue
		}
		if e.Action != nil {
			d.fail(p.Place, fmt.Sprintf("this entry has two actions, %s and %s", e.ActionName, p.Key), "give each an entry of its own, with the same at")
			continue
		}
		e.Action, e.ActionName = action.New(), p.Key
		e.options = p.Value
		if !d.options(p.Value, p.Key, e.Action) {
			continue
		}
		for j := range lanes {
			if problem := plant.CheckAction(e.Action, lanes[j].Plant); problem != nil && e.In(lanes[j].Name) {
				problem.What = p.Key + " does not apply: " + problem.What
				d.failIn(p.Value, problem)
			}
		}
	}
}

// options stores an action's options, and reports whether they are valid.
func (d *decoder) options(n *tree.Node, name string, action plant.Action) bool {
	before := d.failures
	if portable, ok := action.(plant.Portable); ok {
		portable.Among(d.kinds)
	} else if d.kinds != nil {
		d.fail(n.Place, name+" acts on loopsim's own plant, and a real reconciler has none",
			"use deletePod, crashPod, killPostgres, failNode, partition, or a fault in events, watches, calls or the process; to edit objects, add a Step in Go")
		return false
	}
	d.useKinds(action)
	d.value(n, name, action.Type())
	return d.failures == before
}

func (d *decoder) checkTiming(n *tree.Node, e *Entry, end sim.Time) {
	at, every, until := n.Get("at"), n.Get("every"), n.Get("until")
	switch {
	case at == nil && e.When == nil:
		d.fail(n.Place, "this entry does not say when it fires", "add at: with a time, or when: with a call")
	case at != nil && e.When != nil:
		d.fail(at.Place, "this entry has both at and when", "keep one of them")
	case every != nil && e.When != nil:
		d.fail(every.Place, "an entry with when fires once, and cannot repeat", "remove every, or use at")
	case until != nil && every == nil:
		d.fail(until.Place, "until ends a repetition, and this entry has no every", "add every or, to make a fault last, give the action a for")
	case e.Until < e.At:
		d.fail(until.Place, "until is before at", "make it "+d.clock.format(e.At)+" or later")
	case e.repeats(end) >= maxRepeats:
		d.fail(every.Place, fmt.Sprintf("this entry would repeat past the limit of %d times", maxRepeats), "lengthen every, or add until")
	case at != nil && e.At > end && end > 0 && !e.skip:
		d.warn(at.Place, fmt.Sprintf("this entry never fires: %s is after the end, %s", d.clock.format(e.At), d.clock.format(end)), "move it earlier, or lengthen duration")
	case at != nil && e.At == end && e.Action != nil && !e.skip:
		d.warn(at.Place, "this entry fires at the very end, too late for any controller to react", "move it earlier, or lengthen duration")
	}
}
