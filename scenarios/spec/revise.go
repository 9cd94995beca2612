package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/parts"
	"github.com/loopsim/loopsim/scenarios/internal/pattern"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// reread returns the document that a run holds.
func reread(r *record.Recording) (*decoder, *tree.Node, error) {
	data, err := r.Scenario.MarshalJSON()
	if err != nil {
		return nil, nil, err
	}
	d := &decoder{file: r.Name, lines: tree.Lines(data), sealed: true}
	root, _ := tree.Parse(d.lines)
	if root == nil || root.Kind != tree.Mapping {
		return nil, nil, Problems{{File: r.Name, What: "this recording holds no scenario", Hint: "it can be viewed, but not run again"}}
	}
	return d, root, nil
}

func recordedLanes(r *record.Recording) []string {
	return decl.Names(r.Lanes, func(l record.Lane) string { return l.Name })
}

// keepLanes removes the other lanes, and every reference to them.
func keepLanes(root *tree.Node, keep []string) {
	gone := func(name string) bool { return !slices.Contains(keep, name) }
	all := root.Get("controllers").Each()
	names := decl.Names(all, itemName)
	kept := slices.DeleteFunc(all, func(n *tree.Node) bool { return gone(itemName(n)) })
	if len(kept) == len(names) {
		return
	}
	root.Put("controllers", &tree.Node{Kind: tree.List, Items: kept})
	removeKeys(root, "try")
	if figure := root.Get(figureKey); figure != nil {
		removeKeys(figure, "lanes", "highlight")
	}
	if expect := root.Get("expect"); expect != nil {
		expect.Pairs = slices.DeleteFunc(expect.Pairs, func(p tree.Pair) bool { return gone(p.Key) })
	}
	timelineLength := len(root.Get("timeline").Each())
	entries := slices.DeleteFunc(root.Get("timeline").Each(), func(entry *tree.Node) bool {
		lanes := entry.Get("lanes").Each()
		if len(lanes) == 0 {
			return false
		}
		lanes = slices.DeleteFunc(lanes, func(n *tree.Node) bool {
			i := decl.Index(names, n.Text)
			return i < 0 || gone(names[i])
		})
		entry.Put("lanes", &tree.Node{Kind: tree.List, Items: lanes})
		return len(lanes) == 0
	})
	keepSliders(root, keep, len(entries) == timelineLength)
	root.Put("timeline", &tree.Node{Kind: tree.List, Items: entries})
}

// keepSliders removes the sliders of the other lanes and, unless it is whole, those of the timeline.
func keepSliders(root *tree.Node, lanes []string, wholeTimeline bool) {
	sliders := slices.DeleteFunc(root.Get(slidersKey).Each(), func(n *tree.Node) bool {
		list, rest, _ := strings.Cut(textOf(cmp.Or(n.Get("vary"), n)), ".")
		name, _, _ := strings.Cut(rest, ".")
		return decl.Same(list, "controllers") && decl.Index(lanes, name) < 0 || decl.Same(list, "timeline") && !wholeTimeline
	})
	removeKeys(root, slidersKey)
	if len(sliders) > 0 {
		root.Put(slidersKey, &tree.Node{Kind: tree.List, Items: sliders})
	}
}

// Setting is something that --set can change, and what it is now.
type Setting struct {
	Path, Value string
	Topic       Topic
}

// Settings returns a lane's options, the world's delays, and the options of a transfer function or traffic. A
// setting that the lane overrides has the path of that override.
func Settings(r *record.Recording, lane *record.Lane) ([]Setting, error) {
	_, root, err := reread(r)
	if err != nil {
		return nil, err
	}
	var own *tree.Node
	for _, n := range root.Get("controllers").Each() {
		if itemName(n) == lane.Name {
			own = n
		}
	}
	var options, delays []Setting
	absent, standalone := absentKeys(r)
	prefix := "controllers." + lane.Name + "."
	var lists []string // a key within a list's items has no single value
	for _, t := range Flatten(Outline()) {
		section, _, _ := strings.Cut(t.Path, ".")
		option, isOption := strings.CutPrefix(t.Path, "controllers."+lane.Type+".")
		isTime := strings.HasPrefix(t.Takes, "delay") || strings.HasPrefix(t.Takes, "duration")
		switch {
		case len(t.Topics) > 0:
			if isOption && t.Takes == "list" {
				lists = append(lists, t.Path+".")
			}
		case slices.ContainsFunc(lists, func(list string) bool { return strings.HasPrefix(t.Path, list) }):
		case slices.ContainsFunc(absent, func(key string) bool { return strings.HasPrefix(t.Path, key) }):
		case option == fileKey || option == sourceKey || option == manifestKey || option == autoscalerKey || option == requestKey || option == "targetType":
		case isOption && standalone && option == "target", isOption && !standalone && option == "gain": // they are for the other plant
		case isOption:
			options = append(options, Setting{prefix + option, valueAt(own, option, t.Default), t})
		case !isTime && !isTunable(t.Path) || !slices.Contains([]string{"api", "plant", "clients", "traffic", "sensors"}, section):
		case valueAt(own, "override."+t.Path, "") != "":
			delays = append(delays, Setting{prefix + "override." + t.Path, valueAt(own, "override."+t.Path, ""), t})
		default:
			delays = append(delays, Setting{t.Path, valueAt(root, t.Path, t.Default), t})
		}
	}
	slices.SortStableFunc(delays, func(a, b Setting) int { return strings.Compare(a.Topic.Path[:1], b.Topic.Path[:1]) })
	unusedList := func(s Setting) bool { return s.Value == "" && strings.HasPrefix(s.Topic.Takes, "list") }
	return slices.DeleteFunc(append(options, delays...), unusedList), nil
}

// isTunable reports whether a key belongs to a part that offers all its options.
func isTunable(path string) bool {
	return slices.ContainsFunc(parts.All, func(p *plant.Part) bool {
		return p.Tunable && slices.ContainsFunc(p.Keys, func(key string) bool { return strings.HasPrefix(path, key+".") })
	})
}

// absentKeys returns the keys that would change which parts a run's plant has, and reports whether the plant is a
// standalone part.
func absentKeys(r *record.Recording) (keys []string, standalone bool) {
	for _, p := range parts.All {
		switch {
		case p.Noun == "" || len(p.Signals) == 0:
		case !slices.ContainsFunc(r.Signals, func(s decl.Signal) bool { return s.Name == p.Signals[0].Name }):
			keys = append(keys, p.Keys...)
		case p.Standalone != nil:
			return keysIgnoredBy(p), true
		}
	}
	return keys, false
}

func valueAt(n *tree.Node, path, otherwise string) string {
	n = nodeAt(n, path)
	if n == nil {
		return otherwise
	}
	return quotedQuantity().ReplaceAllString(n.Inline(), "$1")
}

// quotedQuantity matches a quantity that a recording stores in quotes, and that a person would write without them.
var quotedQuantity = pattern.Lazy(`"(-?[0-9][0-9a-zA-Z.%/+-]*)"`)
