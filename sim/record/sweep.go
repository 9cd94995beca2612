package record

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/decl"
)

// Sweep is a scenario run at every point of a grid of settings, with some seeds at
// each. It holds only the results of the runs, not their events or signals.
type Sweep struct {
	Name, Title string
	// Each point was run with Seeds seeds in a row, of which Seed is the first.
	Seed  uint64
	Seeds int
	// Changes are the settings that were made at every point.
	Changes    []string
	Parameters Parameters
	Metrics    []Metric
	// Lanes holds every lane that occurs at any point. A parameter can add or rename
	// lanes.
	Lanes []SweptLane
	// Rows has one entry for each point. The entry is nil if the point did not finish,
	// or belongs to another shard.
	Rows []Row
	// Shard is I/N if other sweeps have the rest of the points, and ShardPoints is the
	// number of points in this shard.
	Shard       string
	ShardPoints int
	// Interrupted means that some of the runs asked for were not made.
	Interrupted bool
}

// Parameter is a path that --set takes, and the values that it is given in turn.
type Parameter struct {
	Path   string
	Levels []Level
}

// Level is one value of a parameter.
type Level struct {
	// Text is the value as --set takes it.
	Text string
	// Number is the same in seconds, bytes or percent, if it is a quantity.
	Number   float64
	IsNumber bool
}

// Parameters span a grid. Its points are numbered from 0, and the last
// parameter changes fastest.
type Parameters []Parameter

// Points returns the number of points in the grid, which is 1 if nothing is
// varied.
func (ps Parameters) Points() int {
	n := 1
	for _, p := range ps {
		n *= len(p.Levels)
	}
	return n
}

// Levels returns the value of each parameter at a point.
func (ps Parameters) Levels(point int) []Level {
	levels := make([]Level, len(ps))
	for i, p := range slices.Backward(ps) {
		levels[i], point = p.Levels[point%len(p.Levels)], point/len(p.Levels)
	}
	return levels
}

// Settings returns a point as PATH=VALUE settings.
func (ps Parameters) Settings(point int) []string {
	settings := make([]string, len(ps))
	for i, level := range ps.Levels(point) {
		settings[i] = ps[i].Path + "=" + level.Text
	}
	return settings
}

// SweptLane is a lane of a sweep, and its place in the scenario file.
type SweptLane struct {
	Name     string
	Position int
}

// Row holds the results of each lane at one point.
type Row []Cell

// Cell holds the results of one lane at one point, over all seeds.
type Cell struct {
	Lane, Type string
	// Spreads are parallel to the Sweep's Metrics.
	Spreads    []Spread
	Violations []ViolatedRuns
	// Stop is nil if every run reached the end.
	Stop *Stop
	// Unstable is the verdict of Nyquist's criterion if the loop was measured. Otherwise it means that a run diverged.
	Unstable bool
}

// Spread is the distribution of a metric over the seeds. Percentiles use the
// nearest-rank method, so each is a value that some run had. The value "never"
// sorts above all others.
type Spread struct {
	Min Value `json:"min"`
	P5  Value `json:"p5"`
	P50 Value `json:"p50"`
	P95 Value `json:"p95"`
	Max Value `json:"max"`
	// Mean is never if any run's value is.
	Mean Value `json:"mean"`
	// Never counts the runs whose value is never.
	Never int `json:"never"`
	// MinSeed and MaxSeed are the first seeds that gave Min and Max.
	MinSeed uint64 `json:"minSeed"`
	MaxSeed uint64 `json:"maxSeed"`
}

// ViolatedRuns counts the runs that violated an invariant, and names the first seed that did.
type ViolatedRuns struct {
	Invariant string `json:"invariant"`
	Runs      int    `json:"runs"`
	Seed      uint64 `json:"seed"`
}

// Stop counts the runs that were stopped at a limit, and describes the first.
// Their metrics end there, and count among the others.
type Stop struct {
	Runs   int    `json:"runs"`
	Seed   uint64 `json:"seed"`
	At     Time   `json:"at"`
	Reason string `json:"reason"`
}

// Cell returns a lane's results at a point, or nil if it was not run there.
func (s *Sweep) Cell(point int, lane string) *Cell {
	row := s.Rows[point]
	if i := slices.IndexFunc(row, func(c Cell) bool { return c.Lane == lane }); i >= 0 {
		return &row[i]
	}
	return nil
}

// Finished returns how many points have results.
func (s *Sweep) Finished() (points int) {
	for _, row := range s.Rows {
		if row != nil {
			points++
		}
	}
	return points
}

// Stopped reports whether any run was stopped at a limit.
func (s *Sweep) Stopped() bool {
	return slices.ContainsFunc(s.Rows, func(row Row) bool {
		return slices.ContainsFunc(row, func(c Cell) bool { return c.Stop != nil })
	})
}

// Unstable reports whether any lane was unstable at any point.
func (s *Sweep) Unstable() bool {
	return slices.ContainsFunc(s.Rows, func(row Row) bool {
		return slices.ContainsFunc(row, func(c Cell) bool { return c.Unstable })
	})
}

// DescribeSeeds describes the seeds: "seed 1", "seeds 1 to 20".
func (s *Sweep) DescribeSeeds() string {
	switch {
	case slices.ContainsFunc(s.Parameters, func(p Parameter) bool { return decl.Same(p.Path, "seed") }):
		return "each with its own seed"
	case s.Seeds == 1:
		return fmt.Sprint("seed ", s.Seed)
	default:
		return fmt.Sprintf("seeds %d to %d", s.Seed, s.Seed+uint64(s.Seeds-1))
	}
}
