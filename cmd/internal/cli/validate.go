package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

func newValidate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate SCENARIO…",
		Short: "Check scenarios without running them",
		Long: `Check scenarios without running them. Every mistake is reported at once, and the
exit status is then 2. A warning leaves it 0.`,
		Example: "  loopsim validate mine.yaml\n  loopsim validate scenarios/*.yaml",
		Args:    takes(1, -1, "the scenarios to check"),
	}
	options := addScenarioFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		list, err := loadAll(cmd, args, *options)
		p := term.NewPage(cmd.OutOrStdout())
		for i, s := range list {
			if s != nil {
				p.Line(term.Clean(fmt.Sprintf("%s: ok, %s", args[i], record.Plural(len(s.Lanes), "lane"))))
			}
		}
		return errors.Join(p.Flush(), err)
	}
	return cmd
}
