package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/exercises"
	"github.com/loopsim/loopsim/sim/decl"
)

const oneExercise = "one exercise: a name or a number from `loopsim exercise list`"

func newExercise() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "exercise",
		Short: "Fix a controller yourself, and have it checked",
		Long: `Each exercise is a script with one bug. After you fix it, check runs it in several
scenarios and then searches for faults that break it. NAME may also be a number.`,
		Example: `  loopsim exercise list
  loopsim exercise start close-the-loop
  loopsim exercise check close-the-loop`,
		Aliases:           []string{"exercises"},
		ValidArgsFunction: cobra.NoFileCompletions,
		// By default, cobra would print the help and succeed on an unknown subcommand.
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			var names []string
			for _, sub := range cmd.Commands() {
				names = append(names, sub.Name())
			}
			if e, err := exercises.Find(args[0]); err == nil {
				return usageError(cmd, "name a command first, as in `loopsim exercise start %s`", e.Name)
			}
			return usageError(cmd, "exercise has no command %q: %s", args[0], decl.Suggest(args[0], names))
		},
	}
	cmd.AddCommand(newExerciseList(), newExerciseStart(), newExerciseCheck(), newExerciseHint(), newExerciseSolution())
	return cmd
}

// withExercise adapts a command whose first argument names an exercise.
func withExercise(run func(cmd *cobra.Command, e *exercises.Exercise, rest []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		e, err := exercises.Find(args[0])
		if err != nil {
			return err
		}
		return run(cmd, &e, args[1:])
	}
}

func completeExercise(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var matches []cobra.Completion
	for _, e := range exercises.All() {
		if len(args) == 0 && strings.HasPrefix(e.Name, typed) {
			matches = append(matches, cobra.CompletionWithDesc(e.Name, e.Title))
		}
	}
	return matches, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func newExerciseList() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "list",
		Short:             "List the exercises, from easiest to hardest",
		Example:           "  loopsim exercise list\n  loopsim exercise list -o json",
		Args:              argCount(0, 0, "no arguments"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var output string
	addChoice(cmd, &output, "output", "o", "as", "table", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if output == "json" {
			return exercisesJSON(cmd.OutOrStdout())
		}
		p := term.NewPage(cmd.OutOrStdout())
		p.Line(p.Paint(term.Dim, fmt.Sprintf("    %-16s %-27s %s", "exercise", "", "its lesson")))
		for _, e := range exercises.All() {
			p.Line(fmt.Sprintf("%2d  ", e.Number()), p.Paint(term.Accent, term.Left(e.Name, 17)), term.Left(e.Title, 28), p.Paint(term.Dim, e.Lesson))
		}
		p.Line()
		p.Line("Start one with `loopsim exercise start NAME`.")
		return p.Flush()
	}
	return cmd
}

func exercisesJSON(w io.Writer) error {
	type listing struct {
		Number int    `json:"number"`
		Name   string `json:"name"`
		Title  string `json:"title"`
		Lesson string `json:"lesson"`
		Task   string `json:"task"`
		Hints  int    `json:"hints"`
	}
	var list []listing
	for _, e := range exercises.All() {
		list = append(list, listing{e.Number(), e.Name, e.Title, e.Lesson, e.Task(), len(e.Hints())})
	}
	return json.NewEncoder(w).Encode(list)
}

func newExerciseHint() *cobra.Command {
	return &cobra.Command{
		Use:               "hint NAME [N]",
		Short:             "Print a hint; each one reveals more than the one before",
		Example:           "  loopsim exercise hint crash\n  loopsim exercise hint crash 2",
		Args:              argCount(1, 2, oneExercise+", optionally followed by a hint number"),
		ValidArgsFunction: completeExercise,
		RunE:              withExercise(printHint),
	}
}

func printHint(cmd *cobra.Command, e *exercises.Exercise, rest []string) error {
	hints, n := e.Hints(), 1
	if len(rest) > 0 {
		var err error
		n, err = strconv.Atoi(rest[0])
		if err != nil || n < 1 || n > len(hints) {
			return fmt.Errorf("%s has no hint %q: the hints are numbered from 1 to %d", e.Name, rest[0], len(hints))
		}
	}
	p := term.NewPage(cmd.OutOrStdout())
	printMarkdown(p, fmt.Sprintf("Hint %d of %d", n, len(hints)), hints[n-1])
	if n < len(hints) {
		printCommand(p, []string{fmt.Sprint("loopsim exercise hint ", e.Name, " ", n+1)}, "the next hint")
	} else {
		printCommand(p, []string{"loopsim exercise solution " + e.Name}, "the answer")
	}
	return p.Flush()
}

func newExerciseSolution() *cobra.Command {
	return &cobra.Command{
		Use:               "solution NAME",
		Short:             "Print a script that passes",
		Example:           "  loopsim exercise solution crash | diff crash.star -",
		Args:              argCount(1, 1, oneExercise),
		ValidArgsFunction: completeExercise,
		RunE: withExercise(func(cmd *cobra.Command, e *exercises.Exercise, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), e.Solution())
			return err
		}),
	}
}
