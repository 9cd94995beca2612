package guard

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
)

// Network is a trial's own, in which programs listen. A context says which process is calling.
type Network interface {
	// Covers reports whether a host name or an address is within the network.
	Covers(ctx context.Context, host string) bool
	Dial(ctx context.Context, address string) (net.Conn, error)
	RoundTrip(*http.Request) (*http.Response, error)
	// Exec runs the command that the URL of an exec request names.
	Exec(ctx context.Context, target *url.URL, streams Streams) error
	Lookup(name string) []netip.Addr
}

// Connect gives the trial a network. It must be called before the trial's code starts.
func (g *Guard) Connect(n Network) { g.network = n }

type guardKey struct{}

// ErrNoNetwork is returned to a caller that is in no trial, or in one that has no programs.
var ErrNoNetwork = errors.New("simtest has a network only within a trial of a scenario that has Programs")

// NetworkOf returns the network of the trial that a context or the calling goroutine belongs to, or nil.
func NetworkOf(ctx context.Context) Network {
	g, known := ctx.Value(guardKey{}).(*Guard)
	if !known {
		g = current()
	}
	if g == nil {
		return nil
	}
	return g.network
}

// wrapDefaultTransport sends a trial's requests for its own Pods to its network. It keeps the type of
// http.DefaultTransport, since programs assert that in order to clone it.
func wrapDefaultTransport() {
	t, usual := http.DefaultTransport.(*http.Transport)
	if !usual || t.DialContext == nil {
		return
	}
	// Such a request must bypass the pool of connections, which all trials would share.
	t.RegisterProtocol("http", simulatedFirst{})
	dial := t.DialContext
	t.DialContext = func(ctx context.Context, protocol, address string) (net.Conn, error) {
		host, _, _ := net.SplitHostPort(address) // the transport has joined them
		if n := NetworkOf(ctx); n != nil && n.Covers(ctx, host) {
			return n.Dial(ctx, address)
		}
		return dial(ctx, protocol, address)
	}
}

type simulatedFirst struct{}

func (simulatedFirst) RoundTrip(r *http.Request) (*http.Response, error) {
	if n := NetworkOf(r.Context()); n != nil && n.Covers(r.Context(), r.URL.Hostname()) {
		return n.RoundTrip(r)
	}
	return nil, http.ErrSkipAltProtocol
}

// DialAdvice says what to do about a dialer that simtest cannot intercept.
const DialAdvice = "simtest cannot intercept a net.Dialer, or a library that dials by itself. Give it simtest.Dial as its dial function, or use simtest.Transport"

// Streams are those of an exec.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}
