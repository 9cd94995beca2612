package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/spec"
)

func newShow() *cobra.Command {
	return &cobra.Command{
		Use:               "show SCENARIO",
		Short:             "Print a lesson's text",
		Example:           "  loopsim show double-create",
		Args:              argCount(1, 1, "one lesson, from `loopsim list`"),
		ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := load(cmd, args[0], spec.Options{})
			if err != nil {
				return err
			}
			p := term.NewPage(cmd.OutOrStdout())
			printMarkdown(p, cmp.Or(s.Title, s.Name), cmp.Or(s.Lesson, "This scenario has no lesson text."))
			printCommand(p, []string{"loopsim run " + quote(args[0])}, "run it")
			printCommand(p, []string{"loopsim new mine.yaml --from " + quote(args[0])}, "copy it to edit")
			return p.Flush()
		},
	}
}

// printMarkdown prints a text under a title, and a blank line.
func printMarkdown(p *term.Page, title, text string) {
	p.Para(0, term.Bold, title)
	p.Line()
	for _, line := range term.Markdown(text, term.Columns) {
		p.Line(p.Paint(line.Style, line.Text))
	}
	p.Line()
}
