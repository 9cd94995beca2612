package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func newValidate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate SCENARIO…",
		Short: "Check scenarios without running them",
		Long: `Check scenarios or scripts without running them. All errors are reported at
once, and the exit status is then 2. With only warnings, it is 0.`,
		Example: "  loopsim validate mine.yaml\n  loopsim validate scenarios/*.yaml\n  loopsim validate mine.star",
		Args:    argCount(1, -1, "the scenarios to check"),
	}
	options := addScenarioFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p := term.NewPage(cmd.OutOrStdout())
		var errs []error
		for _, arg := range args {
			if spec.IsScript(arg) {
				errs = append(errs, validateScript(cmd, p, arg))
			}
		}
		args = slices.DeleteFunc(args, spec.IsScript)
		options.CheckSliders = len(options.Set) == 0 // a setting may remove what a slider is about
		list, err := loadAll(cmd, args, *options)
		for i, s := range list {
			if s != nil {
				p.Line(term.Clean(fmt.Sprintf("%s: ok, %s", args[i], record.Plural(len(s.Lanes), "lane"))))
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
