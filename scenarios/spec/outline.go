package spec

import (
	"slices"
	"strings"
	"sync"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/parts"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/internal/monitor"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Topic is the documentation of a key, type, action, signal, metric or invariant.
type Topic struct {
	Name string
	// Path is the names from the top, with dots between them.
	Path string
	Doc  string
	// Takes describes a key's values, and Unit a signal's or metric's.
	Takes, Unit string
	// Form is how a function of a script is called, or the fields of a value.
	Form     string
	Default  string
	Example  string
	Required bool
	// Variant marks a controller type or an action among a list's own keys.
	Variant bool
	Topics  []Topic
}

// Outline returns the keys of a scenario.
func Outline() []Topic {
	topics := fieldTopics(new(Scenario).fields(new(World)))
	for i := range topics {
		t := &topics[i]
		switch t.Name {
		case "controllers":
			t.Topics = fieldTopics(slices.Concat(new(Controller).fields(), laneFields(), alongsideFields(new(bool))))
			for _, c := range catalog.Types {
				t.Topics = append(t.Topics, Topic{Name: c.Name, Doc: c.Doc, Variant: true, Topics: fieldTopics(options(c, c.New()))})
			}
		case "timeline":
			t.Topics = fieldTopics(new(Entry).fields(new(clock), nil))
			for _, a := range catalog.Actions() {
				t.Topics = append(t.Topics, Topic{Name: a.Name, Doc: a.Doc, Example: a.Example, Variant: true, Topics: fieldTopics(a.New().Type().Fields())})
			}
		case invariantsKey:
			t.Topics = fieldTopics(new(bound).declare(decl.NoUnit, true, new(clock)).Fields())
			t.Topics[0].Takes, t.Topics[0].Required = "a signal", false
			t.Topics[1].Takes, t.Topics[2].Takes = "value", "value"
			t.Topics = append(t.Topics, fieldTopics(new(scriptedInvariant).fields()[1:])...)
		case objectivesKey:
			t.Topics = slices.Concat(
				[]Topic{{Name: "METRIC", Takes: "value, or {atLeast, atMost}", Doc: "What a metric must be for a lane to be marked ✓."}},
				fieldTopics(new(Expectation).declare().Fields()))
		case "expect":
			t.Topics = slices.Concat(
				[]Topic{{Name: "METRIC", Takes: "value, never, or {atLeast, atMost}", Doc: "The expected value of a metric. A time needs its unit, and never is greater than any time."}},
				fieldTopics(new(Expectation).declare().Fields()),
				[]Topic{{Name: record.Violates, Takes: "list of invariants", Doc: violatesDoc}})
		}
	}
	return withPaths("", topics)
}

const violatesDoc = "The exact list of invariants that the lane breaks; [] for none. Without this key a violation is shown, but is not a failure."

// Results returns what is measured of a lane: signals, metrics and invariants.
func Results() []Topic {
	signals := Topic{Name: "signals", Doc: "Values that vary during a run. `loopsim run -o csv` prints them. Those from primaries to reportedReady need a database, and those from traffic to overloaded need read load. A linear plant has only the last four."}
	for _, s := range catalog.Everything().Signals {
		signal := Topic{Name: s.Name, Doc: s.Doc, Unit: string(s.Unit)}
		for _, m := range catalog.Everything().Metrics {
			if m.Signal == s.Name {
				signal.Topics = append(signal.Topics, Topic{Name: strings.TrimPrefix(m.Name, s.Name+"."), Doc: m.Doc, Unit: string(m.Unit)})
			}
		}
		signals.Topics = append(signals.Topics, signal)
	}
	metrics := Topic{Name: "metrics", Doc: "Numbers that summarize a run. A signal's metrics are written SIGNAL.NAME, and count from measureFrom. " +
		"Overshoot and iae use the setpoint at each moment, and the times use the final setpoint. Metrics with no signal cover the whole run: those from lostWrites to commands need a database, those from timeOverloaded to trackingError need read load, and the rest count what the controller under test did."}
	for _, s := range plant.Statistics {
		t := Topic{Name: "SIGNAL." + s.Name, Doc: s.Doc}
		if s.NeedsSetpoint {
			t.Unit = "needs a setpoint"
		}
		metrics.Topics = append(metrics.Topics, t)
	}
	for _, p := range parts.All {
		for _, m := range p.Metrics {
			metrics.Topics = append(metrics.Topics, Topic{Name: m.Name, Doc: m.Doc, Unit: string(m.Unit)})
		}
	}
	metrics.Topics = append(metrics.Topics, Topic{Name: record.AlertPrefix + "NAME", Doc: monitor.MetricDoc, Unit: string(decl.Seconds)})
	for _, c := range catalog.Everything().Counters() {
		metrics.Topics = append(metrics.Topics, Topic{Name: c.Name, Doc: c.Doc})
	}
	for _, m := range analysis.Measures {
		metrics.Topics = append(metrics.Topics, Topic{Name: m.Name, Doc: m.Doc + " Only analyze, tune and sweep measure it.", Unit: string(m.Unit)})
	}
	invariants := Topic{Name: "invariants", Doc: "What should hold in every run. They are always checked and reported. A scenario adds its own under the key invariants."}
	for _, inv := range catalog.Invariants() {
		invariants.Topics = append(invariants.Topics, Topic{Name: inv.Name, Doc: inv.Doc})
	}
	return withPaths("", []Topic{signals, metrics, invariants})
}

// Types explains the types that many keys share.
func Types() []Topic { return []Topic{DelayTopic(), CSVTopic()} }

// DelayTopic explains the forms that every key of type delay takes.
func DelayTopic() Topic {
	return withPaths("", []Topic{{
		Name: "delay", Doc: "A delay is a duration, or a distribution of them: {min, max} is uniform, and {median, p99} is log-normal.",
		Topics: fieldTopics(decl.Delay(new(sim.Delay)).Fields()),
	}})[0]
}

func fieldTopics(fields []decl.Field) []Topic {
	topics := make([]Topic, len(fields))
	for i, f := range fields {
		topics[i] = Topic{Name: f.Name, Doc: f.Doc, Takes: f.Type.Name, Default: f.Default, Required: f.Required}
		t := f.Type
		if t.Item != nil {
			t = t.Item()
		}
		if t.Fields != nil && t.Forms == nil && t.Name != csvTypeName && t.Name != decl.Repeated {
			topics[i].Topics = fieldTopics(t.Fields())
		}
		if f.Default == decl.Empty {
			topics[i].Default = ""
		}
	}
	return topics
}

func withPaths(prefix string, topics []Topic) []Topic {
	for i := range topics {
		t := &topics[i]
		t.Path = prefix + t.Name
		withPaths(t.Path+".", t.Topics)
	}
	return topics
}

// Flatten returns topics and all beneath them, level by level.
func Flatten(topics []Topic) []Topic {
	all := slices.Clone(topics)
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Topics...)
	}
	return all
}

// homeOf returns the outermost path at which a key is valid, or "".
func homeOf(key string) string {
	homes := slices.DeleteFunc(slices.Clone(allTopics()), func(t Topic) bool {
		return !decl.Same(t.Name, key) || t.Takes == "" || strings.HasPrefix(t.Path, "observed.")
	})
	switch {
	case len(homes) == 0:
		return ""
	case !strings.Contains(homes[0].Path, "."):
		return "the top level"
	default:
		return homes[0].Path
	}
}

// Facts sums up a topic's values and default: "duration or off; default 1m".
func (t *Topic) Facts() string {
	var facts []string
	for _, fact := range []struct {
		applies bool
		text    string
	}{{t.Form != "", t.Form}, {t.Takes != "", t.Takes}, {t.Unit != "", t.Unit}, {t.Required, "required"}, {t.Default != "", "default " + t.Default}, {t.Example != "", "for example " + t.Example}} {
		if fact.applies {
			facts = append(facts, fact.text)
		}
	}
	return strings.Join(facts, "; ")
}

var allTopics = sync.OnceValue(func() []Topic { return Flatten(Outline()) })
