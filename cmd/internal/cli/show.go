package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/spec"
)

func newShow() *cobra.Command {
	return &cobra.Command{
		Use:               "show SCENARIO",
		Short:             "Print a lesson's text",
		Example:           "  loopsim show double-create",
		Args:              takes(1, 1, "one lesson, from `loopsim list`"),
		ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := load(cmd, args[0], spec.Options{})
			if err != nil {
				return err
			}
			p := term.NewPage(cmd.OutOrStdout())
			p.Para(0, term.Bold, cmp.Or(s.Title, s.Name))
			p.Line()
			printMarkdown(p, cmp.Or(s.Lesson, "This scenario has no lesson text."))
			p.Line()
			command(p, []string{"loopsim run " + quote(args[0])}, "run it")
			command(p, []string{"loopsim new mine.yaml --from " + quote(args[0])}, "make it your own")
			return p.Flush()
		},
	}
}

// printMarkdown prints Markdown as it was written, which reads well enough,
// with its headings in bold and any long line wrapped.
func printMarkdown(p *term.Page, text string) {
	fenced := false
	for line := range strings.Lines(strings.TrimRight(text, "\n")) {
		line = strings.TrimRight(term.Clean(line), " ")
		body := strings.TrimLeft(line, " ")
		switch heading := strings.TrimLeft(line, "#"); {
		case strings.HasPrefix(body, "```"):
			fenced = !fenced
		case fenced:
			p.Line("    ", line)
		case heading != line && strings.HasPrefix(heading, " "):
			p.Para(0, term.Bold, heading)
		case term.Width(line) <= term.Columns:
			p.Line(line)
		default:
			p.Para(min(len(line)-len(body), term.Columns/2), term.Plain, body)
		}
	}
}
