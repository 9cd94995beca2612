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
		Short: "Grade a script: run the exercise's scenarios, then search for faults",
		Long: `Grade NAME.star, or each FILE. A script must meet the expectations of all the
exercise's scenarios, and then survive a search for faults that break it.

A failure is explained, and saved beside the script as a scenario to step
through. The exit status is then 1. If one of several files is missing or does
not compile, only that file fails.`,
		Example: `  loopsim exercise check crash
  loopsim exercise check crash hand-ins/*.star -o junit > grades.xml`,
		Args: argCount(1, -1, oneExercise+", optionally followed by script files"),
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
	submissions := gradeAll(cmd, e, files)
	refused := len(files) == 1 && submissions[0].RunError != nil
	if refused && c.output == "table" {
		return submissions[0].RunError
	}
	err := c.print(cmd, submissions)
	switch {
	case err != nil:
		return err
	case refused:
		return submissions[0].RunError
	case slices.ContainsFunc(submissions, func(h report.Submission) bool { return h.Interrupted }):
		return errInterrupted
	case slices.ContainsFunc(submissions, func(h report.Submission) bool { return !h.Passed() }):
		return errFailed
	default:
		return nil
	}
}

// gradeAll grades each file. The result includes the files that Ctrl-C left ungraded, so that no student is missing
// from the list.
func gradeAll(cmd *cobra.Command, e *exercises.Exercise, files []string) []report.Submission {
	ctx, release := interruptible(cmd)
	defer release()
	submissions := make([]report.Submission, len(files))
	for i, file := range files {
		h := &submissions[i]
		h.Exercise, h.Script, h.Grade = e, file, exercises.Grade{Interrupted: ctx.Err() != nil}
		if h.Interrupted {
			continue
		}
		var g *exercises.Grade
		g, h.RunError = grade(ctx, cmd, e, file)
		if g != nil {
			h.Grade = *g
		}
		if h.Failure != nil {
			h.Saved = saveFailure(cmd, file, h.Failure)
		}
	}
	return submissions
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
		return nil, fmt.Errorf("%s is not a regular file, and a counter-example must be able to read it again: save the script to a file", file)
	}
	src, err := readFile(file)
	if err != nil {
		return nil, err
	}
	return e.Check(ctx, spec.Script{File: file, Data: src.data}, func(ctx context.Context, s *spec.Scenario, lane *spec.Lane, o explore.Options) (*explore.Report, error) {
		return exploreLane(ctx, cmd, s, lane, o)
	})
}

// saveFailure writes a counter-example beside its script. If the write fails, it warns, and the grade is unchanged.
func saveFailure(cmd *cobra.Command, script string, f *exercises.Failure) report.Saved {
	stem := script
	if spec.IsScript(script) {
		stem = strings.TrimSuffix(script, filepath.Ext(script))
	}
	if strings.HasPrefix(stem, "-") { // `loopsim step` would read it as a flag
		stem = "./" + stem
	}
	path, err := createNumbered(stem+".failed", ".yaml", stamped("exercise check", f.Scenario), counterExampleKind)
	if err != nil {
		warn(cmd, spec.Problems{{File: script, What: err.Error(), Hint: "to step through the counter-example, check a copy of the script in a folder of your own"}})
		return report.Saved{}
	}
	return report.Saved{File: path, Step: "loopsim step " + quote(path)}
}

func (c *checkCommand) print(cmd *cobra.Command, submissions []report.Submission) error {
	switch c.output {
	case "json":
		return report.GradesJSON(cmd.OutOrStdout(), submissions)
	case "junit":
		return report.GradesJUnit(cmd.OutOrStdout(), submissions)
	}
	p := term.NewPage(cmd.OutOrStdout())
	for i := range submissions {
		h := &submissions[i]
		if len(submissions) > 1 && h.Failure == nil && h.RunError == nil {
			continue
		}
		report.GradePage(p, h)
		if h.RunError != nil {
			printError(p, h.RunError)
		}
		if h.Step != "" {
			p.Line()
			printCommand(p, []string{h.Step}, "event by event")
		}
		if len(submissions) > 1 {
			p.Line()
		}
	}
	if len(submissions) > 1 {
		report.GradeSummary(p, submissions)
	} else {
		suggestExercise(p, &submissions[0])
	}
	return p.Flush()
}

func suggestExercise(p *term.Page, h *report.Submission) {
	switch e := h.Exercise; {
	case h.Failure != nil:
		printCommand(p, []string{"loopsim exercise hint " + e.Name}, "get a hint")
		printCommand(p, []string{"loopsim show " + e.Lesson}, "the lesson")
	case h.Passed():
		p.Line()
		printCommand(p, []string{"loopsim exercise solution " + e.Name}, "compare with the solution")
		if e.Next() != "" {
			printCommand(p, []string{"loopsim exercise start " + e.Next()}, "the next exercise")
		}
	}
}
