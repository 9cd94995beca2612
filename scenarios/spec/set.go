package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/plant/custom"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
)

// set makes one PATH=VALUE setting. It only edits the document: a wrong key or
// value is then found as it would be in the file, and blamed on the flag.
func (d *decoder) set(root *tree.Node, setting string) {
	flag := "--set " + setting
	at := tree.Place{Flag: flag}
	path, text, _ := strings.Cut(setting, "=")
	keys := strings.Split(strings.TrimSpace(path), ".")
	if strings.TrimSpace(text) == "" || slices.Contains(keys, "") {
		d.fail(at, "a setting is PATH=VALUE", "write one such as api.watchDelay.Pod=4s or controllers.level.resync=off")
		return
	}
	value, errs := tree.ParseFlag(flag, text)
	d.failAll(errs)
	if value == nil {
		return
	}
	if decl.Same(keys[0], "expect") && len(keys) > 3 { // a metric's name has a dot of its own
		keys = slices.Replace(keys, 2, 4, keys[2]+"."+keys[3])
	}
	if decl.Same(keys[0], objectivesKey) && len(keys) > 2 && decl.Index([]string{"atLeast", "atMost"}, keys[2]) < 0 {
		keys = slices.Replace(keys, 1, 3, keys[1]+"."+keys[2])
	}

	target, t := root, decl.Mapping(func() []decl.Field { return new(Scenario).fields(new(World)) })
	for len(keys) > 1 && decl.Index([]string{"controllers", "alongside", "timeline", "alerts", custom.ObjectsKey}, keys[0]) >= 0 {
		if len(keys) == 2 {
			d.fail(at, "the path is incomplete", fmt.Sprintf("add a key, as in %s.KEY=VALUE", path))
			return
		}
		list := decl.Fold(keys[0])
		target = d.item(target.Get(list), list, keys[1], at)
		if target == nil {
			return
		}
		t, keys = itemType(target, list), keys[2:]
	}
	if list := root.Get(invariantsKey); target == root && len(keys) > 1 && decl.Same(keys[0], invariantsKey) && list != nil && list.Kind == tree.List {
		target = d.listedInvariant(list, keys[1], at)
		if target == nil {
			return
		}
		t, keys = decl.Type{}, keys[2:]
	}
	for _, key := range slices.Backward(keys) {
		value.Wrap(key)
	}
	*target = *merge(target, value, t)
}

// checkMasked warns of a setting of the world that every lane overrides.
func (d *decoder) checkMasked(root *tree.Node, settings []string) {
	lanes := root.Get("controllers").Each()
	for _, setting := range settings {
		path, _, _ := strings.Cut(setting, "=")
		path = strings.TrimSpace(path)
		open := func(lane *tree.Node) bool {
			own := nodeAt(lane.Get("override"), path)
			return own == nil || own.Kind != tree.Scalar
		}
		if len(lanes) > 0 && !slices.ContainsFunc(lanes, open) {
			d.warn(tree.Place{Flag: "--set " + setting}, path+" has no effect: every lane overrides it", "set a lane's own, as in controllers."+itemName(lanes[0])+".override."+path)
		}
	}
}

// item finds a controller or a timeline entry by name, or an entry by number.
func (d *decoder) item(list *tree.Node, listName, name string, at tree.Place) *tree.Node {
	items := list.Each()
	names := decl.Names(items, itemName)
	if listName == custom.ObjectsKey {
		names = decl.Names(items, seedName)
	}
	i := decl.Index(names, name)
	if number, err := strconv.Atoi(name); i < 0 && (listName == "timeline" || listName == custom.ObjectsKey) && err == nil && number >= 1 && number <= len(items) {
		i = number - 1
	}
	if i < 0 {
		remedy := "the scenario has none"
		names = slices.DeleteFunc(names, func(n string) bool { return n == "" })
		if len(names) > 0 {
			remedy = decl.Suggest(name, names)
		}
		if listName == "timeline" && len(items) > 0 && decl.Nearest(name, names) == "" {
			remedy = "use " + decl.Or(append(names, fmt.Sprintf("an entry's number, 1 to %d", len(items))))
		}
		d.fail(at, fmt.Sprintf("nothing in %s is named %q", listName, name), remedy)
		return nil
	}
	n := items[i]
	if (listName == "controllers" || listName == "alongside") && n.Get("name") == nil { // so that it keeps its name if its type is set
		if n.Kind == tree.Scalar {
			n.Wrap("type")
		}
		types := catalog.TypeNames()
		if t := decl.Index(types, names[i]); t >= 0 {
			n.Put("name", scalarAt(types[t], n.Place))
		}
	}
	return n
}

// itemType returns as much of an item's type as merge needs.
func itemType(n *tree.Node, listName string) decl.Type {
	fields := []decl.Field{{Name: "override", Type: decl.Mapping(new(World).fields)}}
	if listName == "timeline" {
		for _, a := range catalog.Actions() {
			if n.Find(a.Name) != nil {
				fields = append(fields, decl.Field{Name: a.Name, Type: a.New().Type()})
			}
		}
	}
	return decl.Mapping(func() []decl.Field { return fields })
}

// merge merges one value into another of the same type. Mappings merge key by key, and any other value replaces
// the old one. It may change base.
func merge(base, over *tree.Node, t decl.Type) *tree.Node {
	if over.Kind == tree.Null && base != nil {
		return base
	}
	if base == nil || over.Kind != tree.Mapping || isShorthand(over, t) && !isShorthand(base, t) {
		return over
	}
	if isShorthand(over, t) {
		return merge(base, over, typeOf(t, t.Shorthand))
	}
	if isShorthand(base, t) {
		base.Wrap(t.Shorthand)
	}
	if base.Kind != tree.Mapping {
		return over
	}
	merged := map[string]bool{} // a key that over has twice stays twice, to be refused
	for _, p := range over.Pairs {
		for _, form := range t.Forms {
			if decl.Index(form, p.Key) >= 0 { // a uniform delay's keys give way to a log-normal's
				base.Pairs = slices.DeleteFunc(base.Pairs, func(old tree.Pair) bool { return decl.Index(form, old.Key) < 0 })
			}
		}
		if old := base.Find(p.Key); old != nil && !merged[decl.Fold(p.Key)] {
			old.Value = merge(old.Value, p.Value, typeOf(t, p.Key))
		} else {
			base.Pairs = append(base.Pairs, p)
		}
		merged[decl.Fold(p.Key)] = true
	}
	return base
}
