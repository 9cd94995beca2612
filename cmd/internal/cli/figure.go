package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/deck"
	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// figureFile holds a figure's options and its output path. If the path is empty, check and write do nothing.
type figureFile struct {
	path string
	plots.Options
}

// addAppearanceFlags adds the appearance flags that every figure takes.
func (f *figureFile) addAppearanceFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.addTheme(cmd)
	f.addSize(cmd)
	flags.BoolVar(&f.Transparent, "transparent", false, "leave the figure's background out")
	flags.Var(&funcFlag{kind: "TEXT", set: func(text string) error { f.Title = &text; return nil }}, "title", "of the figure; '' for none")
}

// addTheme adds --theme. A theme file is read just before the command runs, so that its mistakes are shown with their places.
func (f *figureFile) addTheme(cmd *cobra.Command) {
	themes := plots.Themes()
	name := cmd.Flags().String("theme", "", "a theme `FILE`, or "+themes[0]+" (default), "+strings.Join(themes[1:], ", "))
	completeFlag(cmd, "theme", cobra.FixedCompletions(themes, cobra.ShellCompDirectiveDefault))
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if i := decl.Index(themes, cmp.Or(*name, themes[0])); i >= 0 {
			f.Theme = themes[i]
			return nil
		}
		src, err := readFile(*name)
		if errors.Is(err, fs.ErrNotExist) {
			return usageError(cmd, "there is no theme %q: use %s, or the name of a theme file", *name, strings.Join(themes, ", "))
		} else if err != nil {
			return err
		}
		warnings, err := deck.ReadTheme(src.name, src.data, &f.Options)
		warn(cmd, warnings)
		return err
	}
}

func (f *figureFile) addSize(cmd *cobra.Command) {
	cmd.Flags().Var(&funcFlag{text: "1920x1080", kind: "WxH", set: f.setSize}, "size", "of the figure, in pixels")
}

func (f *figureFile) setSize(text string) error {
	width, height, _ := strings.Cut(strings.NewReplacer("×", "x", "X", "x", " ", "", "px", "").Replace(text), "x")
	var errs [2]error
	f.Width, errs[0] = strconv.Atoi(width)
	f.Height, errs[1] = strconv.Atoi(height)
	if errors.Join(errs[:]...) != nil {
		return errors.New("give WIDTHxHEIGHT in pixels, such as 1920x1080")
	}
	return nil
}

// check sets the format from the file's extension, and reports the errors that can be found before anything is run.
func (f *figureFile) check(cmd *cobra.Command, inputs []string) error {
	if f.path == "" {
		return nil
	}
	formats := asStrings(plots.Formats)
	i := decl.Index(formats, strings.TrimPrefix(filepath.Ext(f.path), "."))
	if i < 0 {
		return fmt.Errorf("%s does not end in a figure's extension: use .%s", f.path, strings.Join(formats, ", ."))
	}
	f.Format = plots.Formats[i]
	if err := errors.Join(f.Check(), checkNotInput(f.path, inputs)); err != nil {
		return err
	}
	first := f.path
	if f.numbered() { // only the run can tell how many frames follow
		first = f.frame(1, 1)
	}
	return safefile.Check(first, replaceable(cmd, figureKind))
}

func (f *figureFile) write(cmd *cobra.Command, runs []*record.Recording) error {
	if f.path == "" {
		return nil
	}
	names := runs[0].SignalNames()
	for i, typed := range f.Signals {
		if known := decl.Index(names, typed); known >= 0 {
			f.Signals[i] = names[known]
		}
	}
	files, err := plots.Draw(runs, f.Options)
	if err != nil {
		return err
	}
	paths := []string{f.path}
	if f.numbered() {
		paths = make([]string, len(files))
		for i := range paths {
			paths[i] = f.frame(i+1, len(files))
		}
	}
	kind := replaceable(cmd, figureKind)
	for _, path := range paths { // no frame is written unless all can be
		if err := safefile.Check(path, kind); err != nil {
			return err
		}
	}
	for i, path := range paths {
		if err := safefile.Replace(path, kind, files[i]); err != nil {
			return err
		}
	}
	return f.report(cmd, runs, paths)
}

// numbered reports whether each frame is a file of its own.
func (f *figureFile) numbered() bool {
	return f.Build != plots.Still && (f.Format == plots.PNG || f.Format == plots.SVG)
}

// frame returns the path of frame n. The total number of frames sets the zero padding.
func (f *figureFile) frame(n, of int) string {
	extension := filepath.Ext(f.path)
	return fmt.Sprintf("%s-%0*d%s", strings.TrimSuffix(f.path, extension), max(len(strconv.Itoa(of)), 2), n, extension)
}

// staleFrames returns the paths of frames that an earlier build wrote beyond this build's last frame.
func (f *figureFile) staleFrames(frames int) []string {
	var paths []string
	for n := frames + 1; f.numbered() && figureKind.Holds(f.frame(n, frames)); n++ {
		paths = append(paths, f.frame(n, frames))
	}
	return paths
}

// frameRange describes a list of frames by its first and last paths.
func frameRange(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return paths[0] + " to " + paths[len(paths)-1]
}

func (f *figureFile) report(cmd *cobra.Command, runs []*record.Recording, paths []string) error {
	var lacking []rune
	for _, r := range runs {
		for _, c := range plots.Undrawable(r, f.Options) {
			if !slices.Contains(lacking, c) {
				lacking = append(lacking, c)
			}
		}
	}
	warnOfMissingGlyphs(cmd, lacking)
	if old := f.staleFrames(len(paths)); old != nil {
		printWarning(cmd, "an earlier build left "+frameRange(old)+", which this one does not replace")
	}
	done := frameRange(paths)
	if shown := plots.Shown(runs[0], f.Options); len(runs) == 1 && len(shown) < len(runs[0].Lanes) {
		hint := "--only picks another"
		if len(shown) > 1 {
			hint = "--only picks others"
		}
		if f.Kind == plots.Timeline && f.EachLane {
			hint = fmt.Sprintf("a timeline stacks at most %d lanes, and --only names %d", plots.MaxStacked, len(runs[0].Lanes))
		}
		if f.Kind == plots.Cluster {
			hint = fmt.Sprintf("--only picks up to %d", plots.MaxClusters)
		}
		done += ", of the " + lanesNamed(shown) + "; " + hint
	}
	return reportWritten(cmd, done+".")
}

// writeStill writes a single frame that is already drawn, and warns about the characters that the font lacks.
func (f *figureFile) writeStill(cmd *cobra.Command, file plots.File, lacking []rune) error {
	if err := safefile.Replace(f.path, replaceable(cmd, figureKind), file); err != nil {
		return err
	}
	warnOfMissingGlyphs(cmd, lacking)
	return reportWritten(cmd, f.path+".")
}

func warnOfMissingGlyphs(cmd *cobra.Command, lacking []rune) {
	if len(lacking) > 0 {
		printWarning(cmd, "the font lacks "+string(lacking[:min(len(lacking), 10)])+", and draws boxes: name a font that has them in a theme file")
	}
}

// lanesNamed returns "lane a", or "lanes a, b and c".
func lanesNamed(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return "lane " + names[0]
	}
	return "lanes " + strings.Join(names[:last], ", ") + " and " + names[last]
}
