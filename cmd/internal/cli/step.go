package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/cmd/internal/tui"
	"github.com/loopsim/loopsim/sim/record"
)

func newStep() *cobra.Command {
	var o tui.Options
	cmd := &cobra.Command{
		Use:   "step [SCENARIO]",
		Short: "Step through a run, rewind it, and try changes",
		Long: `Step through a scenario or a saved recording. The lanes are side by side, and
show what each controller sees next to the actual state. With no SCENARIO, pick
a lesson.

Right and Left step, m maps the cluster, w asks why, i injects a fault,
? lists the keys, q quits.`,
		Example: "  loopsim step missed-event\n  loopsim step double-create --quiz\n  loopsim step run.json --only cached",
		Args:    argCount(0, 1, "one scenario: a file, a recording, or a lesson from `loopsim list`"),
	}
	options := addViewFlags(cmd)
	cmd.Flags().BoolVar(&o.Quiz, "quiz", false, "ask for a prediction before each outcome")
	cmd.Flags().BoolVar(&o.HideFuture, "hide-future", false, "hide everything after the cursor; H toggles this")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name := cmp.Or(append(args, "missed-event")...)
		if len(args) == 0 && (options.Seed != "" || len(options.Only)+len(options.Set)+len(options.With) > 0) {
			return usageError(cmd, "--seed, --only and --set need a scenario")
		}
		var err error
		if len(args) > 0 {
			o.Run, err = loadRun(cmd, name, *options, record.Full, nil)
		}
		if err != nil {
			return err
		}
		in, _ := cmd.InOrStdin().(*os.File)
		out, _ := cmd.OutOrStdout().(*os.File)
		if !term.IsTerminal(out) || name != "-" && !term.IsTerminal(in) {
			if o.Run != nil && !o.Run.HasScenario() {
				return fmt.Errorf("step needs a terminal; for the causes as text, use: loopsim why %s", quote(name))
			}
			return fmt.Errorf("step needs a terminal; for the events as text, use: loopsim run --trace %s", quote(name))
		}
		return tui.Run(o)
	}
	return cmd
}
