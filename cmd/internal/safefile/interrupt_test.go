//go:build unix

package safefile_test

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/loopsim/loopsim/cmd/internal/safefile"
)

// The test runs itself as the writer, which gets the signal with half its file on the disk.
func TestASignalDuringAWriteLeavesWhatWasThere(t *testing.T) {
	const variable = "SAFEFILE_TEST_SIGNAL"
	if number, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		t.Fatal(safefile.Replace("old", safefile.Any, func(w io.Writer) error {
			if _, err := w.Write(make([]byte, 1<<16)); err != nil {
				return err
			}
			err := syscall.Kill(os.Getpid(), syscall.Signal(number))
			time.Sleep(time.Minute)
			return err
		}))
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if signal.Ignored(s) { // as it would be by the writer too
			continue
		}
		cmd := exec.CommandContext(t.Context(), self, "-test.run", t.Name())
		cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), variable+"="+strconv.Itoa(int(s)))
		old := filepath.Join(cmd.Dir, "old")
		if err := os.WriteFile(old, []byte("before"), 0o600); err != nil {
			t.Fatal(err)
		}
		output, err := cmd.CombinedOutput()
		left, _ := os.ReadDir(cmd.Dir)
		if content, _ := os.ReadFile(old); cmd.ProcessState.ExitCode() != 128+int(s) || len(output) > 0 || len(left) != 1 || string(content) != "before" {
			t.Errorf("%v: got %v and %q; the folder holds %v, and the old file %.20q", s, err, output, left, content)
		}
	}
}
