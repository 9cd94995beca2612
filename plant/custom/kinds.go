package custom

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

const (
	maxKinds        = 32
	maxFieldSignals = 8
)

// SignalPattern matches the name of a signal that a scenario declares.
const SignalPattern = `[a-z][A-Za-z0-9]{0,63}`

func matches(pattern, text string) bool {
	ok, _ := regexp.MatchString(pattern, text) // the patterns are constants
	return ok
}

// declarations is what the key kinds declares, beside the kinds themselves.
type declarations struct{ gauges []gauge }

// gauge is a signal that counts the objects of a kind, or sums one of their fields.
type gauge struct {
	decl.Signal
	kind *kube.Kind
	// path is nil for the count. Otherwise it starts with spec or status.
	path []string
}

func gaugesOf(c *plant.Config) []gauge { return plant.OptionsOf[declarations](c).gauges }

// Signals returns the signals that a scenario's kinds declare.
func Signals(c *plant.Config) (signals []decl.Signal) {
	if c.Kinds == nil {
		return nil
	}
	for _, g := range gaugesOf(c) {
		signals = append(signals, g.Signal)
	}
	return signals
}

func kindsField(c *plant.Config) []decl.Field {
	list := decl.Type{Name: "list", Item: func() decl.Type { return new(definition).declare(c) }}
	return []decl.Field{decl.Option(KindsKey, list, "",
		"The scenario's own kinds, up to 32, with free-form spec and status. Scripts, faults and triggers can name them. If nothing else in the scenario needs a PostgresCluster, there is none.")}
}

// definition is one item of the key kinds.
type definition struct {
	name, plural string
	shortNames   []string
	signals      map[string]any
}

func (d *definition) declare(c *plant.Config) decl.Type {
	signals := decl.Type{Name: "fields by signal", Data: func(fields map[string]any) *decl.Problem {
		d.signals = fields
		return nil
	}}
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("name", decl.Text(&d.name), "The kind's name, such as Order. A name alone can be given instead of the mapping."),
			decl.Option("plural", decl.Text(&d.plural), "", "The signal that counts its objects, apart from terminating ones. By default it is the plural of the name, such as orders."),
			decl.Option("shortNames", decl.List(&d.shortNames, decl.Text), "", "Other names for the kind."),
			decl.Option("signals", signals, "", "Up to 8 more signals, each the sum of a field over the kind's objects: {issued: status.issued}. True counts as 1, a list or a map as its length, and anything else that is not a number as 0."),
		}
	}).Short("name").Checked(func() *decl.Problem { return d.addTo(c) })
}

func (d *definition) addTo(c *plant.Config) *decl.Problem {
	switch {
	case !matches(kube.KindPattern, d.name):
		return &decl.Problem{Key: "name", What: fmt.Sprintf("%q is not a valid kind name", d.name), Hint: "use up to 63 letters and digits that start with a capital, such as Order"}
	case slices.ContainsFunc(c.Kinds, func(k *kube.Kind) bool { return decl.Same(k.Name, d.name) }):
		return &decl.Problem{Key: "name", What: "two kinds are named " + d.name, Hint: "remove one, or rename it"}
	case len(c.Kinds) == maxKinds:
		return &decl.Problem{What: fmt.Sprintf("this kind is past the limit of %d", maxKinds), Hint: "declare fewer"}
	}
	kind := kube.Define(d.name, kube.Traits[kube.Document, kube.Document]{
		Aliases: d.shortNames, Counted: cmp.Or(d.plural, pluralOf(d.name)), State: describeState, Describe: describeChange,
		Notable: func(_, _ kube.Document) bool { return true },
	}).Kind
	kind.Declared = true
	c.Kinds = append(c.Kinds, kind)
	count := decl.Signal{Name: kind.Counted, Unit: decl.Objects, Doc: d.name + " objects that are not terminating."}
	if problem := addGauge(c, "plural", gauge{Signal: count, kind: kind}); problem != nil {
		return problem
	}
	if len(d.signals) > maxFieldSignals {
		return &decl.Problem{Key: "signals", What: fmt.Sprintf("this kind is past the limit of %d signals", maxFieldSignals), Hint: "list fewer"}
	}
	for _, name := range slices.Sorted(maps.Keys(d.signals)) {
		text, _ := d.signals[name].(string)
		if !matches(`^(spec|status)(\.[\w/-]+)+$`, text) {
			return &decl.Problem{Key: "signals", What: fmt.Sprintf("the signal %q names no field", name), Hint: "give a path that starts with spec or status, such as status.issued"}
		}
		sum := decl.Signal{Name: name, Doc: fmt.Sprintf("The sum of %s over the %s objects.", text, d.name)}
		if problem := addGauge(c, "signals", gauge{sum, kind, strings.Split(text, ".")}); problem != nil {
			return problem
		}
	}
	return nil
}

func addGauge(c *plant.Config, key string, g gauge) *decl.Problem {
	all := plant.OptionsOf[declarations](c)
	switch {
	case !matches("^"+SignalPattern+"$", g.Name):
		return &decl.Problem{Key: key, What: fmt.Sprintf("%q is not a valid signal name", g.Name), Hint: "use up to 64 letters and digits that start with a lowercase letter, such as openOrders"}
	case slices.ContainsFunc(all.gauges, func(other gauge) bool { return decl.Same(other.Name, g.Name) }):
		return &decl.Problem{Key: key, What: "two signals are named " + g.Name, Hint: "choose another name under " + key}
	}
	all.gauges = append(all.gauges, g)
	return nil
}

// pluralOf returns the English plural of a kind's name in lower camel case: DNSEntry gives dnsEntries.
func pluralOf(kind string) string {
	capitals := len(kind) - len(strings.TrimLeft(kind, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	if capitals > 1 && capitals < len(kind) {
		capitals-- // the last capital starts the next word
	}
	name := strings.ToLower(kind[:capitals]) + kind[capitals:]
	switch {
	case matches(`(s|x|z|ch|sh)$`, name):
		return name + "es"
	case matches(`[^aeiou]y$`, name):
		return strings.TrimSuffix(name, "y") + "ies"
	default:
		return name + "s"
	}
}

// valueIn returns what one object, which may be nil, adds to the signal.
func (g *gauge) valueIn(o *kube.Object) float64 {
	if o == nil {
		return 0
	}
	if g.path == nil {
		return plant.Indicator(!o.Terminating())
	}
	r := api.CustomType(o.Kind).View(o)
	document := r.Spec
	if g.path[0] == "status" {
		document = r.Status
	}
	var value any = document.Fields()
	for _, key := range g.path[1:] {
		fields, _ := value.(map[string]any)
		value = fields[key]
	}
	switch value := value.(type) {
	case json.Number:
		const largest = 1e18 // so that a sum stays finite
		x, _ := value.Float64()
		return min(max(x, -largest), largest)
	case bool:
		return plant.Indicator(value)
	case []any:
		return float64(len(value))
	case map[string]any:
		return float64(len(value))
	default:
		return 0
	}
}
