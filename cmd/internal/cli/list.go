package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios"
)

func newList() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "list",
		Short:             "List the lessons, in teaching order",
		Example:           "  loopsim list\n  loopsim list -o json",
		Args:              takes(0, 0, "no arguments"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var output string
	addChoice(cmd, &output, "output", "o", "as", "table", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		lessons, err := scenarios.List()
		if err != nil {
			return err
		}
		if output == "json" {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(lessons)
		}
		p := term.NewPage(cmd.OutOrStdout())
		printLessons(p, lessons)
		return p.Flush()
	}
	return cmd
}

func printLessons(p *term.Page, lessons []scenarios.Listing) {
	width := 0
	for _, l := range lessons {
		width = max(width, len(l.Name))
	}
	for i, l := range lessons {
		if i == 0 {
			p.Line(p.Paint(term.Bold, l.Chapter))
		} else if l.Chapter != lessons[i-1].Chapter {
			p.Heading(l.Chapter)
		}
		p.Hang("  "+p.Paint(term.Accent, term.Left(l.Name, width))+"  ", width+4, term.Plain, l.Title)
	}
	p.Line()
	p.Line("Run one with `loopsim run NAME`, and read it with `loopsim show NAME`.")
}
