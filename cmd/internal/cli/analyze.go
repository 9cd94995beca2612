package cli

import (
	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/study"
)

type analyzeCommand struct {
	options *spec.Options
	output  string
	plot    figureFile
	diagram plots.Diagram
}

func newAnalyze() *cobra.Command {
	c := analyzeCommand{plot: figureFile{Options: plots.Defaults()}}
	cmd := &cobra.Command{
		Use:   "analyze SCENARIO",
		Short: "Measure how close each lane is to oscillating",
		Long: `Measure each lane's gain, phase and delay margins. loopsim opens the simulated
loop and injects a small signal, so sampling, windows and delays all count. For a
plant in state space, it also says whether that is observable and controllable.

A lane that is too non-linear for margins, such as hpa or on-off, is run with no
disturbance instead, and its limit cycle is reported if it has one.`,
		Example: `  loopsim analyze dead-time
  loopsim analyze cascade -o json
  loopsim analyze dead-time --plot bode.png
  loopsim analyze dead-time --plot nyquist.svg --kind nyquist`,
		Args: argCount(1, 1, "one scenario: a file, or a lesson from `loopsim list`"),
		RunE: c.run,
	}
	c.options = addScenarioFlags(cmd)
	addChoice(cmd, &c.output, "output", "o", "as", "table", "json")
	cmd.Flags().StringVar(&c.plot.path, "plot", "", "draw the loops in `FILE`: png, svg or pdf")
	addChoice(cmd, &c.diagram, "kind", "", "of plot:", plots.Diagrams...)
	c.plot.addAppearanceFlags(cmd)
	addForce(cmd)
	return cmd
}

func (c *analyzeCommand) run(cmd *cobra.Command, args []string) error {
	if c.plot.path == "" && cmd.Flags().Changed("kind") {
		return usageError(cmd, "--kind needs a file to draw in, such as --plot %s.png", c.diagram)
	}
	if err := c.plot.check(cmd, args); err != nil {
		return err
	}
	list, err := loadLoops(cmd, args, *c.options)
	if err != nil {
		return err
	}
	s := study.Analyze(list[0])
	if c.output == "json" {
		err = report.StudyJSON(cmd.OutOrStdout(), s)
	} else {
		err = term.Print(cmd.OutOrStdout(), func(p *term.Page) { report.Study(p, s) })
	}
	if err != nil || c.plot.path == "" {
		return err
	}

	file, err := plots.DrawStudy(s, c.diagram, c.plot.Options)
	if err != nil {
		return err
	}
	return c.plot.writeStill(cmd, file, nil)
}
