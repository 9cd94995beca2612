//go:build unix

// Package ptytest runs a program in a pseudo-terminal, for tests. The terminal
// is 80 by 24, and answers no query.
//
// This package is not a stable API.
package ptytest

import (
	"os"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// Session is a running program and its terminal.
type Session struct {
	t             testing.TB
	cmd           *exec.Cmd
	ours, its     *os.File
	modes         *term.State
	mu            sync.Mutex
	output        strings.Builder
	awaitedBefore int
}

// Start runs a command in a new terminal.
func Start(t testing.TB, cmd *exec.Cmd) *Session {
	t.Helper()
	s := &Session{t: t, cmd: cmd}
	var err error
	s.ours, s.its, err = pty.Open()
	s.check(err)
	t.Cleanup(func() { _, _ = s.its.Close(), s.ours.Close() })
	s.Resize(80, 24)
	s.modes, err = term.GetState(int(s.its.Fd()))
	s.check(err)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = s.its, s.its, s.its, append(cmd.Environ(), "TERM=xterm-256color")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	s.check(cmd.Start())
	go s.read()
	return s
}

func (s *Session) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Session) read() {
	buffer := make([]byte, 4096)
	for {
		n, err := s.ours.Read(buffer)
		if err != nil {
			return
		}
		s.mu.Lock()
		s.output.Write(buffer[:n])
		s.mu.Unlock()
	}
}

// Output returns all that the program has written.
func (s *Session) Output() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.String()
}

// Resize changes the size of the window.
func (s *Session) Resize(columns, rows uint16) {
	s.check(pty.Setsize(s.ours, &pty.Winsize{Cols: columns, Rows: rows}))
}

// Type sends keys.
func (s *Session) Type(keys string) {
	_, err := s.ours.WriteString(keys)
	s.check(err)
}

// Await waits for the program to write a text, after the last one awaited.
func (s *Session) Await(text string) {
	s.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if i := strings.Index(s.Output()[s.awaitedBefore:], text); i >= 0 {
			s.awaitedBefore += i + len(text)
			return
		}
	}
	s.t.Fatalf("%q never came, in %q", text, s.Output()[s.awaitedBefore:])
}

// End waits for the program to exit and for all its output, and returns its status.
func (s *Session) End() int {
	s.t.Helper()
	_ = s.cmd.Wait() // the status says how it went
	const last = "-- exited --"
	_, err := s.its.WriteString(last)
	s.check(err)
	s.Await(last)
	return s.cmd.ProcessState.ExitCode()
}

// CheckRestored checks that the program left the terminal as it found it: in
// its old modes, on the main screen, with the cursor shown and the mouse its own.
func (s *Session) CheckRestored() {
	s.t.Helper()
	modes, err := term.GetState(int(s.its.Fd()))
	s.check(err)
	if !reflect.DeepEqual(modes, s.modes) {
		s.t.Error("the terminal was left in raw mode")
	}
	for set, reset := range map[string]string{"\x1b[?1049h": "\x1b[?1049l", "\x1b[?25l": "\x1b[?25h", "\x1b[?1002h": "\x1b[?1002l"} {
		if out := s.Output(); !strings.Contains(out, set) || strings.LastIndex(out, reset) < strings.LastIndex(out, set) {
			s.t.Errorf("%q was never sent, or never undone", set)
		}
	}
}
