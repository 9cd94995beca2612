package process

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"time"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/podnet"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Programs is the kind of the calls to a Pod's program: HTTP requests, and execs.
var Programs = &kube.Kind{Name: "Program", Outside: true}

// sharedNetwork is a trial's [guard.Network].
type sharedNetwork struct{ *Cluster }

// UseNetwork gives the trial a network. It must be called before any process is launched.
func (c *Cluster) UseNetwork(n *podnet.Network) {
	c.Network, c.families = n, map[gate.Family]*incarnation{}
	c.Guard.Connect(sharedNetwork{c})
}

func (l *incarnation) joinNetwork(sockets *podnet.Process) {
	if l.Network != nil {
		sockets.Group, sockets.PausedUntil = l.firstGroup, l.guest.Conn.PausedUntil
		l.sockets = sockets
		l.Network.Join(sockets)
	}
}

// TestContext returns a context whose connections are the test's own, which no partition cuts. Call it on the kernel's goroutine.
func (c *Cluster) TestContext(observer manager.Observer) context.Context {
	if c.Network == nil {
		return c.Guard.Context(context.Background())
	}
	l := newIncarnation(c.newProcess(new(Deployment)), manager.NewGuest(c.Server.Server, record.User, observer))
	l.joinNetwork(new(podnet.Process))
	return l.userContext(context.Background())
}

// caller returns the incarnation that a context belongs to, or else the program that started the calling goroutine.
// Other code is taken for the process that was woken last or, if the clock woke it, for the first manager that is up.
func (c sharedNetwork) caller(ctx context.Context) *incarnation {
	if l, known := ctx.Value(ownerKey{}).(*incarnation); known {
		return l
	}
	c.Gate.Lock()
	defer c.Gate.Unlock()
	if l := c.families[gate.CurrentFamily()]; l != nil {
		return l
	}
	if group := c.Gate.Turn.Actor.Group; group > 0 {
		return c.all[group/groupsEach].incarnation
	}
	return c.processes[max(slices.IndexFunc(c.processes, func(p *Process) bool { return !p.incarnation.dead }), 0)].incarnation
}

func (c sharedNetwork) Covers(ctx context.Context, host string) bool {
	_, err := netip.ParseAddr(host)
	if host == "localhost" || host == "127.0.0.1" {
		return c.caller(ctx).program != nil
	}
	return err != nil || podnet.ClusterAddress.MatchString(host)
}

func (c sharedNetwork) Lookup(name string) (addresses []netip.Addr) {
	c.Gate.Lock()
	defer c.Gate.Unlock()
	for _, ip := range c.Network.Lookup(name, "") {
		if address, err := netip.ParseAddr(ip); err == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func (c sharedNetwork) Dial(ctx context.Context, address string) (net.Conn, error) {
	return c.caller(ctx).dial(ctx, "tcp", address)
}

func (l *incarnation) dial(ctx context.Context, _, address string) (net.Conn, error) {
	if err := l.blockIfDead(); err != nil {
		return nil, err
	}
	return l.sockets.Dial(ctx, address)
}

func (c sharedNetwork) RoundTrip(r *http.Request) (response *http.Response, err error) {
	l := c.caller(r.Context())
	l.Gate.Lock()
	if l.transport == nil {
		l.transport = &http.Transport{DialContext: l.dial, IdleConnTimeout: 90 * time.Second}
	}
	call := client.Call{Verb: kube.VerbExec, Kind: Programs, Name: r.URL.Hostname(), Latency: new(time.Duration)}
	if pod := l.Network.PodAt(call.Name, l.sockets.Namespace); pod != nil {
		call.Name = pod.Name
	}
	l.Gate.Unlock()
	if r.Method == http.MethodGet || r.Method == http.MethodHead {
		call.Verb = kube.VerbGet
	}
	err = l.callProgram(r.Context(), call, r.Method+" "+r.URL.Path, func() (answer string, err error) {
		if response, err = l.transport.RoundTrip(r); err != nil { //nolint:bodyclose // the caller does
			return "", err
		}
		return response.Status, nil
	})
	if err == nil {
		return response, nil
	}
	if response != nil { // a fault has lost it
		_ = response.Body.Close()
	} else if r.Body != nil {
		_ = r.Body.Close()
	}
	return nil, err
}

type words string

func (w words) String() string { return string(w) }

// callProgram makes an exchange with a program as one call of the incarnation's. So it is recorded, the faults in
// calls apply to it, and a fault can be timed by it. The exchange runs on the calling goroutine.
func (l *incarnation) callProgram(ctx context.Context, call client.Call, what string, exchange func() (answer string, err error)) error {
	var c struct {
		// waiting is the kernel's side of the call, which is parked during the exchange. resume wakes the caller.
		waiting *sim.Process
		resume  func()
		answer  string
		err     error
	}
	if err := l.await(ctx, "call "+call.Name+" "+what, func(by gate.Actor, done func()) {
		c.resume = done
		l.callers.send(by, func(worker *client.Context) {
			c.err = worker.CallOutside(client.Outside{Call: call, Timeout: sim.MaxDuration, What: words(what), Serve: func() (fmt.Stringer, error) {
				if ctx.Err() != nil {
					return nil, ctx.Err()
				}
				c.waiting = worker.Process()
				c.resume()
				c.waiting.Park()
				return words(c.answer), c.err
			}})
			c.resume()
		})
	}); err != nil {
		return err
	}
	if c.waiting == nil { // a fault has failed the call
		return c.err
	}
	answer, failure := exchange()
	if err := l.await(context.WithoutCancel(ctx), "called "+call.Name+" "+what, func(_ gate.Actor, done func()) {
		c.resume, c.answer, c.err = done, answer, failure
		c.waiting.Wake()
	}); err != nil {
		return err
	}
	return c.err
}

var dialedAddress = regexp.MustCompile(`dial tcp (` + apiserver.AddressPattern + `:\d+)`)

// DialAdvice returns a sentence for an error that came from dialing the cluster on the real network, or "".
func (c *Cluster) DialAdvice(text string) string {
	match := dialedAddress.FindStringSubmatch(text)
	if c.Network == nil || match == nil || c.Network.Dialed(match[1]) {
		return ""
	}
	return match[1] + " was dialed on the real network: " + guard.DialAdvice + "."
}
