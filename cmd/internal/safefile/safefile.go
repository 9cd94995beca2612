// Package safefile writes files whole or not at all. It writes beside the
// destination and then renames, so a failure or an interrupt leaves what was
// there before. It replaces a file only if the caller recognizes it as its own output.
//
// This package is not a stable API.
package safefile

import (
	"bufio"
	"cmp"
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

// ErrExists is returned by [Create] for a name that is taken.
var ErrExists = errors.New("already exists")

// Replace writes a file atomically. An existing file must be empty or of the given kind. If path is a symbolic link,
// the link stays and its target is written.
func Replace(path string, kind Kind, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	if err == nil {
		if stream := standardStream(info); stream != nil {
			return describeError(path, fill(stream, write))
		}
		if !info.Mode().IsRegular() { // a pipe or a device cannot be renamed over
			return describeError(path, writeThrough(path, write))
		}
	}
	target, err := followLinks(path)
	if err != nil {
		return describeError(path, err)
	}
	return describeError(path, stage(target, write, func(temp *pendingFile) error {
		// The check comes last, because the file may have been edited during a long run.
		if err := checkReplaceable(path, kind); err != nil {
			return err
		}
		return temp.CloseAtomicallyReplace()
	}))
}

// Check reports in advance whether [Replace] would fail, for a caller whose work takes a long time.
func Check(path string, kind Kind) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	} else if err == nil && (!info.Mode().IsRegular() || standardStream(info) != nil) {
		return nil
	}
	target, err := followLinks(path)
	if err != nil {
		return describeError(path, err)
	}
	return describeError(path, stage(target, func(io.Writer) error { return nil }, func(*pendingFile) error { return checkReplaceable(path, kind) }))
}

// standardStream returns standard output or standard error, if that is the file. With
// ">> log", /dev/stdout is a link to the log, and renaming over it would lose its contents.
func standardStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && info.Mode().IsRegular() && os.SameFile(info, file) {
			return stream
		}
	}
	return nil
}

// followLinks returns the file that a path leads to, which need not exist yet.
func followLinks(path string) (string, error) {
	const mostLinks = 40 // as on Linux
	for range mostLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is not a link
		}
		path = link
		if !filepath.IsAbs(link) {
			path = folder + string(filepath.Separator) + link // Join would resolve ".." before the links in front of it
		}
	}
	return "", syscall.ELOOP
}

// Create writes a file that must not exist yet.
func Create(path string, write func(io.Writer) error) error {
	return describeError(path, stage(path, write, func(temp *pendingFile) error {
		if err := temp.Sync(); err != nil {
			return err
		}
		err := os.Link(temp.Name(), path) // unlike a rename, this fails if the name is taken
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		if _, err := os.Lstat(path); err == nil { // the file system has no hard links
			return fs.ErrExist
		}
		return temp.CloseAtomicallyReplace()
	}))
}

// stage writes a temporary file beside path, and calls publish to put it in place.
func stage(path string, write func(io.Writer) error, publish func(temp *pendingFile) error) error {
	var creating sync.Mutex // without it, an interrupt could miss a file that is being created
	var temp *pendingFile
	stop := onInterrupt(func() {
		creating.Lock()
		if temp != nil {
			_ = os.Remove(temp.Name())
		}
	})
	defer stop()
	creating.Lock()
	created, err := newPendingFile(path)
	if err == nil {
		temp = created
	}
	creating.Unlock()
	if err != nil {
		return err
	}
	defer func() { _ = temp.Cleanup() }() // there is nothing to remove after a rename
	if err := fill(temp.File, write); err != nil {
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

// onInterrupt runs tidy and exits on Ctrl-C, SIGTERM or SIGHUP, until stop is called. A signal that was ignored when
// the process started, as under nohup, stays ignored.
func onInterrupt(cleanup func()) (stop func()) {
	signals, done := make(chan os.Signal, 1), make(chan struct{})
	for _, s := range fatalSignals {
		signal.Notify(signals, s)
	}
	go func() {
		defer close(done)
		if s, ok := (<-signals).(syscall.Signal); ok {
			cleanup()
			os.Exit(128 + int(s))
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
		<-done // otherwise the next temporary file could be created, and left behind, while the process exits
	}
}

var fatalSignals = slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}, signal.Ignored)

// describeError rewrites an error so that it names the requested file and not the temporary file.
func describeError(path string, err error) error {
	switch {
	case err == nil, errors.Is(err, ErrProtected):
		return err
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s %w, and was not changed: choose another name", path, ErrExists)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
