package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// The kinds of file that commands write, and may write over.
var (
	recordingKind      = safefile.Kind{Name: "a recording that loopsim wrote", Matches: record.Recognize}
	figureKind         = safefile.Kind{Name: "a figure that loopsim wrote", Matches: plots.Recognize}
	findingKind        = stampedKind("explore", "an unedited finding of loopsim explore")
	counterExampleKind = stampedKind("exercise check", "an unedited counter-example")
)

const forceFlag = "force"

// addForce adds the flag that [replaceable] reads.
func addForce(cmd *cobra.Command) {
	cmd.Flags().Bool(forceFlag, false, "replace a file even if loopsim did not write it")
}

// replaceable returns what a command may write over: its own kind of output or, with --force, any file.
func replaceable(cmd *cobra.Command, own safefile.Kind) safefile.Kind {
	if force, _ := cmd.Flags().GetBool(forceFlag); force { // without the flag, it is false
		return safefile.Any
	}
	return own
}

// stamped puts a checksum in front of a scenario, which shows later whether someone has edited it.
func stamped(command, scenario string) string {
	sum := sha256.Sum256([]byte(scenario))
	return fmt.Sprintf("# `loopsim %s` wrote this (%x), and will overwrite it unless it is edited.\n%s", command, sum[:4], scenario)
}

// stampedKind matches the scenarios that a command wrote and that no one has edited.
func stampedKind(command, name string) safefile.Kind {
	return textKind(name, func(text string) bool {
		_, scenario, _ := strings.Cut(text, "\n")
		return text == stamped(command, scenario)
	})
}

// textKind matches the files whose text satisfies matches.
func textKind(name string, matches func(text string) bool) safefile.Kind {
	return safefile.Kind{Name: name, Matches: func(contents io.Reader) bool {
		data, err := io.ReadAll(io.LimitReader(contents, 2*spec.MaxBytes))
		return err == nil && matches(string(data))
	}}
}

// createNumbered writes a text to the first of STEM.EXT, STEM-2.EXT and so on that is
// free, has that text already, or is a regular file of the given kind.
func createNumbered(stem, extension, text string, own safefile.Kind) (string, error) {
	same := textKind("", func(there string) bool { return there == text })
	for n := 1; ; n++ {
		path := stem + extension
		if n > 1 {
			path = fmt.Sprint(stem, "-", n, extension)
		}
		switch info, err := os.Lstat(path); {
		case err != nil:
			return path, safefile.Create(path, textWriter(text))
		case !info.Mode().IsRegular():
		case same.Holds(path):
			return path, nil
		case own.Holds(path):
			return path, safefile.Replace(path, own, textWriter(text))
		}
	}
}

func textWriter(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// checkNotInput refuses to write over a file that is being read, even with --force.
func checkNotInput(out string, inputs []string) error {
	target, err := os.Stat(out)
	if err != nil {
		return nil //nolint:nilerr // what is not there cannot be an input
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, target) {
			return fmt.Errorf("%s is the input, and would be overwritten: choose another name", out)
		}
	}
	return nil
}

// reportWritten reports on standard error what a command has written.
func reportWritten(cmd *cobra.Command, what string) error {
	_, err := fmt.Fprintln(cmd.ErrOrStderr(), "Wrote", term.Clean(what))
	return err
}
