package podnet

import (
	"context"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim"
)

// dialTimeout is that of Go's default transport.
const dialTimeout = 30 * time.Second

// Network is one trial's. The gate's lock guards it, and all its processes and connections.
type Network struct {
	Directory
	gate   *gate.Gate
	kernel *sim.Kernel
	pool   *nodes.Pool
	cuts   *network.Partitions
	random *rand.Rand

	// byIP has the newest program at each address.
	byIP map[string]*Process
	// held are tried again whenever a node or a partition changes.
	held []func()
	// dialed has each address that has been dialed here, and conns counts the connections.
	dialed map[string]bool
	conns  int
}

// New returns the network of a plant that has Pods.
func New(g *gate.Gate, s *apiserver.Server, p *plant.Plant) *Network {
	n := &Network{
		Directory: NewDirectory(s), gate: g, kernel: s.Kernel, pool: pods.Of(p).Pool, cuts: network.PartitionsOf(p), random: s.Kernel.Stream("network"),
		byIP: map[string]*Process{}, dialed: map[string]bool{},
	}
	n.cuts.Follow(n.retry)
	n.pool.WatchNodes(func(string) { n.retry() })
	return n
}

func (n *Network) retry() {
	for _, again := range n.held {
		n.kernel.After(0, again)
	}
	n.held = nil
}

// Dialed reports whether an address has been dialed through the network.
func (n *Network) Dialed(address string) bool { return n.dialed[address] }

// open reports whether packets get from one place to another.
func (n *Network) open(from, to string) bool {
	dead := func(place string) bool { return n.pool.Has(place) && !n.pool.Alive(place) }
	_, cut := n.cuts.Between(from, to)
	return !cut && !dead(from) && !dead(to)
}

// WhenOpen calls a function as soon as packets get from one place to another.
func (n *Network) WhenOpen(from, to string, run func()) {
	if n.open(from, to) {
		run()
	} else {
		n.held = append(n.held, func() { n.WhenOpen(from, to, run) })
	}
}

func (n *Network) oneWay() time.Duration { return n.server.Latency.Draw(n.random) / 2 }

// Process is one run of something that dials or listens.
type Process struct {
	// Place is its node, or another location that a partition can name, or "" if none can cut it off.
	Place string
	// Namespace and IP are those of its Pod, if it has one.
	Namespace, IP string
	// Group orders its requests.
	Group int
	// PausedUntil returns when it next runs.
	PausedUntil func() sim.Time

	network   *Network
	listeners map[int]*listener
	conns     []*conn
	dead      bool
}

// Join adds a process.
func (n *Network) Join(p *Process) {
	p.network = n
	if p.IP != "" {
		n.byIP[p.IP] = p
	}
}

// Kill closes a process's sockets, as the kernel does when it exits. The peers learn of that once its node can tell them.
func (p *Process) Kill() {
	p.dead = true
	for _, c := range slices.Clone(p.conns) {
		c.unsent = nil
		c.shut()
		c.send()
	}
	for _, l := range p.listeners {
		l.shut()
	}
	p.network.gate.Wake(gate.Actor{Group: p.Group}, func() {}) // whoever was reading is now running
}

// attempt is a dial that is under way.
type attempt struct {
	from       *Process
	host       string
	port       int
	conn       *conn
	err        error
	ended      chan struct{}
	givenUp    bool
	remoteAddr net.Addr
}

// Dial connects to a Pod, by its address, a Service's, or a DNS name.
func (p *Process) Dial(ctx context.Context, address string) (net.Conn, error) {
	g, a := p.network.gate, &attempt{from: p, ended: make(chan struct{})}
	host, port, err := net.SplitHostPort(address)
	if err == nil {
		a.host = host
		a.port, err = strconv.Atoi(port)
	}
	if err != nil {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: err}
	}
	g.Lock()
	g.Post(gate.Request{Actor: gate.Actor{Group: p.Group}, Blocking: "dial " + address, Run: a.resolve})
	g.Unlock()

	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	select {
	case <-a.ended:
	case <-ctx.Done():
	case <-g.Ended():
	}
	g.Lock()
	defer g.Unlock()
	if a.conn != nil {
		return a.conn, nil
	}
	a.givenUp = true
	switch {
	case a.err != nil:
	case ctx.Err() == context.Canceled:
		a.err = ctx.Err()
	default:
		a.err = os.ErrDeadlineExceeded
	}
	return nil, &net.OpError{Op: "dial", Net: "tcp", Addr: a.remoteAddr, Err: a.err}
}

// resolve finds the Pod that a dial is for.
func (a *attempt) resolve() {
	from := a.from
	n := from.network
	if from.IP != "" && (a.host == "localhost" || a.host == "127.0.0.1" || a.host == "") {
		a.aimAt(from.IP)
		a.connect(from.IP, from.Place, a.port)
		return
	}
	addresses := n.Lookup(a.host, from.Namespace)
	if addresses == nil {
		a.end(&net.DNSError{Err: "no such host", Name: a.host, IsNotFound: true})
		return
	}
	a.aimAt(addresses[0])
	pods, service := n.behind(addresses[0])
	switch {
	case len(pods) > 0:
		pod, port := pods[n.random.IntN(len(pods))], a.port
		if service != nil {
			port = targetPort(service, pod, port)
		}
		a.connect(PodIP(pod), apiserver.Spec[*corev1.Pod](pod).Spec.NodeName, port)
	case service != nil:
		a.end(os.NewSyscallError("connect", syscall.ECONNREFUSED))
	case n.byIP[addresses[0]] != nil && !n.byIP[addresses[0]].dead: // the API server has yet to hear of the Pod's start
		a.connect(addresses[0], n.byIP[addresses[0]].Place, a.port)
	default:
		n.kernel.After(2*n.oneWay(), func() { a.end(os.NewSyscallError("connect", syscall.EHOSTUNREACH)) })
	}
}

func (a *attempt) aimAt(ip string) {
	a.remoteAddr = &net.TCPAddr{IP: net.ParseIP(ip), Port: a.port}
	a.from.network.dialed[a.remoteAddr.String()] = true
}

// connect makes the handshake, which takes a round trip once nothing is in its way.
func (a *attempt) connect(ip, node string, port int) {
	n := a.from.network
	var answer func()
	answer = func() {
		switch to := n.byIP[ip]; {
		case a.givenUp || a.from.dead:
		case !n.open(a.from.Place, node):
			n.held = append(n.held, answer)
		case to == nil || to.dead || to.listeners[port] == nil:
			a.end(os.NewSyscallError("connect", syscall.ECONNREFUSED))
		default:
			n.conns++
			client, server := a.from.newConn(firstClientPort+n.conns, a.remoteAddr), to.newConn(port, nil)
			client.peer, server.peer, server.remote = server, client, client.local
			to.listeners[port].push(server)
			a.conn = client
			a.end(nil)
		}
	}
	n.kernel.After(2*n.oneWay(), answer)
}

const firstClientPort = 32768

func (a *attempt) end(err error) {
	a.err = err
	a.from.network.gate.Wake(gate.Actor{Group: a.from.Group}, func() { close(a.ended) })
}
