package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/controllers/star"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// fields declares the keys of every controller, beside its type's options.
func (c *Controller) fields(declared ...*kube.Kind) []decl.Field {
	return slices.Concat([]decl.Field{
		decl.Required("type", decl.Word(&c.Type, catalog.TypeNames()...), "The controller's design. A type name alone can be given instead of the mapping."),
		decl.Option("name", decl.Text(&c.Name).Where(validName), "", "The lane's name in results: unique, and without dots. By default it is the type."),
	}, c.Deployed.Fields(), []decl.Field{c.Deployed.RoleField(api.Resources(declared))})
}

// laneFields declares the keys that only a controller under test has.
func laneFields() []decl.Field {
	return []decl.Field{
		decl.Option("override", decodedSeparately("mapping"), "", "Keys of cluster, plant, clients, traffic, probes, webhook, objects, api and sensors that differ in this lane."),
		decl.Option("alongside", decodedSeparately("list of controllers"), "", "This lane's own controllers alongside, instead of the scenario's."),
	}
}

func validName(name string) *decl.Problem {
	switch {
	case strings.Contains(name, "."):
		return &decl.Problem{What: fmt.Sprintf("%q has a dot, which would split it in a --set path", name), Hint: "use " + strings.ReplaceAll(name, ".", "-")}
	case strings.TrimSpace(name) == "" || strings.ContainsFunc(name, unicode.IsControl):
		return &decl.Problem{What: fmt.Sprintf("%q cannot be a name", name), Hint: "use a word or a few, on one line"}
	}
	return nil
}

func laneNames(lanes []Lane) []string {
	return decl.Names(lanes, func(l Lane) string { return l.Name })
}

// lane returns the index of the named lane. If there is none, it reports an error and returns -1.
func (d *decoder) lane(names []string, name string, at tree.Place) int {
	i := decl.Index(names, name)
	if i < 0 && len(names) > 0 {
		d.fail(at, fmt.Sprintf("unknown lane %q", name), decl.Suggest(name, names))
	}
	return i
}

func (d *decoder) lanes(root *tree.Node, world World) []Lane {
	list := root.Get("controllers")
	items := list.Each()
	if list != nil && len(items) == 0 {
		d.fail(list.Place, "controllers is empty", "list at least one, such as [edge, level]")
	}
	shared := d.alongside(root.Get("alongside"))
	var lanes []Lane
	for i, n := range items {
		lane := Lane{Controller: d.controller(n, laneFields()), World: world, Position: i, Alongside: shared}
		if lane.Design != nil && slices.Contains(laneNames(lanes), lane.Name) {
			d.failIn(n, &decl.Problem{Key: "name", What: fmt.Sprintf("two lanes are named %q", lane.Name),
				Hint: fmt.Sprintf("give each its own name, as in {name: %s-2, type: %s}", lane.Name, lane.Type)})
		}
		if own := n.Get("alongside"); own != nil {
			lane.Alongside = d.alongside(own)
		}
		lane.Alongside = withUniqueNames(lane.Name, lane.Alongside)
		if override := n.Get("override"); override != nil {
			lane.World = d.override(root, override)
		}
		d.warnOfConflicts(n, &lane)
		lanes = append(lanes, lane)
	}
	return lanes
}

// warnOfConflicts warns about options that are valid, but do not work together.
func (d *decoder) warnOfConflicts(n *tree.Node, lane *Lane) {
	if ttl := n.Get("ttl"); ttl != nil && textOf(n.Get("guard")) != "expectations" {
		d.warn(ttl.Place, "ttl has no effect without guard: expectations", "add that guard, or remove ttl")
	}
	if shards := n.Get("shards"); shards != nil && lane.Deployed.Shards > max(lane.Plant.Namespaces, 1) {
		d.warn(shards.Place, fmt.Sprintf("there are %d shards for %s, so some have nothing to do", lane.Deployed.Shards, record.Plural(max(lane.Plant.Namespaces, 1), "namespace")),
			"raise cluster.namespaces, or lower shards")
	}
	if counts := n.Get("counts"); counts != nil && counts.Text == "ready" && plant.OptionsOf[pods.Options](&lane.Plant).Ready.Period == 0 && lane.Type != "watchdog" {
		d.warn(counts.Place, "the ready sensor has no period, so every read is a new sample",
			"this lane will create Pods continuously until some are ready; to take periodic samples, add sensors: {ready: {period: 5s}}")
	}
}

func (d *decoder) alongside(list *tree.Node) []Controller {
	items := list.Each()
	if len(items) > maxLanes {
		d.fail(items[maxLanes].Place, fmt.Sprintf("this controller is past the limit of %d", maxLanes), "list fewer")
		return nil
	}
	others := make([]Controller, len(items))
	for i, n := range items {
		quiet := true
		others[i] = d.controller(n, alongsideFields(&quiet))
		others[i].Restless = !quiet
	}
	return others
}

// alongsideFields declares the keys that only a controller alongside has.
func alongsideFields(goesQuiet *bool) []decl.Field {
	return []decl.Field{
		decl.Option("goesQuiet", decl.Bool(goesQuiet), "true", "Only for a controller alongside. With false, its writes do not break goes-quiet, which is useful for a heartbeat."),
	}
}

// withUniqueNames returns the controllers alongside, renamed where a name equals the lane's or another
// controller's.
func withUniqueNames(lane string, others []Controller) []Controller {
	others = slices.Clone(others)
	taken := map[string]bool{lane: true}
	for i := range others {
		for base, n := others[i].Name, 2; taken[others[i].Name]; n++ {
			others[i].Name = fmt.Sprintf("%s#%d", base, n)
		}
		taken[others[i].Name] = true
	}
	return others
}

func (d *decoder) controller(n *tree.Node, more []decl.Field) Controller {
	expandScript(n)
	if n.Kind == tree.Scalar {
		n.Wrap("type")
	}
	var c Controller
	types := catalog.TypeNames()
	if n.Get("type") == nil {
		remedy := "add type: with " + decl.Or(types)
		if len(n.Pairs) > 0 && decl.Index(types, n.Pairs[0].Key) >= 0 {
			remedy = fmt.Sprintf("write {type: %s}, with its options beside the type", n.Pairs[0].Key)
		}
		d.fail(n.Place, "this controller has no type", remedy)
		return Controller{Name: itemName(n)}
	}
	typ := n.Get("type")
	i := decl.Index(types, typ.Text)
	if i < 0 { // its options cannot be checked, but its name can still be referred to
		d.fail(typ.Place, fmt.Sprintf("unknown controller type %q", typ.Text), decl.Suggest(typ.Text, types))
		if near := decl.Nearest(typ.Text, types); near != "" && n.Get("name") == nil {
			return Controller{Name: near}
		}
		return Controller{Name: itemName(n)}
	}
	c.Name, c.Design = types[i], catalog.Types[i].New()
	if c.Name == catalog.Autoscaler {
		d.manifest(n)
	}
	before := d.failures
	if script, ok := c.Design.(*star.Design); ok {
		if program := d.script(n); program != nil {
			script.Use(program)
		}
	}
	d.mapping(n, "a controller of type "+types[i], slices.Concat(c.fields(d.declared...), options(catalog.Types[i], c.Design), more), typesWith)
	if problem := c.Design.Role().Invalid; problem != nil && d.failures == before {
		d.failIn(n, problem)
	}
	return c
}

// options declares the options of a controller type.
func options(t catalog.Type, design controllers.Design) []decl.Field {
	if t.Name == catalog.Autoscaler {
		return append(manifestFields(), design.Fields()...)
	}
	if t.Name == catalog.Script {
		return append(scriptFields(), design.Fields()...)
	}
	return design.Fields()
}

// typesWith returns a hint for an option that belongs to other controller types.
func typesWith(key string) string {
	var types []string
	for _, t := range catalog.Types {
		if decl.Index(decl.FieldNames(options(t, t.New())), key) >= 0 {
			types = append(types, t.Name)
		}
	}
	if types == nil {
		return ""
	}
	return "remove it: it is an option of " + decl.And(types)
}

// itemName returns the name of a controller or a timeline entry.
func itemName(n *tree.Node) string { return cmp.Or(n.Get("name"), n.Get("type"), n).Text }

// override returns the scenario's world with a lane's changes.
func (d *decoder) override(root, override *tree.Node) World {
	w := World{Plant: plant.Config{Kinds: d.declared}}
	base := &tree.Node{Kind: tree.Mapping, Place: override.Place}
	for _, f := range w.fields() {
		if section := root.Get(f.Name); section != nil {
			base.Put(f.Name, section.Clone())
		}
	}
	markData(override)
	d.value(merge(base, override.Clone(), decl.Mapping(w.fields)), "override", decl.Mapping(func() []decl.Field { return d.clock.withAges(w.fields()) }))
	return w
}
