package spec

import (
	"fmt"

	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Revision is a change to a scenario: a setting, or an action.
type Revision struct {
	// Set, unless empty, is a setting: PATH=VALUE.
	Set string
	// Action, unless empty, is added to the timeline with these Options, as a
	// file writes them, to fire At a time.
	Action, Options string
	At              record.Time
	// Lanes, unless empty, are the only lanes in which the action fires.
	Lanes []string
}

// Document is a resolved scenario that has been read once, and can be revised many times. It holds its own scripts
// and samples, and neither it nor a revision can name a file.
type Document struct {
	name    string
	lines   []string
	root    *tree.Node
	scripts scripts
	// changed means that the document already differs from the one that its expect and try were about.
	changed bool
}

// ReadDocument reads the text of [Scenario.Resolved]. An error is always [Problems].
func ReadDocument(name string, resolved []byte) (*Document, error) {
	d, doc := &decoder{file: name, sealed: true}, &Document{name: name}
	_, err := read(d, resolved, func(_ *decoder, root *tree.Node) { doc.root = root })
	if err != nil {
		return nil, err
	}
	doc.lines = d.lines
	return doc, nil
}

// DocumentOf returns the scenario of a run, with only the lanes that the run has.
func DocumentOf(r *record.Recording) (*Document, error) {
	d, root, err := reread(r)
	if err != nil {
		return nil, err
	}
	keepLanes(root, recordedLanes(r))
	return &Document{name: r.Name, lines: d.lines, root: root, changed: len(r.Changes) > 0}, nil
}

// Scenario returns the scenario with some revisions. The settings are made first, and then the actions are added
// at the end of the timeline, in order. A changed scenario has no expect or try, which were about the original.
func (doc *Document) Scenario(revisions ...Revision) (*Scenario, error) {
	s, _, err := doc.revise(revisions)
	return s, err
}

// YAML returns the same scenario as the text of a file.
func (doc *Document) YAML(revisions ...Revision) (string, error) {
	_, root, err := doc.revise(revisions)
	if err != nil {
		return "", err
	}
	return root.YAML(), nil
}

func (doc *Document) decoder() *decoder {
	return &decoder{file: doc.name, lines: doc.lines, sealed: true, scripts: &doc.scripts}
}

func (doc *Document) revise(revisions []Revision) (*Scenario, *tree.Node, error) {
	d, root := doc.decoder(), doc.root.Clone()
	var o Options
	for _, r := range revisions {
		if r.Set != "" {
			o.Set = append(o.Set, r.Set)
		}
		if r.Action != "" {
			o.entries = append(o.entries, d.injectedEntry(r))
		}
	}
	if len(d.errors) > 0 {
		return nil, nil, d.errors
	}
	if doc.changed || len(o.Set)+len(o.entries) > 0 {
		removeKeys(root, "expect", "try")
	}
	s := d.scenario(root, o)
	if len(d.errors) > 0 {
		return nil, nil, d.errors
	}
	s.Warnings, s.Changes = d.warnings, nil // it is the same scenario as its YAML, in which the settings are made
	return s, root, nil
}

// injectedEntry returns the timeline entry of a revision's action. If that fails, the decoder has an error.
func (d *decoder) injectedEntry(r Revision) *tree.Node {
	place := tree.Place{Flag: r.Action}
	if catalog.Action(r.Action) == nil {
		var names []string
		for _, a := range catalog.Actions() {
			names = append(names, a.Name)
		}
		d.fail(place, fmt.Sprintf("there is no action %q", r.Action), decl.Suggest(r.Action, names))
		return nil
	}
	entry, errs := tree.ParseFlag(r.Action, fmt.Sprintf("{at: %s, %s: %s }", r.At.Exact(), r.Action, r.Options))
	d.failAll(errs)
	if entry == nil {
		return nil
	}
	if len(entry.Pairs) != 2 {
		d.fail(place, "these are not the options of one action", "write them in one pair of braces, such as {for: 30s}")
	}
	if len(r.Lanes) > 0 {
		lanes := &tree.Node{Kind: tree.List, Place: place}
		for _, name := range r.Lanes {
			lanes.Items = append(lanes.Items, scalarAt(name, place))
		}
		entry.Put("lanes", lanes)
	}
	return entry
}

// Revise returns the scenario of a run, changed, as the text of a file.
func Revise(r *record.Recording, change Revision) (string, error) {
	doc, err := DocumentOf(r)
	if err != nil {
		return "", err
	}
	return doc.YAML(change)
}
