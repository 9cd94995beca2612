package podnet

import (
	"bytes"
	"cmp"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim"
)

// conn is one end of a connection. Its buffers have no limit, so a write never blocks.
type conn struct {
	owner         *Process
	peer          *conn
	actor         gate.Actor
	local, remote net.Addr

	// unsent is what has been written since the gate last admitted the connection, and posted means that it has been asked to.
	unsent []byte
	posted bool
	// inFlight is on its way to the peer. arrival fires when the first of it is due, unless that is held up.
	inFlight sim.FIFO[segment]
	arrival  *sim.Timer

	received bytes.Buffer
	// changed has a value when a reader should look again.
	changed  chan struct{}
	deadline time.Time
	// closed means that this end was closed, and ended that the peer's close has arrived.
	closed, ended bool
}

type segment struct {
	data  []byte
	last  bool
	due   sim.Time
	cause sim.Cause
}

// outsideAddress is that of a process which has no Pod.
const outsideAddress = "127.0.0.1"

func (p *Process) newConn(port int, remote net.Addr) *conn {
	n := p.network
	c := &conn{
		owner: p, actor: gate.Actor{Group: p.Group, Key: "connection " + strconv.Itoa(n.conns)}, changed: make(chan struct{}, 1),
		local: &net.TCPAddr{IP: net.ParseIP(cmp.Or(p.IP, outsideAddress)), Port: port}, remote: remote,
	}
	c.arrival = n.kernel.NewTimer(c.arrive).Racing()
	p.conns = append(p.conns, c)
	return c
}

func (c *conn) failed(op string, err error) error {
	return &net.OpError{Op: op, Net: "tcp", Source: c.local, Addr: c.remote, Err: err}
}

func (c *conn) Write(data []byte) (int, error) {
	g := c.owner.network.gate
	g.Lock()
	defer g.Unlock()
	if c.closed {
		return 0, c.failed("write", net.ErrClosed)
	}
	c.unsent = append(c.unsent, data...)
	c.post()
	return len(data), nil
}

func (c *conn) Close() error {
	g := c.owner.network.gate
	g.Lock()
	defer g.Unlock()
	c.close()
	return nil
}

func (c *conn) close() {
	if !c.closed {
		c.shut()
		c.post()
	}
}

func (c *conn) shut() {
	c.closed = true
	c.owner.conns = slices.DeleteFunc(c.owner.conns, func(other *conn) bool { return other == c })
	poke(c.changed)
}

func (c *conn) post() {
	if !c.posted {
		c.posted = true
		c.owner.network.gate.Post(gate.Request{Actor: c.actor, Run: c.send})
	}
}

// send puts what has been written on its way. A process that is paused sends it when it goes on.
func (c *conn) send() {
	n := c.owner.network
	due := max(n.kernel.Now(), c.owner.PausedUntil())
	if due != sim.Never {
		due += n.oneWay()
	}
	c.inFlight.Push(segment{c.unsent, c.closed, due, n.kernel.Cause()})
	c.unsent, c.posted = nil, false
	if c.inFlight.Len() == 1 {
		c.arrival.At(due)
	}
}

func (c *conn) arrive() {
	n, to := c.owner.network, c.peer
	switch paused := to.owner.PausedUntil(); {
	case !n.open(c.owner.Place, to.owner.Place):
		n.held = append(n.held, c.arrive)
		return
	case paused > n.kernel.Now():
		c.arrival.At(paused)
		return
	}
	s := c.inFlight.Pop()
	if !to.closed {
		to.received.Write(s.data)
		to.ended = to.ended || s.last
		n.kernel.SetCause(s.cause)
		n.gate.Wake(gate.Actor{Group: to.owner.Group}, func() { poke(to.changed) })
	}
	if c.inFlight.Len() > 0 {
		c.arrival.At(c.inFlight.All()[0].due)
	}
}

func (c *conn) Read(into []byte) (int, error) {
	g := c.owner.network.gate
	for {
		n, deadline, err := c.tryRead(into)
		if n > 0 || err != nil || len(into) == 0 {
			return n, err
		}
		var expired <-chan time.Time
		if !deadline.IsZero() {
			expired = time.After(time.Until(deadline))
		}
		select {
		case <-c.changed:
		case <-expired:
		case <-g.Ended():
			return 0, c.failed("read", net.ErrClosed)
		}
	}
}

// tryRead is Read without the wait. It also returns the deadline.
func (c *conn) tryRead(into []byte) (n int, deadline time.Time, err error) {
	g := c.owner.network.gate
	g.Lock()
	defer g.Unlock()
	switch {
	case c.closed:
		err = c.failed("read", net.ErrClosed)
	case !c.deadline.IsZero() && !time.Now().Before(c.deadline):
		err = c.failed("read", os.ErrDeadlineExceeded)
	case c.received.Len() > 0:
		n, err = c.received.Read(into)
	case c.ended:
		err = io.EOF
	}
	return n, c.deadline, err
}

func (c *conn) SetReadDeadline(t time.Time) error {
	g := c.owner.network.gate
	g.Lock()
	defer g.Unlock()
	if !t.Equal(c.deadline) {
		c.deadline = t
		poke(c.changed)
	}
	return nil
}

func (c *conn) SetDeadline(t time.Time) error  { return c.SetReadDeadline(t) }
func (*conn) SetWriteDeadline(time.Time) error { return nil }
func (c *conn) LocalAddr() net.Addr            { return c.local }
func (c *conn) RemoteAddr() net.Addr           { return c.remote }
