package cli

import (
	"cmp"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

type runCommand struct {
	options *spec.Options
	output  string
	trace   bool
	record  string
	plot    figureFile
}

func newRun() *cobra.Command {
	c := runCommand{plot: figureFile{Options: plots.Defaults()}}
	cmd := &cobra.Command{
		Use:   "run SCENARIO…",
		Short: "Run a scenario's lanes, compare them, and check the expectations",
		Long: `Run each of a scenario's controllers in its own simulation, and compare them.

The exit status is 1 if an expectation is not met, or a lane is stopped at a
limit. With --set, the file's expectations no longer describe the run, so
differences are shown but are not failures.`,
		Example: `  loopsim run missed-event
  loopsim run double-create --set api.watchDelay.Pod=4s
  loopsim run double-create --only cached --trace
  loopsim run scenarios/*.yaml -o junit > results.xml
  loopsim run alerts -o openmetrics > run.om`,
		Args: argCount(1, -1, "a scenario: a file, or a lesson from `loopsim list`"),
		RunE: c.run,
	}
	c.options = addViewFlags(cmd)
	addChoice(cmd, &c.output, "output", "o", "as", "table", "json", "csv", "junit", "openmetrics")
	cmd.Flags().BoolVar(&c.trace, "trace", false, "print the events too (to stderr, unless -o table)")
	cmd.Flags().StringVar(&c.record, "record", "", "save the whole run in `FILE`, as JSON")
	cmd.Flags().StringVar(&c.plot.path, "plot", "", "draw the response in `FILE`; see loopsim plot")
	addForce(cmd)
	return cmd
}

func (c *runCommand) wantsSignals() bool { return c.output == "csv" || c.output == "openmetrics" }

// detail returns the lowest recording detail that the requested outputs need.
func (c *runCommand) detail() record.Detail {
	switch {
	case c.trace || c.record != "":
		return record.Full
	case c.wantsSignals() && c.plot.path != "":
		return record.Full
	case c.output == "table" || c.plot.path != "":
		return record.Brief
	case c.wantsSignals():
		return record.SignalsOnly
	default:
		return record.Off
	}
}

func (c *runCommand) run(cmd *cobra.Command, args []string) error {
	if c.record != "" && len(args) > 1 {
		return usageError(cmd, "--record saves one scenario, and %d were given", len(args))
	}
	if c.record == "-" {
		return usageError(cmd, "--record takes a file name; standard output is for the results")
	}
	if err := checkNotInput(c.record, args); err != nil {
		return err
	}
	if err := c.plot.check(cmd, args); err != nil {
		return err
	}
	list, err := loadAll(cmd, args, *c.options)
	if err != nil {
		return err
	}
	if c.record != "" {
		if err := cmp.Or(checkNotInput(c.record, list[0].Files), safefile.Check(c.record, replaceable(cmd, recordingKind))); err != nil {
			return err
		}
	}
	for _, s := range list {
		if err := c.plot.CheckLanes(s.Name, len(s.Lanes)); err != nil && c.plot.path != "" {
			return err
		}
	}
	export := c.output == "openmetrics"
	if export {
		if err := checkExport(cmd, list); err != nil {
			return err
		}
	}
	runs := make([]*record.Recording, len(list))
	for i, s := range list {
		runs[i] = runWithProgress(cmd, s, c.detail(), lab.Watch{Export: export, Earlier: runs[:i]})
		warn(cmd, lab.Unfired(s, runs[i]))
	}
	if c.record != "" {
		if err := safefile.Replace(c.record, replaceable(cmd, recordingKind), func(w io.Writer) error { return record.Write(w, runs[0]) }); err != nil {
			return err
		}
	}
	if err := c.plot.write(cmd, runs); err != nil {
		return err
	}
	if err := c.print(cmd, args, list, runs); err != nil {
		return err
	}
	if slices.ContainsFunc(runs, func(r *record.Recording) bool { return !r.Passed() }) {
		reportStops(cmd, runs)
		return errFailed
	}
	return nil
}

func (c *runCommand) print(cmd *cobra.Command, args []string, list []*spec.Scenario, runs []*record.Recording) error {
	out := cmd.OutOrStdout()
	if c.output == "table" {
		p := term.NewPage(out)
		for i, r := range runs {
			if i > 0 {
				p.Line()
				p.Line()
			}
			if c.trace {
				report.Trace(p, r)
			}
			report.Page(p, r)
			c.suggest(p, args[i], list[i], r)
		}
		return p.Flush()
	}
	if c.trace {
		p := term.NewPage(cmd.ErrOrStderr())
		for _, r := range runs {
			report.Trace(p, r)
		}
		if err := p.Flush(); err != nil {
			return err
		}
	}
	switch c.output {
	case "csv":
		return report.CSV(out, runs)
	case "openmetrics":
		return report.OpenMetrics(out, runs)
	case "junit":
		return report.JUnit(out, runs)
	}
	for _, r := range runs {
		if err := report.JSON(out, r); err != nil {
			return err
		}
	}
	return nil
}

// checkExport refuses the scenarios that would make no valid export.
func checkExport(cmd *cobra.Command, list []*spec.Scenario) error {
	named := map[string]bool{}
	for _, s := range list {
		if p := s.CheckScrapes(); p != nil {
			return p
		}
		if named[s.Name] {
			return usageError(cmd, "two scenarios are named %s, so their series would be merged: give each a different name", s.Name)
		}
		named[s.Name] = true
	}
	return nil
}
