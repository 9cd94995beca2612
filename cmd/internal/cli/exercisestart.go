package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/exercises"
)

func newExerciseStart() *cobra.Command {
	return &cobra.Command{
		Use:   "start NAME",
		Short: "Write an exercise's starter script, for you to fix",
		Long: `Write NAME.star, with the task in its opening comment, and NAME.yaml, a scenario
in which to run it and step through it. A file that exists is never overwritten.`,
		Example:           "  loopsim exercise start close-the-loop\n  loopsim exercise start 2",
		Args:              argCount(1, 1, oneExercise),
		ValidArgsFunction: completeExercise,
		RunE:              withExercise(startExercise),
	}
}

func startExercise(cmd *cobra.Command, e *exercises.Exercise, _ []string) error {
	err := safefile.Create(e.Script(), textWriter(taskComment(e)+"\n"+e.Starter()))
	if errors.Is(err, safefile.ErrExists) {
		return fmt.Errorf("%s already exists and was not changed: continue with `loopsim exercise check %s`, or move it away to start again", e.Script(), e.Name)
	} else if err != nil {
		return err
	}
	scenario, err := createScenario(e)
	if err != nil {
		return fmt.Errorf("wrote %s, but %w", e.Script(), err)
	}
	p := term.NewPage(cmd.OutOrStdout())
	printMarkdown(p, exerciseHeading(e), e.Task())
	p.Para(0, term.Plain, "Edit "+e.Script()+". It is the lane "+exercises.Lane+" of the scenario "+scenario+".")
	p.Line()
	printCommand(p, []string{"loopsim run " + scenario}, "see what it does")
	printCommand(p, []string{"loopsim step " + scenario}, "event by event")
	printCommand(p, []string{"loopsim exercise check " + e.Name}, "check your fix")
	printCommand(p, []string{"loopsim exercise hint " + e.Name}, "get a hint")
	printCommand(p, []string{"loopsim explain ctx"}, "what a script can call")
	return p.Flush()
}

// createScenario writes the exercise's first scenario under a free name, unless an identical file exists.
func createScenario(e *exercises.Exercise) (string, error) {
	text := "# To run and step " + e.Script() + " in. `loopsim exercise check` has its own copy, so you can edit this freely.\n" + e.Scenario(e.Scenarios[0])
	return createNumbered(e.Name, ".yaml", text, textKind("", func(string) bool { return false }))
}

func exerciseHeading(e *exercises.Exercise) string {
	return fmt.Sprintf("Exercise %d: %s", e.Number(), e.Title)
}

func taskComment(e *exercises.Exercise) string {
	text := fmt.Sprintf("%s\n\n%s\n```\nloopsim exercise check %s\nloopsim exercise hint %[3]s\nloopsim explain ctx\n```", exerciseHeading(e), e.Task(), e.Name)
	var b strings.Builder
	for _, line := range term.Markdown(text, term.Columns-len("# ")) {
		b.WriteString(strings.TrimSpace("# "+line.Text) + "\n")
	}
	return b.String()
}
