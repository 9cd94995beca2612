package simtest

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
)

// Dial connects to a [Program], by its Pod's IP, a Service's IP, or the DNS name of either. It has the signature of
// [net.Dialer.DialContext]. A connection has the scenario's latency, and hangs while a partition or a dead node is
// in its way.
//
// The context says who is calling, so derive it from the one that simtest gave.
func Dial(ctx context.Context, network, address string) (net.Conn, error) {
	n := guard.NetworkOf(ctx)
	switch {
	case n == nil:
		return nil, guard.ErrNoNetwork
	case !strings.HasPrefix(network, "tcp"):
		return nil, &net.OpError{Op: "dial", Net: network, Err: net.UnknownNetworkError(network)}
	default:
		return n.Dial(ctx, address)
	}
}

// Transport sends HTTP requests through [Dial], as [http.DefaultTransport] also does in a trial that has programs. Each
// request is recorded, and a fault can name it as a call of the kind "Program".
var Transport http.RoundTripper = transport{}

type transport struct{}

func (transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if n := guard.NetworkOf(r.Context()); n != nil {
		return n.RoundTrip(r)
	}
	if r.Body != nil {
		_ = r.Body.Close() // as a RoundTripper must
	}
	return nil, guard.ErrNoNetwork
}

// NewExecutor takes the place of [remotecommand.NewSPDYExecutor]. Its commands go through the API server to
// the function that the Pod's program gave to [Container.HandleExec].
func NewExecutor(_ *rest.Config, _ string, url *url.URL) (remotecommand.Executor, error) {
	return executor{url}, nil
}

type executor struct{ url *url.URL }

func (e executor) Stream(options remotecommand.StreamOptions) error {
	return e.StreamWithContext(context.Background(), options)
}

func (e executor) StreamWithContext(ctx context.Context, o remotecommand.StreamOptions) error {
	n := guard.NetworkOf(ctx)
	if n == nil {
		return guard.ErrNoNetwork
	}
	if o.Stdin == nil {
		o.Stdin = strings.NewReader("")
	}
	return n.Exec(ctx, e.url, guard.Streams{Stdin: o.Stdin, Stdout: orDiscard(o.Stdout), Stderr: orDiscard(o.Stderr)})
}

func orDiscard(w io.Writer) io.Writer {
	if w == nil {
		return io.Discard
	}
	return w
}
