package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/study"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// errInterrupted ends a command with status 130, after the command has reported what it kept.
var errInterrupted = errors.New("interrupted")

type sweepCommand struct {
	options *spec.Options
	grid    spec.GridOptions
	shard   lab.Shard
	output  string
	plot    sweepFigure
}

func newSweep() *cobra.Command {
	var c sweepCommand
	cmd := &cobra.Command{
		Use:   "sweep SCENARIO --vary PATH=VALUES",
		Short: "Run a scenario over a grid of settings and seeds",
		Long: fmt.Sprintf(`Run a scenario at every combination of some settings, on all cores, and show
where a metric changes. PATH is any path that --set takes. VALUES is a list,
A,B,C, in which any item may be a range, FROM..TO:STEP.

With --seeds each point is run that many times, and the results are percentiles.
Without --metric, the metrics are those that the scenario's expect names. The
margins of `+"`loopsim analyze`"+` are metrics too, and an unstable loop is marked.

With --shard the points are divided among N commands, each point with all its
seeds. Together, their rows are those of the whole sweep.

A grid has at most %d points, and %d runs with its seeds. Ctrl-C keeps
the points that finished.`, spec.MaxPoints, spec.MaxRuns),
		Example: `  loopsim sweep double-create --vary api.watchDelay.Pod=0s..4s:500ms
  loopsim sweep missed-event --vary controllers.level.resync=15s,1m,off -o csv
  loopsim sweep failover --seeds 100 --metric downtime
  loopsim sweep double-create --vary api.watchDelay.Pod=0s..3s:250ms \
    --vary controllers.cached.requeueAfter=500ms..2s:500ms,off \
    --metric doubleCreates --plot map.png`,
		Args: argCount(1, 1, "one scenario: a file, or a lesson from `loopsim list`"),
		RunE: c.run,
	}
	c.options = addScenarioFlags(cmd)
	flags := cmd.Flags()
	flags.Var((*repeatedFlag)(&c.grid.Vary), "vary", "a parameter: `PATH=VALUES`; may be repeated")
	flags.StringVar(&c.grid.Seeds, "seeds", "", "run each point with `N` consecutive seeds")
	flags.Var((*repeatedFlag)(&c.grid.Metrics), "metric", "what to measure: `NAME,…`; may be repeated")
	addShard(cmd, &c.shard)
	addChoice(cmd, &c.output, "output", "o", "as", "table", "json", "csv")
	c.plot.addFlags(cmd)
	return cmd
}

func (c *sweepCommand) run(cmd *cobra.Command, args []string) error {
	grid, err := c.load(cmd, args[0])
	if err != nil {
		return err
	}
	result, err := c.sweep(cmd, grid)
	if err != nil {
		return err
	}
	// The results come first, so that a figure which cannot be written does not lose them.
	if err := c.print(cmd, result); err != nil {
		return err
	}
	c.reportStop(cmd, args[0], result)
	if text := c.idleShards(result, grid.Seeds); text != "" {
		printNotice(cmd, text)
	}
	if result.Interrupted {
		printNotice(cmd, interruption(result, grid.Seeds))
	}
	if err := c.plot.write(cmd, result); err != nil {
		return err
	}
	switch {
	case result.Interrupted:
		return errInterrupted
	case result.Stopped():
		return errFailed
	default:
		return nil
	}
}

func (c *sweepCommand) load(cmd *cobra.Command, arg string) (*spec.Grid, error) {
	if len(c.grid.Vary) == 0 && c.grid.Seeds == "" {
		return nil, usageError(cmd, "sweep needs something to vary: --vary PATH=A,B,C, or --seeds N")
	}
	if c.shard.Partial() && c.plot.file.path != "" {
		return nil, usageError(cmd, "a figure needs every point, but shard %s has only some: remove --plot and join the shards' -o csv, or remove --shard", c.shard)
	}
	src, err := readScenario(cmd, arg)
	if err != nil {
		return nil, err
	}
	c.grid.Options = *c.options
	grid, err := spec.ParseGrid(src.name, src.data, c.grid)
	if err != nil {
		return nil, err
	}
	return grid, c.plot.check(cmd, append([]string{arg}, grid.First.Files...))
}

// sweep checks every point and then runs them, until Ctrl-C.
func (c *sweepCommand) sweep(cmd *cobra.Command, grid *spec.Grid) (*record.Sweep, error) {
	ctx, release := interruptible(cmd)
	defer release()
	sweeper := lab.NewSweeper(grid)
	sweeper.Shard, sweeper.Analyze = c.shard, study.ForSweep(grid)

	stop := term.ShowProgress(cmd.ErrOrStderr(), "Checking", grid.Parameters.Points(), sweeper.Checked.Load)
	warnings, err := sweeper.Check(ctx)
	stop()
	if errors.Is(err, context.Canceled) {
		printNotice(cmd, "Interrupted before anything ran.")
		return nil, errInterrupted
	} else if err != nil {
		return nil, err
	}
	if err := c.plot.fits(sweeper.Plan()); err != nil {
		return nil, err
	}
	warn(cmd, warnings)

	defer term.ShowProgress(cmd.ErrOrStderr(), "Running", sweeper.Runs(), sweeper.Ran.Load)()
	return sweeper.Run(ctx)
}

func (c *sweepCommand) print(cmd *cobra.Command, s *record.Sweep) error {
	switch out := cmd.OutOrStdout(); c.output {
	case "json":
		return report.SweepJSON(out, s)
	case "csv":
		return report.SweepCSV(out, s)
	default:
		return term.Print(out, func(p *term.Page) { report.SweepPage(p, s) })
	}
}

// printNotice prints a paragraph on standard error.
func printNotice(cmd *cobra.Command, text string) {
	_ = term.Print(cmd.ErrOrStderr(), func(p *term.Page) { p.Para(0, term.Plain, text) }) // a failed notice must not change the exit status
}

// idleShards returns a notice if there are more shards than points, or "".
func (c *sweepCommand) idleShards(s *record.Sweep, seeds int) string {
	switch points := len(s.Rows); {
	case !c.shard.Partial() || c.shard.Count <= points:
		return ""
	case len(s.Parameters) == 0:
		return fmt.Sprintf("All the seeds of a point run in one shard, to compute its percentiles, so shard 1/%d runs them all and the others have nothing to do. "+
			"To divide the seeds among the shards, with a row for each, use --vary seed=%d..%d instead of --seeds.", c.shard.Count, s.Seed, s.Seed+uint64(seeds-1))
	case s.ShardPoints == 0:
		return fmt.Sprintf("Shard %s has nothing to do: the sweep has %s for %d shards.", c.shard, record.Plural(points, "point"), c.shard.Count)
	default:
		return ""
	}
}

func interruption(s *record.Sweep, seeds int) string {
	switch {
	case s.Finished() == 0:
		return "Interrupted before any point had finished."
	case s.Seeds < seeds && len(s.Parameters) == 0:
		return fmt.Sprintf("Interrupted: kept the %d of %d seeds that finished.", s.Seeds, seeds)
	case s.Seeds < seeds:
		return fmt.Sprintf("Interrupted: kept the first point, over the %d of %d seeds that finished.", s.Seeds, seeds)
	default:
		return fmt.Sprintf("Interrupted: kept the %d of %d points that finished.", s.Finished(), s.ShardPoints)
	}
}

// reportStop counts the runs that were stopped at a limit, and gives the command for the first.
func (c *sweepCommand) reportStop(cmd *cobra.Command, arg string, s *record.Sweep) {
	var first *record.Cell
	var settings []string
	runs := 0
	for point, row := range s.Rows {
		for i := range row {
			if row[i].Stop == nil {
				continue
			}
			runs += row[i].Stop.Runs
			if first == nil {
				first, settings = &row[i], s.Parameters.Settings(point)
			}
		}
	}
	if first == nil {
		return
	}
	where := ""
	if len(settings) > 0 {
		where = ", with " + decl.And(settings)
	}
	p := term.NewPage(cmd.ErrOrStderr())
	how, hint := "at a limit", "look for a timer or a backoff that is too short; if this much work is intended, raise eventLimit"
	if record.IsFailure(first.Stop.Reason) {
		how, hint = "early", "run it alone to see the traceback"
	}
	p.Para(0, term.Plain, fmt.Sprintf("%s: %s stopped %s. The first was in lane %s%s, at %s: it %s.",
		s.Name, record.Plural(runs, "run"), how, first.Lane, where, first.Stop.At, first.Stop.Reason))
	p.Para(2, term.Plain, hint)
	again := []string{"loopsim run " + scenarioArg(arg), "--only " + quote(first.Lane), fmt.Sprint("--seed ", first.Stop.Seed)}
	printCommand(p, withSettings(withScripts(again, c.options.With), slices.Concat(s.Changes, settings)), "")
	_ = p.Flush() // a failed notice must not change the exit status
}
