package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/engine"
	"github.com/loopsim/loopsim/cmd/internal/enginefiles"
	"github.com/loopsim/loopsim/cmd/internal/safefile"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// liveSite is the options of `site` that add the engine.
type liveSite struct {
	wanted bool
	folder string
	// files is nil if the site only replays.
	files *enginefiles.Files
}

func addLive(cmd *cobra.Command) *liveSite {
	l := new(liveSite)
	cmd.Flags().BoolVar(&l.wanted, "live", false, "add the simulator, so that readers can change and rerun each lesson")
	cmd.Flags().StringVar(&l.folder, "engine", "", "with --live, the engine's `FOLDER`, if it is not beside loopsim")
	return l
}

func engineKind(is func([]byte) bool) safefile.Kind {
	return safefile.Kind{Name: "a file of loopsim's engine", Matches: func(r io.Reader) bool {
		const largest = 256 << 20
		data, err := io.ReadAll(io.LimitReader(r, largest))
		return err == nil && is(data)
	}}
}

var engineKinds = map[string]safefile.Kind{
	enginefiles.WasmName: engineKind(enginefiles.IsWasm), enginefiles.WorkerName: engineKind(enginefiles.IsWorker),
}

// present returns the names of the engine's files that a site's folder has.
func present(site string) (names []string) {
	for _, name := range []string{enginefiles.WasmName, enginefiles.WorkerName} {
		if _, err := os.Lstat(filepath.Join(site, name)); err == nil {
			names = append(names, name)
		}
	}
	return names
}

// find reads the engine, and checks that it can be written to a site's folder. If there is none, it warns.
func (l *liveSite) find(cmd *cobra.Command, site string) (err error) {
	if !l.wanted {
		if l.folder != "" {
			return usageError(cmd, "--engine needs --live")
		}
		return nil
	}
	if l.folder == "" {
		l.folder, err = enginefiles.Find()
	}
	if errors.Is(err, enginefiles.ErrMissing) {
		printWarning(cmd, "the pages will only replay, because the engine is missing: "+err.Error()+
			". Take it from a release archive, or build it in a clone with `"+enginefiles.BuildCommand+"`, and name its folder with --engine.")
		return nil
	}
	l.files, err = enginefiles.Read(l.folder)
	for _, name := range present(site) {
		err = errors.Join(err, safefile.Check(filepath.Join(site, name), replaceable(cmd, engineKinds[name])))
	}
	return err
}

// options returns the figure options that make the pages of some runs live, if there is an engine.
func (l *liveSite) options(o plots.Options, runs []*record.Recording) (plots.Options, error) {
	if l.files == nil {
		return o, nil
	}
	return engine.Live(o, l.files.Endpoints(), runs...)
}

// write copies the engine, if there is one, into a site's folder.
func (l *liveSite) write(cmd *cobra.Command, site string) error {
	if l.files == nil {
		if unused := present(site); unused != nil {
			printWarning(cmd, "these pages only replay, so they do not use "+decl.And(unused)+" in "+site+", which can be deleted.")
		}
		return nil
	}
	copyFile := func(name string, data []byte) error {
		return safefile.Replace(filepath.Join(site, name), replaceable(cmd, engineKinds[name]), func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	}
	return errors.Join(copyFile(enginefiles.WasmName, l.files.Wasm), copyFile(enginefiles.WorkerName, l.files.Worker))
}
