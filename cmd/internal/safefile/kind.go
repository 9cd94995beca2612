package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ErrProtected is returned by [Replace] for a file that is not of the kind being written.
var ErrProtected = errors.New("was not changed: choose another name, or add --force to replace it")

// Kind is a kind of output, which a command may write over.
type Kind struct {
	// Name completes "FILE is not …", as in "a recording that loopsim wrote".
	Name string
	// Matches reports whether a file's contents are of this kind. If it is nil, every file is.
	Matches func(contents io.Reader) bool
}

// Any is for a file that the user has agreed to replace.
var Any = Kind{}

// Holds reports whether a path leads to a regular file of this kind.
func (k Kind) Holds(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	if k.Matches == nil {
		return true
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }() // it was only read
	return k.Matches(f)
}

// checkReplaceable refuses a file whose contents would be lost. An empty file, such as mktemp makes, may be
// replaced.
func checkReplaceable(path string, kind Kind) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().Perm()&0o200 == 0:
		return fs.ErrPermission
	case info.Size() > 0 && !kind.Holds(path):
		return fmt.Errorf("%s is not %s, and %w", path, kind.Name, ErrProtected)
	}
	return nil
}
