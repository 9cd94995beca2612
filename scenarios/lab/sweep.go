package lab

import (
	"context"
	"runtime"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// maxKeptBytes limits the scenarios that are kept in memory between Check and Run, by the size of their text.
// Scenarios beyond the limit are parsed a second time.
const maxKeptBytes = 16 << 20

// Sweeper runs a scenario at every point of a grid, on all cores. First
// [Sweeper.Check] it, and then [Sweeper.Run] it.
type Sweeper struct {
	// Shard, if set before Check, says which points are run, each with all its seeds.
	// Every point is still checked, so that all shards refuse a grid or none does.
	Shard Shard
	// Analyze, if set, is applied once to each lane at each point. It must be set if a metric is a margin.
	Analyze Analyzer

	grid   *spec.Grid
	points []point
	lanes  []record.SweptLane
	// shardPoints holds the indexes of this shard's points.
	shardPoints []int
	// ballast makes the garbage collector run less often. Runs allocate a lot and keep nothing, so with a small heap
	// the collector would stop all cores every few milliseconds.
	ballast []byte
	// Checked counts the points that have been checked, and Ran the runs of a
	// lane that have ended. They may be read at any time.
	Checked, Ran atomic.Int64
}

// Analyzer measures how near a lane is to oscillating.
type Analyzer func(*spec.Scenario, *spec.Lane) analysis.Finding

// point is the state of one point of the grid, from when it is checked until its row is complete.
type point struct {
	// scenario is nil if it was not kept.
	scenario *spec.Scenario
	lanes    []record.SweptLane
	// end is how many runs of a lane there are, up to and including this point's.
	end int

	mu    sync.Mutex
	tally *tally
	row   record.Row
}

// NewSweeper returns a sweeper for a grid.
func NewSweeper(g *spec.Grid) *Sweeper {
	return &Sweeper{grid: g, points: make([]point, g.Parameters.Points())}
}

// Check reads the scenario at every point, and returns the warnings. An error
// is [spec.Problems], or the context's.
func (s *Sweeper) Check(ctx context.Context) (warnings spec.Problems, err error) {
	errs, warned := make([]spec.Problems, len(s.points)), make([]spec.Problems, len(s.points))
	InParallel(ctx, len(s.points), func(i int) {
		defer s.Checked.Add(1)
		if i == 0 { // zeroing the ballast takes as long as dozens of points, so it is done while the other cores work
			s.ballast = make([]byte, 16<<20)
		}
		var scenario *spec.Scenario
		scenario, errs[i] = s.grid.Scenario(i)
		if scenario == nil {
			return
		}
		p := &s.points[i]
		for j := range scenario.Lanes {
			p.lanes = append(p.lanes, record.SweptLane{Name: scenario.Lanes[j].Name, Position: scenario.Lanes[j].Position})
		}
		warned[i] = scenario.Warnings
		if s.Shard.Has(i) && i*s.grid.Bulk < maxKeptBytes {
			p.scenario = scenario
		}
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if problems := s.grid.Blame(errs); problems != nil {
		return nil, problems
	}
	runs := 0
	for i := range s.points {
		p := &s.points[i]
		if s.Shard.Has(i) {
			runs, s.shardPoints = runs+len(p.lanes)*s.grid.Seeds, append(s.shardPoints, i)
		}
		p.end = runs
		for _, lane := range p.lanes {
			s.addLane(lane)
		}
	}
	return s.grid.Blame(warned), nil
}

// addLane adds a lane to the sweep's list of lanes. If another lane has the same position, the new lane gets the
// next free position, because the position decides its colour.
func (s *Sweeper) addLane(lane record.SweptLane) {
	if slices.ContainsFunc(s.lanes, func(l record.SweptLane) bool { return l.Name == lane.Name }) {
		return
	}
	for slices.ContainsFunc(s.lanes, func(l record.SweptLane) bool { return l.Position == lane.Position }) {
		lane.Position++
	}
	s.lanes = append(s.lanes, lane)
}

// Runs returns how many runs of a lane a checked sweep makes.
func (s *Sweeper) Runs() int { return s.points[len(s.points)-1].end }

// Plan returns the result of a checked sweep, without its rows.
func (s *Sweeper) Plan() *record.Sweep {
	g := s.grid
	plan := &record.Sweep{
		Name: g.First.Name, Title: g.First.Title, Seed: g.First.Seed, Seeds: g.Seeds,
		Changes:    g.First.Changes[:len(g.First.Changes)-len(g.Parameters)],
		Parameters: g.Parameters, Metrics: g.Metrics, Lanes: s.lanes, Rows: make([]record.Row, len(s.points)), ShardPoints: len(s.shardPoints),
	}
	if s.Shard.Partial() {
		plan.Shard = s.Shard.String()
	}
	return plan
}

// Run runs the sweep, in the order of the points. If the context ends first, Run returns at once with the finished
// rows. If no row is finished, it returns the first point over the seeds that are finished. Runs in progress
// cannot be stopped, so they finish in the background and are ignored. Run fails only if a file that the scenario
// names has changed since Check.
func (s *Sweeper) Run(ctx context.Context) (*record.Sweep, error) {
	working, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	InParallel(working, s.Runs(), func(n int) {
		i := sort.Search(len(s.points), func(i int) bool { return s.points[i].end > n })
		if err := s.runOne(i, n); err != nil {
			fail(err)
		}
	})
	if working.Err() != nil && ctx.Err() == nil {
		return nil, context.Cause(working)
	}
	result := s.Plan()
	for i := range s.points {
		p := &s.points[i]
		p.mu.Lock()
		result.Rows[i] = p.row
		p.mu.Unlock()
	}
	result.Interrupted = result.Finished() < result.ShardPoints
	if result.Interrupted && result.Finished() == 0 {
		s.addPartialRow(result)
	}
	return result, nil
}

// runOne does run n of the sweep, which belongs to point i.
func (s *Sweeper) runOne(i, n int) error {
	p := &s.points[i]
	t, err := s.open(i)
	if err != nil {
		return err
	}
	n -= p.end - len(p.lanes)*s.grid.Seeds
	seeded := *t.scenario
	seeded.Seed += uint64(n / len(p.lanes))
	var lane record.Lane
	newWorld(&seeded, &seeded.Lanes[n%len(p.lanes)], &lane).run()
	if s.Analyze != nil && n < len(p.lanes) {
		t.findings[n] = s.Analyze(&seeded, &seeded.Lanes[n])
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	t.add(n, &lane)
	if t.left == 0 {
		p.row, p.tally, p.scenario = t.row(s.grid.Seeds), nil, nil
	}
	s.Ran.Add(1)
	return nil
}

// open returns the tally of a point, and creates it for the point's first run.
func (s *Sweeper) open(i int) (*tally, error) {
	p := &s.points[i]
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.scenario == nil {
		var problems spec.Problems
		p.scenario, problems = s.grid.Scenario(i)
		if problems != nil {
			return nil, problems
		}
	}
	if p.tally == nil {
		p.tally = newTally(p.scenario, s.grid.Metrics, s.grid.Seeds)
	}
	return p.tally, nil
}

// addPartialRow fills in the first row of an interrupted result, from the seeds that have finished. A sweep over seeds
// alone has only that row, and would otherwise lose everything.
func (s *Sweeper) addPartialRow(result *record.Sweep) {
	p := &s.points[s.shardPoints[0]]
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.tally != nil && p.tally.wholeSeeds() > 0 {
		result.Seeds = p.tally.wholeSeeds()
		result.Rows[s.shardPoints[0]] = p.tally.row(result.Seeds)
	}
}

// InParallel does jobs 0 to n-1 on all cores, starting them in order. It returns
// when they are done, or as soon as the context ends.
func InParallel(ctx context.Context, n int, do func(job int)) {
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) {
		workers.Go(func() {
			for job := taken.Add(1) - 1; job < int64(n) && ctx.Err() == nil; job = taken.Add(1) - 1 {
				do(int(job))
			}
		})
	}
	done := make(chan struct{})
	go func() {
		workers.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}
