package safefile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/safefile"
)

func TestAFailedWriteLeavesWhatWasThere(t *testing.T) {
	dir, full := t.TempDir(), errors.New("disk full")
	old, fresh := filepath.Join(dir, "old"), filepath.Join(dir, "fresh")
	if err := os.WriteFile(old, []byte("before"), 0o600); err != nil {
		t.Fatal(err)
	}
	halfway := func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Repeat("x", 1<<20))
		return errors.Join(err, full)
	}
	for _, err := range []error{safefile.Replace(old, safefile.Any, halfway), safefile.Replace(fresh, safefile.Any, halfway), safefile.Create(fresh, halfway)} {
		if !errors.Is(err, full) {
			t.Errorf("got %v, want the write's own error", err)
		}
	}
	left, _ := os.ReadDir(dir)
	if content, _ := os.ReadFile(old); len(left) != 1 || string(content) != "before" {
		t.Errorf("the folder holds %v, and the old file %.20q", left, content)
	}
}
