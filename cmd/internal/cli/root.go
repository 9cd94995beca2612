package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
)

// errFailed ends a command with status 1, after the command has printed the reason.
var errFailed = errors.New("failed")

// The help lists commands in the order that a newcomer needs them.
func init() { cobra.EnableCommandSorting = false }

// Main runs a command line, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := NewRoot()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	var unwritten error
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) { // cobra ignores a full disk
		var text bytes.Buffer
		cmd.SetOut(&text)
		help(cmd, args)
		_, unwritten = text.WriteTo(stdout)
	})
	err := root.Execute()
	err = cmp.Or(err, unwritten)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailed):
		return 1
	case errors.Is(err, errInterrupted):
		return 130 // as a shell reports a command that Ctrl-C killed
	default:
		_ = term.Print(stderr, func(p *term.Page) { printError(p, err) }) // an error on stderr cannot be reported
		return 2
	}
}

// NewRoot returns the tree of commands.
func NewRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "loopsim",
		Short: "Watch Kubernetes controllers fail, repeatably",
		Long: `loopsim runs controllers side by side against a simulated Postgres cluster, and
shows timing bugs that are hard to reproduce on a laptop: missed events,
double-creates and overshoot.

A SCENARIO is a file, a lesson's name, or - for standard input.`,
		Example: `  loopsim list                  the lessons, in order
  loopsim run missed-event      run one
  loopsim new mine.yaml         start a scenario of your own`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("loopsim {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd, "%v", err) })
	addGroup(root, "Watch a run:", newRun(), newStep(), newServe(), newWhy(), newPlot())
	addGroup(root, "Learn and teach:", newList(), newShow(), newExercise(), newDeck(), newSite())
	addGroup(root, "Study a controller:", newExplore(), newSweep(), newAnalyze(), newTune())
	addGroup(root, "Write your own:", newNew(), newValidate(), newExplain(), newSchema())
	root.AddCommand(newVersion())
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error { // by default, cobra succeeds on an unknown topic
		_, _, err := root.Find(args)
		return err
	}
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s\nSee `%s --help`.", fmt.Sprintf(format, args...), cmd.CommandPath()) //nolint:staticcheck,revive // it is printed as it stands
}

// argCount accepts between least and most arguments. If most is -1, there is no upper limit.
func argCount(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError(cmd, "%s takes %s", cmd.Name(), what)
		}
		return nil
	}
}

// quote quotes an argument for a POSIX shell, if it needs quoting.
func quote(arg string) string {
	if arg != "" && strings.Trim(arg, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./=,:+") == "" {
		return arg
	}
	return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
}
