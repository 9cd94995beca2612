package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/deck"
	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func newValidate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate SCENARIO…",
		Short: "Check scenarios without running them",
		Long: `Check scenarios, scripts, decks or themes without running them. All errors are
reported at once, and the exit status is then 2. With only warnings, it is 0.`,
		Example: "  loopsim validate mine.yaml\n  loopsim validate scenarios/*.yaml\n  loopsim validate mine.star",
		Args:    argCount(1, -1, "the scenarios to check"),
	}
	options := addScenarioFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p := term.NewPage(cmd.OutOrStdout())
		var errs []error
		var others []string
		for _, arg := range args {
			switch {
			case spec.IsScript(arg):
				errs = append(errs, validateScript(cmd, p, arg))
			case isFileOf(deck.Is, arg):
				errs = append(errs, validateDeck(cmd, p, arg))
			case isFileOf(deck.IsTheme, arg):
				errs = append(errs, validateTheme(cmd, p, arg))
			default:
				others = append(others, arg)
			}
		}
		options.CheckSliders = len(options.Set) == 0 // a setting may remove what a slider is about
		list, err := loadAll(cmd, others, *options)
		for i, s := range list {
			if s != nil {
				p.Line(term.Clean(fmt.Sprintf("%s: ok, %s", others[i], record.Plural(len(s.Lanes), "lane"))))
			}
		}
		return errors.Join(append(errs, err, p.Flush())...)
	}
	return cmd
}

func validateScript(cmd *cobra.Command, p *term.Page, path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no file %q: `loopsim new %s` writes one", path, quote(path))
	}
	src, err := readAny(cmd, path)
	if err == nil {
		err = spec.CheckScript(spec.Script{File: path, Data: src.data})
	}
	if err == nil {
		p.Line(term.Clean(path + ": ok, a script"))
	}
	return err
}

// isFileOf reports whether a path leads to a file of some format. It does not read a pipe, which could not be read again.
func isFileOf(is func(data []byte) bool, path string) bool {
	return safefile.Kind{Matches: func(contents io.Reader) bool {
		data, err := io.ReadAll(io.LimitReader(contents, spec.MaxBytes))
		return err == nil && is(data)
	}}.Holds(path)
}

func validateDeck(cmd *cobra.Command, p *term.Page, path string) error {
	d, err := readDeck(cmd, []string{path}, "")
	if err == nil {
		err = loadDeck(cmd, d, new(plots.Defaults()))
	}
	if err == nil {
		p.Line(term.Clean(fmt.Sprintf("%s: ok, a deck of %s", path, record.Plural(len(d.Items), "item"))))
	}
	return err
}

func validateTheme(cmd *cobra.Command, p *term.Page, path string) error {
	src, err := readFile(path)
	if err != nil {
		return err
	}
	warnings, err := deck.ReadTheme(src.name, src.data, new(plots.Defaults()))
	warn(cmd, warnings)
	if err == nil {
		p.Line(term.Clean(path + ": ok, a theme"))
	}
	return err
}
