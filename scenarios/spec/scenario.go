package spec

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/custom"
	"github.com/loopsim/loopsim/plant/parts"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Version is the version of the file format.
const Version = 1

// Scenario is a checked scenario. Running it leaves it as it is.
type Scenario struct {
	Name, Title, Chapter, Lesson string
	Seed                         uint64
	Duration                     time.Duration
	Clock                        record.Clock
	// MeasureFrom is Never if metrics count from the first action.
	MeasureFrom sim.Time
	Output      string
	EventLimit  int
	// Focus names the one cluster of a fleet that is shown, or is "" for all.
	Focus string
	*plant.Shape
	Monitoring
	Lanes    []Lane
	Timeline []Entry
	Try      []Suggestion
	Load     []Load
	Observed []record.Observed
	// Bounds are the scenario's invariants that limit a signal.
	Bounds []record.Bound
	// Checks are its invariants that are Starlark functions.
	Checks []plant.Check
	// Objectives are bounds on metrics. A lane that misses an objective is degraded.
	Objectives []Expectation
	// Figure holds the defaults of its figures, less those that the changes to the file have made unreliable.
	Figure record.Figure
	// Files are the paths of the CSV files, manifests and scripts that were read.
	Files []string

	// Changes are the settings that were made over the file.
	Changes []string
	// Partial means that some of the file's lanes were left out.
	Partial bool
	// Resolved is the file with the settings applied, its anchors expanded, its keys and values in their canonical
	// spelling, and samples in place of CSV files.
	Resolved json.Marshaler
	Warnings Problems

	clock    clock
	sliders  []sliderEntry
	figure   figureEntry
	measured measured
	// ownSignals are the signals that its kinds declare.
	ownSignals []decl.Signal
}

// World is the part of a scenario that a lane can override.
type World struct {
	Plant plant.Config
	API   kube.Config
}

// Suggestion is an experiment to try next.
type Suggestion struct {
	Set  []string
	Note string
}

// decodedSeparately is the type of a key that has its own decoding code.
func decodedSeparately(name string) decl.Type { return decl.Type{Name: name} }

func (s *Scenario) fields(w *World) []decl.Field {
	ownSignals := func() []decl.Signal { return custom.Signals(&w.Plant) }
	return slices.Concat([]decl.Field{
		decl.Option("version", decl.Count(new(int), 1, Version).Where(knownVersion), "1", "The version of the file format."),
		decl.Option("name", decl.Text(&s.Name), "", "The scenario's name in results. By default it is the file's name."),
		decl.Option("title", decl.Text(&s.Title), "", "One line that says what the scenario shows."),
		decl.Option("chapter", decl.Text(&s.Chapter), "", "The chapter in which `loopsim list` shows it."),
		decl.Option("lesson", decl.Text(&s.Lesson), "", "Markdown for `loopsim show`: the question, what to watch, the fix, the real-world counterpart."),
		decl.Option("seed", decl.Seed(&s.Seed), "1", "Determines every random choice. The same seed always gives the same run."),
		decl.Required("duration", s.clock.durationType(&s.Duration), "The length of the run, in simulated time."),
		decl.Option("start", s.clock.startType(), "", "The clock time at time 0: 14:00, 2026-12-18 14:00 or 2026-12-18T14:00:00+01:00. Times are then shown as clock times, and may be written that way."),
		decl.Option("measureFrom", s.clock.instant(&s.MeasureFrom), "", "When the signals' metrics begin to count. By default it is when the first action fires, or 0s."),
	}, w.Plant.SharedFields(parts.All), []decl.Field{
		decl.Option("signal", signalType(&s.Output, ownSignals), "", "The signal that the charts follow. By default it is replicas; or writable, in a database with no autoscaler; or a linear plant's output. With no cluster it is the first of the signals under kinds, or else the count of the last kind."),
		decl.Option("eventLimit", decl.Count(&s.EventLimit, 1000, 1_000_000_000), "5000000",
			"A lane that uses more kernel events than this in one simulated day is assumed to be in a hot loop, and is stopped. A fleet is allowed more for each cluster."),
		decl.Option("focus", decl.Text(&s.Focus), "", "Shows one cluster of a fleet, as --cluster does: its own signals, invariants and events, from the same run. The expect section describes the whole fleet, so it is ignored."),
	}, s.clock.withAges(w.fields()), s.measured.fields(ownSignals), s.Monitoring.fields(), []decl.Field{
		decl.Required("controllers", decodedSeparately("list of controllers"), "One lane each: a controller under test, in its own copy of the world."),
		decl.Option("alongside", decodedSeparately("list of controllers"), "", "Controllers that run in every lane beside the one under test. Faults in events, watches and calls do not affect them."),
		decl.Option("timeline", decodedSeparately("list of entries"), "", "The changes and faults of the run. Entries with the same time apply in file order, before anything else at that instant."),
		decl.Option("expect", decodedSeparately("metrics by lane"), "", "What each lane should do. `loopsim run` exits 1 if one does not."),
		decl.Option(objectivesKey, decodedSeparately("bounds by metric"), "", "What counts as good enough, in every lane: {replicas.overshoot: {atMost: 10%}, downtime: {atMost: 30s}}. A lane that misses one is marked !, and the exit status is not affected."),
		decl.Option(invariantsKey, decodedSeparately("bounds by signal, or a list"), "", "The scenario's own invariants, each a bound that a signal must stay within throughout, in every lane: {replicas: {atMost: 5}, ready: {atLeast: 2, for: 30s}}. One with a file or a source is a Starlark function that checks the actual objects, and its key is its name."),
		decl.Option("try", decl.List(&s.Try, (*Suggestion).declare), "", "Experiments that `loopsim run` suggests next."),
		decl.Option(figureKey, s.figure.declare(&s.clock), "", "What `loopsim plot` and decks draw by default. Flags override it."),
		decl.Option(slidersKey, decl.List(&s.sliders, (*sliderEntry).declare), "", "The settings that `loopsim serve` gives a slider, at most 8. `loopsim validate` checks them."),
	})
}

func knownVersion(text string) *decl.Problem {
	if v, problem := decl.ParseNumber(text); problem == nil && v > Version {
		return &decl.Problem{What: fmt.Sprintf("this file is of version %s, and this loopsim reads up to %d", text, Version), Hint: "upgrade loopsim"}
	}
	return nil
}

func (w *World) fields() []decl.Field {
	apiFields := func() []decl.Field { return w.API.Fields(kube.WithDeclared(api.Kinds, w.Plant.Kinds)) }
	return w.Plant.Sections(parts.All, decl.Section("api", decl.Mapping(apiFields), "The latency of the API server's calls and watches."))
}

func (s *Suggestion) declare() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("set", decl.List(&s.Set, decl.Text), "One PATH=VALUE or several, as --set takes them."),
			decl.Option("note", decl.Text(&s.Note), "", "The question that the experiment answers."),
		}
	})
}

// Controller is a controller with its options.
type Controller struct {
	Name, Type string
	Design     controllers.Design
	Deployed   manager.Config
	// Restless exempts a controller alongside from the goes-quiet invariant.
	Restless bool
}

// Lane is a controller under test, its world, and what is expected of it.
type Lane struct {
	Controller
	World
	// Position is the lane's place among the file's controllers, from 0.
	Position  int
	Alongside []Controller
	Expect    []Expectation
	// Steers means that the lane has an autoscaler. Aim is that autoscaler's target or, in a lane without one, the
	// target of the scenario's first autoscaler.
	Steers bool
	Aim    api.Aim
}

func (l *Lane) controllers() []Controller { return append([]Controller{l.Controller}, l.Alongside...) }

// Role returns the combined role of the lane's controllers.
func (l *Lane) Role() api.Role {
	role := l.Design.Role()
	for i := range l.Alongside {
		role.Join(l.Alongside[i].Design.Role())
	}
	return role
}
