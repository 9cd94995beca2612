package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/exercises"
	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/scenarios/spec"
)

type checkCommand struct{ output string }

func newExerciseCheck() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check NAME [FILE…]",
		Short: "Grade a script: run the exercise's scenarios, and then explore",
		Long: `Grade NAME.star, or each FILE. A script must meet the expectations of all the
exercise's scenarios, and then survive a search for faults that break it.

A failure is explained, and saved beside the script as a scenario to step
through. The exit status is then 1. Of several files, one that is missing or
does not compile fails alone.`,
		Example: `  loopsim exercise check crash
  loopsim exercise check crash hand-ins/*.star -o junit > grades.xml`,
		Args: takes(1, -1, oneExercise+", and then any scripts"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return []string{"star"}, cobra.ShellCompDirectiveFilterFileExt
			}
			return completeExercise(cmd, args, typed)
		},
		RunE: withExercise(c.run),
	}
	addChoice(cmd, &c.output, "output", "o", "as", "table", "json", "junit")
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, e *exercises.Exercise, files []string) error {
	if len(files) == 0 {
		files = []string{e.Script()}
	}
	handIns := gradeAll(cmd, e, files)
	refused := len(files) == 1 && handIns[0].Refusal != nil
	if refused && c.output == "table" {
		return handIns[0].Refusal
	}
	switch err := c.print(cmd, handIns); {
	case err != nil:
		return err
	case refused:
		return handIns[0].Refusal
	case slices.ContainsFunc(handIns, func(h report.HandIn) bool { return h.Interrupted }):
		return errInterrupted
	case slices.ContainsFunc(handIns, func(h report.HandIn) bool { return !h.Passed() }):
		return errFailed
	default:
		return nil
	}
}

// gradeAll lists the files that Ctrl-C left ungraded too, so that none goes missing from a class.
func gradeAll(cmd *cobra.Command, e *exercises.Exercise, files []string) []report.HandIn {
	ctx, release := interruptible(cmd)
	defer release()
	handIns := make([]report.HandIn, len(files))
	for i, file := range files {
		h := &handIns[i]
		h.Exercise, h.Script, h.Grade = e, file, exercises.Grade{Interrupted: ctx.Err() != nil}
		if h.Interrupted {
			continue
		}
		var g *exercises.Grade
		g, h.Refusal = grade(ctx, cmd, e, file)
		if g != nil {
			h.Grade = *g
		}
		if h.Failure != nil {
			h.Saved = saveFailure(cmd, file, h.Failure)
		}
	}
	return handIns
}

func grade(ctx context.Context, cmd *cobra.Command, e *exercises.Exercise, file string) (*exercises.Grade, error) {
	switch info, err := os.Stat(file); {
	case errors.Is(err, fs.ErrNotExist) && file == e.Script():
		return nil, fmt.Errorf("there is no %s here: `loopsim exercise start %s` writes it", file, e.Name)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s", file)
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder: name the scripts in it, as in %s", file, filepath.Join(file, "*.star"))
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is no plain file, and a counter-example must be able to read it again: save the script in one", file)
	}
	src, err := readFile(file)
	if err != nil {
		return nil, err
	}
	return e.Check(ctx, spec.Script{File: file, Data: src.data}, func(ctx context.Context, s *spec.Scenario, lane *spec.Lane, o explore.Options) (*explore.Report, error) {
		return exploreLane(ctx, cmd, s, lane, o)
	})
}

// saveFailure writes a counter-example beside its script. If it cannot, the grade stands all the same.
func saveFailure(cmd *cobra.Command, script string, f *exercises.Failure) report.Saved {
	stem := script
	if spec.IsScript(script) {
		stem = strings.TrimSuffix(script, filepath.Ext(script))
	}
	if strings.HasPrefix(stem, "-") { // which step would take for a flag
		stem = "./" + stem
	}
	path, err := createNumbered(stem+".failed", ".yaml", stamped("exercise check", f.Scenario), counterExampleKind)
	if err != nil {
		warn(cmd, spec.Problems{{File: script, What: err.Error(), Hint: "to step through the counter-example, check a copy of the script in a folder of your own"}})
		return report.Saved{}
	}
	return report.Saved{File: path, Step: "loopsim step " + quote(path)}
}

func (c *checkCommand) print(cmd *cobra.Command, handIns []report.HandIn) error {
	switch c.output {
	case "json":
		return report.GradesJSON(cmd.OutOrStdout(), handIns)
	case "junit":
		return report.GradesJUnit(cmd.OutOrStdout(), handIns)
	}
	p := term.NewPage(cmd.OutOrStdout())
	for i := range handIns {
		h := &handIns[i]
		if len(handIns) > 1 && h.Failure == nil && h.Refusal == nil {
			continue
		}
		report.GradePage(p, h)
		if h.Refusal != nil {
			printError(p, h.Refusal)
		}
		if h.Step != "" {
			p.Line()
			command(p, []string{h.Step}, "event by event")
		}
		if len(handIns) > 1 {
			p.Line()
		}
	}
	if len(handIns) > 1 {
		report.Roll(p, handIns)
	} else {
		suggestExercise(p, &handIns[0])
	}
	return p.Flush()
}

func suggestExercise(p *term.Page, h *report.HandIn) {
	switch e := h.Exercise; {
	case h.Failure != nil:
		command(p, []string{"loopsim exercise hint " + e.Name}, "a nudge")
		command(p, []string{"loopsim show " + e.Lesson}, "the lesson")
	case h.Passed():
		p.Line()
		command(p, []string{"loopsim exercise solution " + e.Name}, "one to compare with")
		if e.Next() != "" {
			command(p, []string{"loopsim exercise start " + e.Next()}, "the next exercise")
		}
	}
}
