package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/controllers/star"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func newNew() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "new FILE",
		Short: "Write a scenario or a script to edit",
		Long: `Write a commented scenario to edit, or a copy of a lesson. Its expect is
commented out, since your changes will change the results. A file that exists is
never overwritten. With - for FILE, the scenario is printed. The paths of CSV
files and scripts are rewritten to start from FILE's folder. If they are not in
or below it, the copy holds their contents instead, and has no comments.

A FILE that ends in .star gets a commented controller, to run with --with.`,
		Example: "  loopsim new mine.yaml\n  loopsim new mine.yaml --from double-create\n  loopsim new mine.star",
		Args:    takes(1, 1, "the name of a file to write"),
		RunE:    func(cmd *cobra.Command, args []string) error { return writeNew(cmd, args[0], from) },
	}
	cmd.Flags().StringVar(&from, "from", "", "start from the lesson or file `NAME`")
	completeFlag(cmd, "from", completeScenario)
	return cmd
}

func writeNew(cmd *cobra.Command, path, from string) error {
	if spec.IsScript(path) {
		return writeScript(cmd, path, from)
	}
	src := source{"starter.yaml", scenarios.Starter()}
	if from != "" {
		var err error
		if src, err = read(cmd, from); err != nil {
			return err
		}
		if record.Sniff(src.data) {
			return notAScenario(cmd, src)
		}
	}
	draft, err := spec.Draft(src.name, src.data, filepath.Dir(path))
	if err != nil {
		return err
	}
	write := func(w io.Writer) error {
		_, err := io.WriteString(w, draft)
		return err
	}
	if path == "-" {
		return write(cmd.OutOrStdout())
	}
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return fmt.Errorf("a new scenario is YAML, for the sake of its comments: name it %syaml", path[:len(path)-len("json")])
	}
	if err := safefile.Create(path, write); err != nil {
		return err
	}
	p := term.NewPage(cmd.ErrOrStderr())
	p.Line(term.Clean("Wrote " + path + ". Edit it, and then: loopsim run " + quote(path)))
	return p.Flush()
}

func writeScript(cmd *cobra.Command, path, from string) error {
	if from != "" {
		return usageError(cmd, "--from copies a scenario, and %s is a script", path)
	}
	if err := safefile.Create(path, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.ReplaceAll(star.Starter, "THIS_FILE", term.Clean(quote(path))))
		return err
	}); err != nil {
		return err
	}
	p := term.NewPage(cmd.ErrOrStderr())
	p.Line(term.Clean("Wrote " + path + ". Edit it, and then: loopsim run missed-event --with " + quote(path)))
	return p.Flush()
}
