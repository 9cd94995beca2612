package guard

import (
	"context"
	"net/http/httptrace"
	"net/netip"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
)

// SimulatedHost is the host in the config of a trial's manager.
const SimulatedHost = "simtest.invalid"

// Refusal is a trial's attempt to reach a real cluster.
type Refusal struct {
	// At is the virtual time since the trial began.
	At        time.Duration
	Goroutine gate.Goroutine

	text string
}

func (r *Refusal) Error() string { return r.text }

// Guard watches one trial. The zero value is ready for [Guard.Enter].
type Guard struct {
	start   time.Time
	abort   func(error)
	refusal atomic.Pointer[Refusal]
	bubble  atomic.Pointer[string]
	// expectsRequests means that the trial may have a client-go client of the simulated cluster.
	expectsRequests atomic.Bool
	// usesFake means that it has built a request with client-go's fake REST client.
	usesFake atomic.Bool

	// network is nil unless the trial has programs.
	network Network

	lastError atomic.Pointer[handledError]
	lookedUp  atomic.Pointer[string]
	usedDNS   atomic.Bool
}

var (
	// guards has the guard of each running trial, by the label of its bubble.
	guards  sync.Map
	running atomic.Int64
)

// Enter guards the calling goroutine's bubble. The first refusal is passed to abort, which must not block.
func (g *Guard) Enter(abort func(error)) {
	install()
	bubble := gate.CurrentBubble()
	g.start, g.abort = time.Now(), abort
	g.bubble.Store(&bubble)
	guards.Store(bubble, g)
	running.Add(1)
}

// Leave ends the guard, once no goroutine of its bubble can run.
func (g *Guard) Leave() {
	if bubble := g.bubble.Load(); bubble != nil {
		guards.Delete(*bubble)
		running.Add(-1)
	}
}

// current returns the guard of the calling goroutine's trial, or nil.
func current() *Guard {
	if running.Load() == 0 {
		return nil
	}
	found, _ := guards.Load(gate.CurrentBubble())
	g, _ := found.(*Guard)
	return g
}

// Refusal returns the trial's first, or nil.
func (g *Guard) Refusal() *Refusal { return g.refusal.Load() }

// ExpectRequests notes that the trial's code has the manager's config. Until it does, every
// client-go request must be for some other cluster.
func (g *Guard) ExpectRequests() { g.expectsRequests.Store(true) }

// Context returns a context with which client-go cannot get a connection, and nothing can dial another machine.
func (g *Guard) Context(parent context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(context.WithValue(parent, guardKey{}, g))
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn:      func(host string) { g.checkConnection(host, cancel) },
		ConnectStart: g.checkDial,
	})
}

// simulatedRoundTrip is the package whose transports dial only the trial's own network.
const simulatedRoundTrip = "github.com/loopsim/loopsim/scenarios/simtest/internal/process."

func (g *Guard) checkConnection(host string, cancel context.CancelCauseFunc) {
	// Other packages of client-go, such as util/retry, only call the user's own code.
	if calledBy(simulatedRoundTrip, nearby+4) || !calledBy("k8s.io/client-go/rest.", wholeStack) && !calledBy("k8s.io/client-go/transport", wholeStack) {
		return
	}
	g.note(stoppedRequest(host))
	// HTTP/2 calls this with its connection pool locked, so ending the goroutine would block every other
	// user of the transport. It checks the context before it writes a request. HTTP/1 does not, and holds no lock.
	cancel(g.Refusal())
	if calledBy("net/http.(*Transport).getConn", nearby) {
		runtime.Goexit()
	}
}

// machineAddresses are the loopback addresses that the simulated cluster never gives.
var machineAddresses = netip.MustParsePrefix("127.0.0.0/16")

// checkDial is called by a net.Dialer, for any protocol, before it opens a socket.
func (g *Guard) checkDial(_, address string) {
	target, err := netip.ParseAddrPort(address)
	if err == nil && g.network != nil && target.Addr().IsLoopback() && g.network.Covers(context.Background(), target.Addr().String()) && !machineAddresses.Contains(target.Addr()) {
		g.stop(&Refusal{text: "a connection to " + address + ", which is within the simulated cluster, was dialed on the real network: " + DialAdvice})
		runtime.Goexit()
	}
	if err == nil && !target.Addr().IsLoopback() && !target.Addr().IsUnspecified() {
		g.refuse("a connection to " + address + " was stopped before it was opened")
	}
}

func stoppedRequest(host string) string {
	return "a request to " + host + " was stopped before it was sent"
}

func (g *Guard) note(what string) {
	g.stop(&Refusal{text: "simtest does not support reaching a real cluster or service: " + what + ". Make each Kubernetes client in Setup, from mgr.GetConfig(), or give the reconciler a fake"})
}

func (g *Guard) stop(r *Refusal) {
	r.At, r.Goroutine = time.Since(g.start), gate.Caller()
	first := g.refusal.CompareAndSwap(nil, r)
	if first {
		g.abort(r)
	}
}

// refuse fails the trial, and does not return.
func (g *Guard) refuse(what string) {
	g.note(what)
	runtime.Goexit()
}

// How many frames [calledBy] searches.
const (
	nearby     = 8
	wholeStack = 128
)

// calledBy reports whether the name of one of the innermost functions on the stack has a prefix.
func calledBy(prefix string, depth int) bool {
	callers := make([]uintptr, depth)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, prefix) {
			return true
		}
		if !more {
			return false
		}
	}
}
