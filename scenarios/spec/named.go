package spec

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/loopsim/loopsim/scenarios/internal/sheet"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
)

var (
	errOutside       = errors.New("it is outside")
	errSealed        = errors.New("a recording cannot refer to a file")
	errSealedSetting = errors.New("a change to a run cannot refer to a file")
	errNotPlain      = errors.New("it is not a regular file")
)

// maxNamedBytes is the size of the largest file that a deck or a theme can name. A font for Chinese takes 20 MiB.
const maxNamedBytes = 32 << 20

// readNamed reads the file that a key names. A path in a flag is trusted. A path in the scenario is not, and must
// stay within the scenario's folder.
func (d *decoder) readNamed(file *tree.Node, key string) (path string, data []byte, ok bool) {
	folder, owner, most := filepath.Dir(d.file), cmp.Or(d.noun, "scenario"), sheet.MaxBytes
	if d.noun != "" {
		most = maxNamedBytes
	}
	if file.Flag != "" && d.settingsFrom != "" {
		folder, owner = filepath.Dir(d.settingsFrom), "deck"
	}
	path, remedy := filepath.FromSlash(file.Text), "check the path, which is relative to the "+owner+"'s folder"
	var err error
	switch {
	case d.sealed && file.Flag != "":
		err, remedy = errSealedSetting, "name it in the scenario's file"
	case file.Flag != "" && d.settingsFrom == "":
		remedy = "check the path, which is relative to the current folder"
		data, err = readPlain(path, most, os.Stat, os.Open)
	case d.sealed:
		err, remedy = errSealed, "record the run again"
	case !filepath.IsLocal(path):
		err = errOutside
	default:
		data, err = readBelow(folder, path, most)
		path = filepath.Join(folder, path)
	}
	if err == nil {
		return path, data, true
	}
	if pathErr, isPath := errors.AsType[*fs.PathError](err); isPath {
		err = pathErr.Err
	}
	if errors.Is(err, errOutside) {
		err, remedy = fmt.Errorf("%w the %s's folder", err, owner), "copy the file into that folder or one below it"
		if owner == "scenario" {
			remedy += ", or name it on the command line, with --set or --with"
		}
	}
	d.fail(file.Place, fmt.Sprintf("%s: cannot read %s: %v", key, path, err), remedy)
	return "", nil, false
}

// readBelow reads a file within a folder, and follows no link that leads out of it.
func readBelow(folder, path string, most int) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }() // it was only read
	data, err := readPlain(filepath.Clean(path), most, root.Stat, root.Open)
	// os.Root does not export its error for an escaping path. That is its only error that is not a system error.
	if pathErr, isPath := errors.AsType[*fs.PathError](err); isPath && !errors.As(pathErr.Err, new(syscall.Errno)) {
		return nil, fmt.Errorf("through a link, %w", errOutside)
	}
	return data, err
}

// readPlain reads at most one byte more than a limit. It does not open a pipe or a device, which an
// untrusted scenario could use to make it hang.
func readPlain(path string, most int, stat func(string) (fs.FileInfo, error), open func(string) (*os.File, error)) ([]byte, error) {
	if info, err := stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errNotPlain
	}
	f, err := open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	return io.ReadAll(io.LimitReader(f, int64(most)+1))
}
