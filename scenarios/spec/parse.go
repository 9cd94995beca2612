package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant/custom"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// MaxBytes is the size of the largest file that Parse takes.
const MaxBytes = tree.MaxBytes

// Options are what a command line can change in a scenario.
type Options struct {
	// Seed, unless empty, replaces the file's.
	Seed string
	// Only, unless empty, names the lanes to keep. Each item is a name, or
	// several with commas between them.
	Only []string
	// Cluster, unless empty, replaces the file's focus.
	Cluster string
	// Set are settings, each PATH=VALUE.
	Set []string
	// SettingsFrom, unless empty, is the deck that gave the settings. They can then name only files in or below its folder.
	SettingsFrom string
	// With are scripts to add as lanes. A script replaces the script of a lane with the same name.
	With []Script
	// Sealed means that the scenario comes from a recording, and so must not refer to files.
	Sealed bool
	// CheckSliders also tries the sliders, which a run does not use.
	CheckSliders bool

	// entries are added to the timeline, after the settings are made.
	entries []*tree.Node
}

// Parse reads a scenario. The file's name is used in messages, and is the default name of the scenario. Paths in
// the scenario start from the file's folder, and may not lead out of it. An error is always [Problems].
func Parse(file string, data []byte, o Options) (*Scenario, error) {
	var s *Scenario
	warnings, err := read(&decoder{file: file, sealed: o.Sealed, settingsFrom: o.SettingsFrom}, data, func(d *decoder, root *tree.Node) {
		s = d.scenario(root, o)
		if o.CheckSliders && len(d.errors) == 0 {
			d.checkSliders(root, s, data, o)
		}
	})
	if err != nil {
		return nil, err
	}
	s.Warnings = warnings
	return s, nil
}

// read parses a file, and calls decode with its top-level mapping.
func read(d *decoder, data []byte, decode func(*decoder, *tree.Node)) (warnings Problems, err error) {
	d.lines = tree.Lines(data[:min(len(data), MaxBytes)])
	if isKubernetesManifest(d.lines) {
		return nil, manifestAsScenario(d.file, d.lines)
	}
	if len(data) > MaxBytes {
		return nil, Problems{{File: d.file, What: fmt.Sprintf("the file is past the limit of %d MiB", MaxBytes>>20), Hint: "use every: for entries that repeat"}}
	}
	root, errs := tree.Parse(d.lines)
	d.failAll(errs)
	switch {
	case root == nil:
	case root.Kind == tree.Null:
		d.fail(root.Place, "the file is empty", "a scenario needs at least duration and controllers; `loopsim new FILE` writes one to start from")
	case root.Kind != tree.Mapping:
		d.fail(root.Place, "this is "+root.Kind.String()+", not a scenario", "write keys such as duration and controllers; `loopsim new FILE` shows how")
	default:
		decode(d, root)
	}
	if len(d.errors) > 0 && d.noun == "" && strings.EqualFold(filepath.Ext(d.file), ".csv") {
		return nil, Problems{{File: d.file, What: "this is a CSV file, not a scenario", Hint: "name it in a scenario, under load or observed; `loopsim explain load` shows how"}}
	}
	if len(d.errors) > 0 {
		return nil, inFileOrder(d.errors)
	}
	return inFileOrder(d.warnings), nil
}

func inFileOrder(ps Problems) Problems {
	slices.SortStableFunc(ps, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return ps
}

func (d *decoder) scenario(root *tree.Node, o Options) *Scenario {
	removeExtensionKeys(root)
	d.with(root, o.With)
	for _, setting := range o.Set {
		d.set(root, setting)
	}
	if len(o.entries) > 0 {
		root.Put("timeline", &tree.Node{Kind: tree.List, Items: slices.Concat(root.Get("timeline").Each(), o.entries)})
	}
	if o.Seed != "" {
		root.Put("seed", scalarAt(o.Seed, tree.Place{Flag: "--seed " + o.Seed}))
	}
	if o.Cluster != "" {
		root.Put("focus", scalarAt(o.Cluster, tree.Place{Flag: "--cluster " + o.Cluster}))
	}
	if root.Get("name") == nil {
		base := filepath.Base(d.file)
		root.Put("name", scalar(strings.TrimSuffix(base, filepath.Ext(base))))
	}

	s := &Scenario{MeasureFrom: sim.Never, Changes: o.Set, Resolved: root}
	if !d.fits(root) {
		return s
	}
	var world World
	d.clock = &s.clock
	d.mapping(root, "the scenario", s.fields(&world), nil)
	d.declared, s.ownSignals = world.Plant.Kinds, custom.Signals(&world.Plant)
	s.Clock = s.clock.shown()
	d.checkCutShort(root, "title")
	s.Title = strings.TrimSpace(s.Title)
	if s.MeasureFrom != sim.Never && s.Duration > 0 && s.MeasureFrom > s.Duration {
		d.fail(root.Get("measureFrom").Place, "measureFrom is after the end", "make it at most "+d.clock.format(s.Duration))
	}
	s.Lanes = d.lanes(root, world)
	d.checkMasked(root, o.Set)
	d.shape(root, s, &world.Plant)
	d.checkPods(root, s)
	s.Timeline = d.timeline(root.Get("timeline"), s)
	d.checkEdits(s)
	d.alerts(root, s)
	d.invariants(root.Get(invariantsKey), s)
	s.Files = d.manifests
	d.objectives(root.Get(objectivesKey), s)
	d.expect(root.Get("expect"), s, slices.ContainsFunc(o.Set, changesLanes))
	d.measurements(root, s)
	d.startUnderLoad(root, s)
	d.figure(root, s, o)
	d.only(s, o.Only)
	d.focus(root, s)
	return s
}

// changesLanes reports whether a setting could rename or remove a lane.
func changesLanes(setting string) bool {
	path, _, _ := strings.Cut(decl.Fold(setting), "=")
	return path == "controllers" || strings.HasPrefix(path, "controllers.") && strings.HasSuffix(path, ".name")
}

func (d *decoder) only(s *Scenario, only []string) {
	if len(s.Lanes) == 0 {
		return
	}
	keep, problems := Select(laneNames(s.Lanes), only)
	d.errors = append(d.errors, problems...)
	s.Lanes = slices.DeleteFunc(s.Lanes, func(l Lane) bool { return !keep[l.Position] })
	s.Partial = slices.Contains(keep, false)
}

// Only returns a copy of a whole scenario with some of its lanes, as [Options.Only] would. It ignores a name that no lane has.
func (s *Scenario) Only(lanes []string) *Scenario {
	kept := *s
	kept.Lanes = slices.Clone(s.Lanes)
	new(decoder).only(&kept, lanes)
	return &kept
}

// Select says which of some lanes are kept by [Options.Only].
func Select(names, only []string) (keep []bool, problems Problems) {
	keep = slices.Repeat([]bool{len(only) == 0}, len(names))
	var d decoder
	for _, item := range only {
		wanted := []string{item}
		if decl.Index(names, item) < 0 {
			wanted = strings.Split(item, ",")
		}
		for _, name := range wanted {
			if i := d.lane(names, strings.TrimSpace(name), tree.Place{Flag: "--only " + item}); i >= 0 {
				keep[i] = true
			}
		}
	}
	return keep, d.errors
}
