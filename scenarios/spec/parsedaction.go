package spec

import (
	"strconv"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// Option is one option of an action. Several values make a list.
type Option struct {
	Key    string
	Values []string
}

// ParsedAction is an action with its options, which is read once and may fire at any time.
type ParsedAction struct {
	name   string
	action plant.Action
	// inline is the options as a file writes them. content is the options as in [Entry.Content].
	inline, content string
}

// ParsedAction reads an action. It fails if that does not apply to the lane's plant.
func (g *BaseScenario) ParsedAction(action string, options []Option) (*ParsedAction, error) {
	parsed, err := parseAction(&decoder{file: action, declared: g.Lane.Plant.Kinds}, action, options)
	if err != nil {
		return nil, err
	}
	if problem := plant.CheckAction(parsed.action, g.Lane.Plant); problem != nil {
		return nil, problem
	}
	return parsed, nil
}

// ParseAction reads an action that may name the given kinds. If kinds is nil, it may name the built-in kinds.
func ParseAction(action string, options []Option, kinds []*kube.Kind) (*ParsedAction, error) {
	return parseAction(&decoder{file: action, kinds: kinds}, action, options)
}

func parseAction(d *decoder, action string, options []Option) (*ParsedAction, error) {
	n := &tree.Node{Kind: tree.Mapping}
	for _, o := range options {
		value := scalar(o.Values[0])
		if len(o.Values) > 1 {
			value = &tree.Node{Kind: tree.List}
			for _, text := range o.Values {
				value.Items = append(value.Items, scalar(text))
			}
		}
		n.Put(o.Key, value)
	}
	parsed := &ParsedAction{name: action, action: catalog.Action(action).New()}
	valid := d.options(n, action, parsed.action)
	if !valid {
		return nil, d.errors
	}
	parsed.inline, parsed.content = n.Inline(), strconv.Quote(action)+":"+string(n.Sorted().AppendJSON(nil))
	return parsed, nil
}

// Timed is an action that fires at a time or, if When has an Nth, on that call.
type Timed struct {
	*ParsedAction
	At   sim.Time
	When Trigger
}

// Entry returns the same entry that parsing its text would.
func (t *Timed) Entry() Entry {
	e := Entry{Until: sim.Never, Action: t.action, ActionName: t.name}
	if t.When.Nth > 0 {
		e.When, e.Content = &t.When, "{"+t.content+`,"when":`+string(t.When.node().Sorted().AppendJSON(nil))+"}"
		return e
	}
	at := `"at":"` + decl.FormatDuration(t.At) + `"`
	e.At, e.Content = t.At, "{"+at+","+t.content+"}"
	if t.content < at {
		e.Content = "{" + t.content + "," + at + "}"
	}
	return e
}

// Text returns the entry's keys as a file has them: when it fires, and what it does.
func (t *Timed) Text() (when, what string) {
	when = "at: " + decl.FormatDuration(t.At)
	if t.When.Nth > 0 {
		when = "when: " + t.When.node().Inline()
	}
	return when, t.name + ": " + t.inline
}

func (t *Trigger) node() *tree.Node {
	n := &tree.Node{Kind: tree.Mapping}
	if t.Command != "" {
		n.Put("command", scalar(string(t.Command)))
	} else {
		if t.Verbs != kube.AnyVerbs {
			n.Put("verb", scalar(t.Verbs.String()))
		}
		if t.Kind != nil {
			n.Put("kind", scalar(t.Kind.Name))
		}
	}
	n.Put("nth", &tree.Node{Kind: tree.Scalar, Text: strconv.Itoa(t.Nth), Literal: true})
	return n
}
