package cli

import (
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/study"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

type tuneCommand struct {
	options *spec.Options
	output  string
	goal    study.Goal
	plot    figureFile
}

func newTune() *cobra.Command {
	c := tuneCommand{plot: figureFile{Options: plots.Defaults()}}
	cmd := &cobra.Command{
		Use:   "tune SCENARIO",
		Short: "Find PID gains three ways, and compare them",
		Long: `Find PID gains for a scenario's plant: by the Ziegler-Nichols rule, by SIMC, and
by a search that minimizes a metric under a bound on overshoot. The results are
run side by side. Those with a safe margin, which is a sensitivity peak under
--max-sensitivity, are printed as lanes to paste.

It tunes the first pid lane, and keeps its other options; --only picks another.
With no pid lane, it replaces an hpa or an on-off lane with one. The exit status
is 1 if the search finds no gains with such a margin within the bound.`,
		Example: `  loopsim tune thermostat
  loopsim tune dead-time --only late --max-overshoot 2%
  loopsim tune windup --metric output.settlingTime --plot gains.png`,
		Args: argCount(1, 1, "one scenario: a file, or a lesson from `loopsim list`"),
		RunE: c.run,
	}
	c.options = addScenarioFlags(cmd)
	addChoice(cmd, &c.output, "output", "o", "as", "table", "json")
	flags := cmd.Flags()
	flags.StringVar(&c.goal.Metric, "metric", "", "minimize the metric `M`; by default, the error's integral")
	flags.Var(&funcFlag{kind: "PERCENT", set: c.setBound}, "max-overshoot", "or off; by default 10%, if there is a step")
	flags.Var(&funcFlag{kind: "PEAK", set: c.setSensitivity}, "max-sensitivity", "by default 2; a lower bound is more robust")
	flags.StringVar(&c.plot.path, "plot", "", "draw the responses in `FILE`")
	addForce(cmd)
	return cmd
}

func (c *tuneCommand) setBound(text string) error {
	percent, problem := decl.ParseNumber(strings.TrimSpace(strings.TrimSuffix(text, "%")))
	if strings.EqualFold(text, "off") {
		percent = math.Inf(1)
	} else if problem != nil || percent < 0 {
		return errors.New("give a percentage of the step, such as 5%, or off")
	}
	c.goal.MaxOvershoot = &percent
	return nil
}

func (c *tuneCommand) setSensitivity(text string) error {
	peak, problem := decl.ParseNumber(text)
	if problem != nil || peak <= 1 || peak > 100 {
		return errors.New("give a number above 1 and up to 100, such as 1.4")
	}
	c.goal.MaxSensitivity = peak
	return nil
}

func (c *tuneCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.plot.check(cmd, args); err != nil {
		return err
	}
	list, err := loadLoops(cmd, args, *c.options)
	if err != nil {
		return err
	}
	t, err := study.Tune(list[0], c.goal)
	if err != nil {
		return err
	}
	if err := c.plot.write(cmd, []*record.Recording{t.Run}); err != nil {
		return err
	}
	if c.output == "json" {
		err = report.TuningJSON(cmd.OutOrStdout(), t)
	} else {
		err = term.Print(cmd.OutOrStdout(), func(p *term.Page) { report.Tuning(p, t) })
	}
	if err == nil && !t.Met {
		return errFailed
	}
	return err
}
