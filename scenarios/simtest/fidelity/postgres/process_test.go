//go:build fidelity && linux

package postgres

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// patience bounds each wait. Only a failure uses it up.
const patience = 90 * time.Second

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %s for %s", patience, what)
		}
	}
}

// process is a child that runs beside the test, and no longer.
type process struct {
	*os.Process
	ended chan struct{}
}

func spawn(t *testing.T, cmd *exec.Cmd) *process {
	started, ended := make(chan error), make(chan struct{})
	go func() {
		// Pdeathsig is sent when the thread that started the child ends, so this one is kept.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(ended)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // many are meant to fail, and their output says why
		}
	}()
	must(t, <-started)
	p := &process{cmd.Process, ended}
	t.Cleanup(func() { p.end(t, syscall.SIGQUIT) })
	return p
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

func (p *process) end(t *testing.T, signal syscall.Signal) {
	_ = p.Signal(signal) // it may have ended by itself
	await(t, "a process to end", func() bool { return !p.running() })
}

// reservePort returns a port of 127.0.0.1 that nothing else is given until the test ends, even
// while its server is down. Linux lets a server listen beside a socket that is only bound.
func reservePort(t *testing.T) int {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	must(t, err)
	t.Cleanup(func() { must(t, syscall.Close(socket)) })
	must(t, syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1))
	must(t, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := syscall.Getsockname(socket)
	must(t, err)
	return address.(*syscall.SockaddrInet4).Port
}
