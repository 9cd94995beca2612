package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/deck"
	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/controllers/star"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/tracks"
	"github.com/loopsim/loopsim/sim/decl"
)

func newNew() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "new FILE",
		Short: "Write a scenario, a script or a deck to edit",
		Long: `Write a commented scenario to edit, or a copy of a lesson. Its expect is
commented out, since your changes will change the results. A file that exists is
never overwritten. With - for FILE, the scenario is printed. The paths of CSV
files and scripts are rewritten to start from FILE's folder. If they are not in
or below it, the copy holds their contents instead, and has no comments.

A FILE that ends in .star gets a commented controller, to run with --with.
--from talk, workshop or course copies that deck, for the deck and site commands.`,
		Example: "  loopsim new mine.yaml\n  loopsim new mine.yaml --from double-create\n  loopsim new mine.star\n  loopsim new talk.yaml --from talk",
		Args:    argCount(1, 1, "the name of a file to write"),
		RunE:    func(cmd *cobra.Command, args []string) error { return writeNew(cmd, args[0], from) },
	}
	cmd.Flags().StringVar(&from, "from", "", "start from the lesson, track or file `NAME`")
	completeFlag(cmd, "from", completeScenario)
	return cmd
}

func writeNew(cmd *cobra.Command, path, from string) error {
	if spec.IsScript(path) {
		if from != "" {
			return usageError(cmd, "--from copies a scenario, and %s is a script", path)
		}
		script := strings.ReplaceAll(star.Starter, "THIS_FILE", term.Clean(quote(path)))
		return createDraft(cmd, path, script, "loopsim run missed-event --with "+quote(path))
	}
	if decl.Index(tracks.Names, from) >= 0 {
		src, err := readDeckSource(cmd, from)
		switch {
		case err != nil:
			return err
		case !deck.Is(src.data): // a scenario's file that has a track's name
		case path == "-":
			return textWriter(string(src.data))(cmd.OutOrStdout())
		default:
			return createDraft(cmd, path, string(src.data), "loopsim deck "+quote(path)+" --out "+quote(strings.TrimSuffix(path, filepath.Ext(path))+".pdf"))
		}
	}
	src := source{"starter.yaml", scenarios.Starter()}
	if from != "" {
		var err error
		if src, err = readScenario(cmd, from); err != nil {
			return err
		}
	}
	draft, err := spec.Draft(src.name, src.data, filepath.Dir(path))
	switch {
	case err != nil:
		return err
	case path == "-":
		return textWriter(draft)(cmd.OutOrStdout())
	case strings.EqualFold(filepath.Ext(path), ".json"):
		return fmt.Errorf("a new scenario is YAML, for the sake of its comments: name it %syaml", path[:len(path)-len("json")])
	default:
		return createDraft(cmd, path, draft, "loopsim run "+quote(path))
	}
}

// createDraft writes a new file, and gives the command that runs it.
func createDraft(cmd *cobra.Command, path, text, next string) error {
	if err := safefile.Create(path, textWriter(text)); err != nil {
		return err
	}
	return reportWritten(cmd, path+". Edit it, and then: "+next)
}
