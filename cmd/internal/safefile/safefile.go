// Package safefile writes files whole or not at all. It writes beside the
// destination and then renames, so a failure or an interrupt leaves what was
// there before.
//
// This package is not a stable API.
package safefile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
)

// ErrExists is why [Create] refuses a name that is taken.
var ErrExists = errors.New("already exists")

// Replace writes a file, over any that is there.
func Replace(path string, write func(io.Writer) error) error {
	target, mode := path, fs.FileMode(0)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() { // a pipe or a device cannot be renamed over
			return explain(path, writeThrough(path, write))
		}
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return explain(path, fs.ErrPermission)
		}
		if linked, err := filepath.EvalSymlinks(path); err == nil {
			target = linked
		}
	}
	return explain(path, stage(target, write, func(temp string) error {
		if mode != 0 {
			if err := os.Chmod(temp, mode); err != nil {
				return err
			}
		}
		return os.Rename(temp, target)
	}))
}

// Check says beforehand if [Replace] would fail, for a caller whose work takes long.
func Check(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	} else if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	return explain(path, stage(path, func(io.Writer) error { return nil }, func(string) error { return nil }))
}

// Create writes a file that must not exist yet.
func Create(path string, write func(io.Writer) error) error {
	return explain(path, stage(path, write, func(temp string) error {
		err := os.Link(temp, path) // unlike a rename, this fails if the name is taken
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		if _, err := os.Lstat(path); err == nil { // a file system without links
			return fs.ErrExist
		}
		return os.Rename(temp, path)
	}))
}

// stage writes a temporary file beside path, and has publish put it in place.
func stage(path string, write func(io.Writer) error, publish func(temp string) error) error {
	temp := filepath.Join(filepath.Dir(path), ".loopsim-"+rand.Text()[:10])
	var creating sync.Mutex // or an interrupt could remove the file just before it is made
	defer onInterrupt(func() {
		creating.Lock()
		_ = os.Remove(temp)
	})()
	creating.Lock()
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	creating.Unlock()
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp) }() // it is gone already if it was renamed
	if err = fill(f, write); err == nil {
		err = f.Sync()
	}
	if err := cmp.Or(err, f.Close()); err != nil {
		return err
	}
	return publish(temp)
}

func writeThrough(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(fill(f, write), f.Close())
}

func fill(f *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(f)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// onInterrupt has Ctrl-C, SIGTERM or a closed terminal tidy up on the way out, until
// stop is called. A signal that the process was started to ignore, as by nohup, stays so.
func onInterrupt(tidy func()) (stop func()) {
	signals, done := make(chan os.Signal, 1), make(chan struct{})
	for _, s := range fatal {
		signal.Notify(signals, s)
	}
	go func() {
		defer close(done)
		if s, ok := (<-signals).(syscall.Signal); ok {
			tidy()
			os.Exit(128 + int(s))
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
		<-done // or the next file could be begun, and be left, while the process exits
	}
}

var fatal = slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}, signal.Ignored)

// explain words an error in terms of the file that was asked for, and not of
// the temporary one.
func explain(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s %w, and is left as it is: choose another name", path, ErrExists)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
