//go:build !windows

package safefile

import (
	"path/filepath"

	"github.com/google/renameio/v2"
)

// pendingFile is a temporary file that can atomically replace its destination.
type pendingFile = renameio.PendingFile

// newPendingFile creates a temporary file beside path. It has the permissions of the file at path or, if there is none, those that the umask allows.
func newPendingFile(path string) (*pendingFile, error) {
	return renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
}
