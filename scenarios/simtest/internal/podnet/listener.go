package podnet

import (
	"net"
	"os"
	"syscall"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim"
)

type listener struct {
	owner   *Process
	addr    *net.TCPAddr
	backlog sim.FIFO[*conn]
	// arrived has a value when the backlog may have grown. closed is closed with the listener.
	arrived, closed chan struct{}
}

// Listen accepts connections to a port of the process's Pod.
func (p *Process) Listen(port int) (net.Listener, error) {
	g := p.network.gate
	g.Lock()
	defer g.Unlock()
	l := &listener{owner: p, addr: &net.TCPAddr{IP: net.ParseIP(p.IP), Port: port}, arrived: make(chan struct{}, 1), closed: make(chan struct{})}
	switch {
	case port < 1 || port > 65535:
		return nil, l.failed("listen", &net.AddrError{Err: "invalid port", Addr: l.addr.String()})
	case p.dead:
		return nil, l.failed("listen", net.ErrClosed)
	case p.listeners[port] != nil:
		return nil, l.failed("listen", os.NewSyscallError("bind", syscall.EADDRINUSE))
	case p.listeners == nil:
		p.listeners = map[int]*listener{}
	}
	p.listeners[port] = l
	return l, nil
}

func (l *listener) failed(op string, err error) error {
	return &net.OpError{Op: op, Net: "tcp", Addr: l.addr, Err: err}
}

func (l *listener) push(c *conn) {
	l.backlog.Push(c)
	l.owner.network.gate.Wake(gate.Actor{Group: l.owner.Group}, func() { poke(l.arrived) })
}

// poke wakes whoever waits on a channel that has room for one value.
func poke(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (l *listener) Accept() (net.Conn, error) {
	g := l.owner.network.gate
	for {
		g.Lock()
		if l.backlog.Len() > 0 && l.owner.listeners[l.addr.Port] == l {
			defer g.Unlock()
			return l.backlog.Pop(), nil
		}
		g.Unlock()
		select {
		case <-l.arrived:
			continue
		case <-l.closed:
		case <-g.Ended():
		}
		return nil, l.failed("accept", net.ErrClosed)
	}
}

func (l *listener) Close() error {
	g := l.owner.network.gate
	g.Lock()
	defer g.Unlock()
	l.shut()
	for l.backlog.Len() > 0 {
		l.backlog.Pop().close()
	}
	return nil
}

func (l *listener) shut() {
	if l.owner.listeners[l.addr.Port] == l {
		delete(l.owner.listeners, l.addr.Port)
		close(l.closed)
	}
}

func (l *listener) Addr() net.Addr { return l.addr }
