package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
)

// BaseScenario is a scenario reduced to one lane, to which a program can add timeline entries. Its own entries all
// end within its duration, so a longer run is undisturbed after that.
type BaseScenario struct {
	Scenario *Scenario
	Lane     *Lane
	// Alone is false if the other lanes had to stay, because they need a part of the plant.
	Alone bool

	root *tree.Node
}

// NewBaseScenario returns the base scenario for one lane.
func NewBaseScenario(s *Scenario, lane *Lane) (*BaseScenario, error) {
	g, err := newBaseScenario(s, lane, true)
	if err != nil || !g.Scenario.Equal(s.Shape) {
		return newBaseScenario(s, lane, false)
	}
	return g, nil
}

func newBaseScenario(s *Scenario, lane *Lane, alone bool) (*BaseScenario, error) {
	root := s.Resolved.(*tree.Node).Clone()
	removeKeys(root, "title", "chapter", "lesson", "expect", objectivesKey, "try", figureKey, slidersKey, "focus", "observed", "alerts")
	endTimeline(root, s)
	if alone {
		keepLanes(root, []string{lane.Name})
	}
	d := &decoder{file: s.Name}
	g := &BaseScenario{Scenario: d.scenario(root, Options{}), Alone: alone, root: root}
	if len(d.errors) > 0 {
		return nil, d.errors
	}
	g.Lane = &g.Scenario.Lanes[slices.Index(laneNames(g.Scenario.Lanes), lane.Name)]
	return g, nil
}

// endTimeline removes the entries that never fire, and ends those that would last beyond the duration.
func endTimeline(root *tree.Node, s *Scenario) {
	var kept []*tree.Node
	entries := s.Timeline
	for _, n := range root.Get("timeline").Each() {
		if textOf(n.Get("skip")) == "true" {
			continue
		}
		e := &entries[0]
		entries = entries[1:]
		if e.When == nil && e.At > s.Duration {
			continue
		}
		if e.Every > 0 {
			n.Put("until", scalar(decl.FormatDuration(e.Last(s.Duration))))
		}
		if options := n.Get(e.ActionName); e.Action != nil && catalog.Action(e.ActionName).Endless && (options.Get("for") == nil || options.Get("for").Text == "forever") {
			options.Put("for", scalar(decl.FormatDuration(s.Duration-e.At)))
		}
		kept = append(kept, n)
	}
	root.Put("timeline", &tree.Node{Kind: tree.List, Items: kept})
}

// Case is what a saved counterexample adds to a base scenario. It expects the lane to break no invariant.
type Case struct {
	Title    string
	Duration time.Duration
	// Preface is a comment for the top, and Comments are parallel to Faults.
	Preface  string
	Faults   []Timed
	Comments []string
}

// File returns the text of a scenario file.
func (g *BaseScenario) File(c Case) string {
	root := g.root.Clone()
	removeKeys(root, "name", "timeline")
	root.Pairs = slices.Insert(root.Pairs, 0, tree.Pair{Key: "title", Value: scalar(c.Title)})
	root.Put("duration", scalar(decl.FormatDuration(c.Duration)))

	var b strings.Builder
	names := freeNames(g.Scenario.Timeline, len(c.Faults))
	b.WriteString(comment("", c.Preface) + root.YAML() + timelineText(g.root.Get("timeline").Each(), c.Faults, c.Comments, names))
	fmt.Fprintf(&b, "\n# What should hold, and does not: `loopsim run` exits 1 until it does.\nexpect:\n  %s: {violates: []}\n", scalar(g.Lane.Name).Inline())
	for i, name := range names {
		if i == 0 {
			b.WriteString("\ntry:\n")
		}
		fmt.Fprintf(&b, "  - {set: timeline.%s.skip=true, note: Without %[1]s.}\n", name)
	}
	return b.String()
}

// timelineText writes a scenario's own entries, and then some faults with their comments and names.
func timelineText(own []*tree.Node, faults []Timed, comments, names []string) string {
	var b strings.Builder
	if len(own)+len(faults) > 0 {
		b.WriteString("\ntimeline:\n")
	}
	for i, n := range own {
		if i == 0 {
			b.WriteString("  # The scenario's own entries.\n")
		}
		b.WriteString("  - " + n.Inline() + "\n")
	}
	for i := range faults {
		when, what := faults[i].Text()
		fmt.Fprintf(&b, "%s  - name: %s\n    %s\n    %s\n", comment("  ", comments[i]), names[i], when, what)
	}
	return b.String()
}

// freeNames returns n entry names that the timeline does not use.
func freeNames(timeline []Entry, n int) (names []string) {
	for i := 1; len(names) < n; i++ {
		name := "fault-" + strconv.Itoa(i)
		if !slices.ContainsFunc(timeline, func(e Entry) bool { return decl.Same(e.Name, name) }) {
			names = append(names, name)
		}
	}
	return names
}

// comment wraps paragraphs as YAML comments. Every line starts with #, whatever the paragraphs contain.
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
