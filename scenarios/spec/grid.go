package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// The limits of a sweep. A run is all the lanes, at one point and with one seed.
const (
	MaxPoints = 10_000
	MaxSeeds  = 10_000
	MaxRuns   = 1_000_000
)

// GridOptions are what a command line asks of a sweep.
type GridOptions struct {
	Options
	// Vary are the parameters, each PATH=VALUES.
	Vary []string
	// Seeds is the number of seeds that each point is run with. Empty means one.
	Seeds string
	// Metrics are the metrics to keep. Each item is a name, or several names with commas between them.
	Metrics []string
}

// Grid is a scenario at each point of a sweep. It is safe for concurrent use.
type Grid struct {
	Parameters record.Parameters
	Seeds      int
	Metrics    []record.Metric
	// First is the scenario at the first point.
	First *Scenario
	// Bulk is the size of the file, which is an estimate of the size of each point's scenario.
	Bulk int

	options GridOptions
	file    string
	lines   []string
	// document is the file as it was read, without the keys that are checked only at the first point.
	document *tree.Node
	// loads caches the CSV files' samples, for the points that would read them the same way.
	loads   []atomic.Pointer[readLoads]
	scripts scripts
}

type readLoads struct {
	shape *plant.Shape
	loads []Load
}

// ParseGrid reads a scenario and the sweep to make of it, and checks the first
// point. An error is always [Problems].
func ParseGrid(file string, data []byte, o GridOptions) (*Grid, error) {
	g := &Grid{options: o, file: file, Bulk: len(data), Seeds: 1}
	if problems := g.span(); problems != nil {
		return nil, problems
	}
	g.lines = tree.Lines(data[:min(len(data), MaxBytes)])
	var errs []tree.Error
	g.document, errs = tree.Parse(g.lines)
	if isKubernetesManifest(g.lines) || len(data) > MaxBytes || errs != nil || g.document.Kind != tree.Mapping {
		_, err := Parse(file, data, o.Options) // which knows how to say what is wrong
		return nil, err
	}
	if problems := g.checkOverlap(); problems != nil {
		return nil, problems
	}
	g.loads = make([]atomic.Pointer[readLoads], g.Parameters.Points())
	s, d := g.decode(0)
	if d.errors != nil {
		return nil, g.Blame([]Problems{d.errors})
	}
	g.First, s.Warnings = s, d.warnings
	g.Metrics = d.metrics(s, o.Metrics, len(g.Parameters))
	if d.errors != nil {
		return nil, d.errors
	}
	if !g.varies("expect", "try") {
		removeKeys(g.document, "expect", "try", slidersKey)
	}
	return g, nil
}

// span reads the parameters and the seeds, and checks them against the limits.
func (g *Grid) span() Problems {
	var d decoder
	o, points := &g.options, 1
	seeds := tree.Place{Flag: "--seeds " + o.Seeds}
	if o.Seeds != "" {
		if _, problem := decl.Count(&g.Seeds, 1, MaxSeeds).Scalar.Set(o.Seeds); problem != nil {
			d.fail(seeds, problem.What, problem.Hint)
		}
	}
	var sizes []string
	for _, text := range o.Vary {
		p, problem := parseVary(text)
		if problem == nil && points <= MaxPoints {
			sizes = append(sizes, strconv.Itoa(len(p.Levels)))
			points *= len(p.Levels)
			if points > MaxPoints {
				problem = tooManyPoints(fmt.Sprintf("the grid is %s = %d", strings.Join(sizes, " × "), points))
			}
		}
		if problem != nil {
			d.fail(tree.Place{Flag: "--vary " + text}, problem.What, problem.Hint)
		}
		g.Parameters = append(g.Parameters, p)
	}
	switch {
	case d.errors != nil:
	case points*g.Seeds > MaxRuns:
		d.fail(seeds, fmt.Sprintf("%d points with %d seeds are %d runs, past the limit of %d", points, g.Seeds, points*g.Seeds, MaxRuns),
			fmt.Sprintf("use at most %d seeds, or fewer points", MaxRuns/points))
	case g.varies("seed") && (g.Seeds > 1 || o.Seed != ""):
		d.fail(tree.Place{Flag: "--vary seed"}, "--seed and --seeds choose the seeds too", "keep --vary for one row per seed, or the others for percentiles")
	}
	return d.errors
}

// varies reports whether any parameter is under one of some keys of the top level.
func (g *Grid) varies(keys ...string) bool {
	return slices.ContainsFunc(g.Parameters, func(p record.Parameter) bool { return isUnder(p.Path, keys...) })
}

func isUnder(path string, keys ...string) bool {
	head, _, _ := strings.Cut(path, ".")
	return decl.Index(keys, head) >= 0
}

// checkOverlap refuses a parameter that overwrites another parameter or a setting. It checks what remains of each
// in the document, since timeline.1.at and timeline.scale-up.at may be the same path.
func (g *Grid) checkOverlap() Problems {
	var d, editor decoder
	root := g.document.Clone()
	for _, setting := range g.options.Set {
		editor.set(root, setting)
	}
	earlier := slices.Clip(g.options.Set)
	for i, setting := range g.Parameters.Settings(0) {
		before := make([]int, len(earlier))
		for j, other := range earlier {
			before[j] = valuesFrom(root, "--set "+other)
		}
		editor.set(root, setting)
		for j, other := range earlier {
			path, _, _ := strings.Cut(other, "=")
			if !decl.Same(path, g.Parameters[i].Path) && (before[j] == 0 || valuesFrom(root, "--set "+other) > 0) {
				continue
			}
			what, remedy := "--set "+other+" sets this path too", "keep one of them"
			if j >= len(g.options.Set) {
				what, remedy = "this path is varied twice", "give all its values in one --vary "+path+", with commas between them"
			}
			d.fail(tree.Place{Flag: "--vary " + g.options.Vary[i]}, what, remedy)
		}
		earlier = append(earlier, setting)
	}
	return d.errors
}

// valuesFrom counts the single values that a flag has put in a node.
func valuesFrom(n *tree.Node, flag string) (count int) {
	if n.Kind == tree.Scalar && n.Flag == flag {
		return 1
	}
	for _, p := range n.Pairs {
		count += valuesFrom(p.Value, flag)
	}
	for _, item := range n.Items {
		count += valuesFrom(item, flag)
	}
	return count
}

// Scenario returns the scenario at a point, which can be run but not recorded, or else its errors. [Grid.Blame]
// prepares the errors and warnings for display.
func (g *Grid) Scenario(point int) (*Scenario, Problems) {
	s := new(*g.First)
	if point > 0 {
		var d *decoder
		s, d = g.decode(point)
		for _, m := range g.Metrics {
			if d.errors == nil && !s.Equal(g.First.Shape) {
				d.has(tree.Place{Flag: "--metric " + m.Name}, s, m.Name)
			}
		}
		s.Warnings = d.warnings
		if d.errors != nil {
			return nil, d.errors
		}
	}
	s.Resolved, s.Observed, s.measured = nil, nil, measured{}
	return s, nil
}

func (g *Grid) decode(point int) (*Scenario, *decoder) {
	o := g.options.Options
	o.Set = slices.Concat(o.Set, g.Parameters.Settings(point))
	slot := &g.loads[g.firstToReadAlike(point)]
	d := &decoder{file: g.file, lines: g.lines, read: slot.Load(), scripts: &g.scripts}
	s := d.scenario(g.document.Clone(), o)
	if d.errors == nil {
		slot.Store(&readLoads{s.Shape, s.Load})
	}
	return s, d
}

// firstToReadAlike returns the first point that has the same samples as another.
func (g *Grid) firstToReadAlike(point int) (first int) {
	stride := 1
	for _, p := range slices.Backward(g.Parameters) {
		if isUnder(p.Path, "start", "duration", "load", "observed") {
			first += point / stride % len(p.Levels) * stride
		}
		stride *= len(p.Levels)
	}
	return first
}
