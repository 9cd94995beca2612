package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// sweepFigure is the figure of a sweep. If its path is empty, no figure is drawn.
type sweepFigure struct{ file figureFile }

func (f *sweepFigure) addFlags(cmd *cobra.Command) {
	file, flags := &f.file, cmd.Flags()
	file.Options = plots.Defaults()
	flags.StringVar(&file.path, "plot", "", "draw a curve or a heat map in `FILE`: png, svg or pdf")
	file.addAppearanceFlags(cmd)
	addForce(cmd)
}

// check refuses a file that could not be written, before an hour's runs are spent on it.
func (f *sweepFigure) check(cmd *cobra.Command, inputs []string) error {
	path := f.file.path
	if path == "" {
		for _, name := range []string{"theme", "size", "transparent", "title"} {
			if cmd.Flags().Changed(name) {
				return usageError(cmd, "--%s is for a figure: add --plot FILE", name)
			}
		}
		return nil
	}
	if formats := asStrings(plots.SweepFormats); decl.Index(formats, strings.TrimPrefix(filepath.Ext(path), ".")) < 0 {
		return fmt.Errorf("a sweep cannot be drawn as %s: use .%s", path, strings.Join(formats, ", ."))
	}
	return f.file.check(cmd, inputs)
}

// fits refuses a sweep that the figure would have no room for.
func (f *sweepFigure) fits(plan *record.Sweep) error {
	if f.file.path == "" {
		return nil
	}
	return plots.CheckSweep(plan)
}

func (f *sweepFigure) write(cmd *cobra.Command, s *record.Sweep) error {
	if f.file.path == "" || s.Finished() == 0 {
		return nil
	}
	file, lacking, err := plots.DrawSweep(s, f.file.Options)
	if err != nil {
		return err
	}
	return f.file.writeStill(cmd, file, lacking)
}
