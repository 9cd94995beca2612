package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// Ground is a scenario cut down to one lane, for a program to add entries to. Its own
// timeline is over by its duration, so that it can be run for longer and left in peace.
type Ground struct {
	Scenario *Scenario
	Lane     *Lane
	// Alone is false if the other lanes had to stay, since the plant has a part for their sake.
	Alone bool

	root *tree.Node
}

// NewGround returns that of one of a scenario's lanes.
func NewGround(s *Scenario, lane *Lane) (*Ground, error) {
	g, err := newGround(s, lane, true)
	if err != nil || g.Scenario.Shape != s.Shape {
		return newGround(s, lane, false)
	}
	return g, nil
}

func newGround(s *Scenario, lane *Lane, alone bool) (*Ground, error) {
	root := s.Resolved.(*tree.Node).Clone()
	root.Pairs = slices.DeleteFunc(root.Pairs, func(p tree.Pair) bool {
		return slices.Contains([]string{"title", "chapter", "lesson", "expect", "try", "focus", "observed", "alerts"}, p.Key)
	})
	if endTimeline(root, s); alone {
		keepLanes(root, []string{lane.Name})
	}
	d := &decoder{file: s.Name}
	g := &Ground{Scenario: d.scenario(root, Options{}), Alone: alone, root: root}
	if len(d.errors) > 0 {
		return nil, d.errors
	}
	g.Lane = &g.Scenario.Lanes[slices.Index(laneNames(g.Scenario.Lanes), lane.Name)]
	return g, nil
}

// endTimeline leaves out the entries that never fire, and ends those that would go on.
func endTimeline(root *tree.Node, s *Scenario) {
	var kept []*tree.Node
	entries := s.Timeline
	for _, n := range root.Get("timeline").Each() {
		if skip := n.Get("skip"); skip != nil && skip.Text == "true" {
			continue
		}
		e := &entries[0]
		if entries = entries[1:]; e.When == nil && e.At > s.Duration {
			continue
		}
		if e.Every > 0 {
			n.Put("until", scalar(decl.FormatDuration(e.Last(s.Duration))))
		}
		if wave := n.Get("waveTraffic"); wave != nil && (wave.Get("for") == nil || wave.Get("for").Text == "forever") {
			wave.Put("for", scalar(decl.FormatDuration(s.Duration-e.At)))
		}
		kept = append(kept, n)
	}
	root.Put("timeline", &tree.Node{Kind: tree.List, Items: kept})
}

func scalar(text string) *tree.Node { return &tree.Node{Kind: tree.Scalar, Text: text} }

// Option is one of an action's. Several values make a list.
type Option struct {
	Key    string
	Values []string
}

// Deed is an action with its options, which is read once and may fire at any time.
type Deed struct {
	name   string
	action catalog.Action
	// inline is the options as a file has them, and content as an entry's Content does.
	inline, content string
}

// Deed reads an action. It fails if that does not apply to the lane's plant.
func (g *Ground) Deed(action string, options []Option) (*Deed, error) {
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
	deed := &Deed{name: action, action: catalog.Actions[slices.Index(catalog.Names(catalog.Actions), action)].New()}
	d := &decoder{file: action}
	if d.value(n, action, deed.action.Type()); len(d.errors) > 0 {
		return nil, d.errors
	}
	if problem := catalog.Misfit(deed.action, g.Lane.Plant); problem != nil {
		return nil, problem
	}
	deed.inline, deed.content = n.Inline(), strconv.Quote(action)+":"+string(n.Sorted().AppendJSON(nil))
	return deed, nil
}

// Timed is a deed that fires at a time or, if When has an Nth, on that call.
type Timed struct {
	*Deed
	At   sim.Time
	When Trigger
}

// Entry returns the very entry that reading its text would.
func (t *Timed) Entry() Entry {
	e := Entry{Until: sim.Never, Action: t.action, ActionName: t.name}
	if t.When.Nth > 0 {
		e.When, e.Content = &t.When, "{"+t.content+`,"when":`+string(t.When.node().Sorted().AppendJSON(nil))+"}"
		return e
	}
	at := `"at":"` + decl.FormatDuration(t.At) + `"`
	if e.At, e.Content = t.At, "{"+at+","+t.content+"}"; t.content < at {
		e.Content = "{" + t.content + "," + at + "}"
	}
	return e
}

// Text returns the entry's keys as a file has them: when it fires, and what it does.
func (t *Timed) Text() (when, what string) {
	if when = "at: " + decl.FormatDuration(t.At); t.When.Nth > 0 {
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

// Case is what a file adds to a ground. It expects the lane to break no invariant.
type Case struct {
	Title    string
	Duration time.Duration
	// Preface is a comment for the top, and Comments are parallel to Faults.
	Preface  string
	Faults   []Timed
	Comments []string
}

// File returns the text of a scenario file.
func (g *Ground) File(c Case) string {
	root := g.root.Clone()
	root.Pairs = slices.DeleteFunc(root.Pairs, func(p tree.Pair) bool { return p.Key == "name" || p.Key == "timeline" })
	root.Pairs = slices.Insert(root.Pairs, 0, tree.Pair{Key: "title", Value: scalar(c.Title)})
	root.Put("duration", scalar(decl.FormatDuration(c.Duration)))

	var b strings.Builder
	b.WriteString(comment("", c.Preface) + root.YAML())
	own := g.root.Get("timeline").Each()
	if len(own)+len(c.Faults) > 0 {
		b.WriteString("\ntimeline:\n")
	}
	for i, n := range own {
		if i == 0 {
			b.WriteString("  # The scenario's own entries.\n")
		}
		b.WriteString("  - " + n.Inline() + "\n")
	}
	names := g.freeNames(len(c.Faults))
	for i := range c.Faults {
		when, what := c.Faults[i].Text()
		fmt.Fprintf(&b, "%s  - name: %s\n    %s\n    %s\n", comment("  ", c.Comments[i]), names[i], when, what)
	}
	fmt.Fprintf(&b, "\n# What should hold, and does not: `loopsim run` exits 1 until it does.\nexpect:\n  %s: {violates: []}\n", scalar(g.Lane.Name).Inline())
	for i, name := range names {
		if i == 0 {
			b.WriteString("\ntry:\n")
		}
		fmt.Fprintf(&b, "  - {set: timeline.%s.skip=true, note: Without %[1]s.}\n", name)
	}
	return b.String()
}

// freeNames returns so many names for entries, which the ground's own do not have.
func (g *Ground) freeNames(n int) (names []string) {
	for i := 1; len(names) < n; i++ {
		name := "fault-" + strconv.Itoa(i)
		if !slices.ContainsFunc(g.Scenario.Timeline, func(e Entry) bool { return decl.Same(e.Name, name) }) {
			names = append(names, name)
		}
	}
	return names
}

// comment wraps paragraphs as YAML comments. Whatever they hold, no line escapes its #.
func comment(indent, text string) string {
	const width = 96
	var b strings.Builder
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if b.Len() > 0 {
			b.WriteString(indent + "#\n")
		}
		line := indent + "#"
		for _, word := range strings.FieldsFunc(paragraph, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }) {
			if len(line)+len(word) >= width && len(line) > len(indent)+1 {
				b.WriteString(line + "\n")
				line = indent + "#"
			}
			line += " " + word
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}
