package safefile

import (
	"cmp"
	"os"
	"path/filepath"
)

// pendingFile has the methods of renameio.PendingFile, which does not exist on Windows.
type pendingFile struct {
	*os.File
	path string
}

func newPendingFile(path string) (*pendingFile, error) {
	f, err := os.CreateTemp(filepath.Dir(path), ".loopsim-")
	return &pendingFile{f, path}, err
}

// CloseAtomicallyReplace moves the temporary file to its destination.
func (f *pendingFile) CloseAtomicallyReplace() error {
	if err := cmp.Or(f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), f.path)
}

// Cleanup closes and removes the temporary file, if it is still there.
func (f *pendingFile) Cleanup() error {
	_ = f.Close() // it may be closed already
	return os.Remove(f.Name())
}
