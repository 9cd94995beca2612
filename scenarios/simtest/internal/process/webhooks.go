package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/webhooks"
)

// Webhooks connects the API server to the webhooks that the processes serve.
type Webhooks struct {
	// Configured is empty if the webhooks are to be inferred from their paths.
	Configured []webhooks.Webhook

	// paths are all that any incarnation has registered. The API server goes on calling them while the process is down.
	paths []string
}

// serveWebhooks makes the API server call webhooks. Until it does, a write costs nothing more.
func (c *Cluster) serveWebhooks() {
	if c.Server.Admission == nil {
		c.Server.Admission = webhooks.New(c.Webhooks.Configured, func() []string { return c.Webhooks.paths }, c.callWebhook)
	}
}

var errNoEndpoints = errors.New("no endpoints available for the webhook's service")

// callWebhook sends a review to the first process that serves a path, and that the API server can reach.
func (c *Cluster) callWebhook(path string, review []byte) ([]byte, error) {
	if c.Gate.InCall {
		return nil, c.fail(apiserver.Unsupported("a webhook that makes a write which has webhooks itself"))
	}
	if !slices.Contains(c.Webhooks.paths, path) {
		return nil, c.fail(fmt.Errorf("no manager serves %s, which Webhooks has: register it in Setup, before any call to the API server", path))
	}
	for _, p := range c.processes {
		l, conn := p.incarnation, p.incarnation.guest.Conn
		if !l.dead && !conn.Down() && l.kernel.Now() >= conn.PausedUntil() && slices.Contains(l.webhooks.paths, path) {
			return l.webhooks.call(path, review)
		}
	}
	return nil, errNoEndpoints
}

func (c *Cluster) fail(err error) error {
	c.Server.Kernel.Halt(err)
	return err
}

// webhookServer is a manager's webhook server. It listens on no port.
type webhookServer struct {
	*incarnation
	mux   http.ServeMux
	paths []string
}

func (h *simulatedManager) GetWebhookServer() webhook.Server { return &h.incarnation.webhooks }

func (*webhookServer) NeedLeaderElection() bool        { return false }
func (*webhookServer) Start(context.Context) error     { return nil }
func (*webhookServer) StartedChecker() healthz.Checker { return healthz.Ping }
func (s *webhookServer) WebhookMux() *http.ServeMux    { return &s.mux }

func (s *webhookServer) Register(path string, hook http.Handler) {
	if own, is := hook.(*admission.Webhook); is {
		own.RecoverPanic = new(false)
	}
	s.mux.Handle(path, hook)
	s.Gate.Lock()
	defer s.Gate.Unlock()
	s.paths = append(s.paths, path)
	if !slices.Contains(s.Webhooks.paths, path) {
		s.Webhooks.paths = append(s.Webhooks.paths, path)
	}
	s.serveWebhooks()
}

// call runs a handler in the middle of the write that it reviews, so no virtual time can pass.
func (s *webhookServer) call(path string, review []byte) ([]byte, error) {
	ctx, cancel := context.WithCancel(s.userContext(s.ctx))
	defer cancel()
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, path, bytes.NewReader(review))
	request.Header.Set("Content-Type", runtime.ContentTypeJSON)
	response := httptest.NewRecorder()
	var panicked error
	returned := s.Gate.Call(func() {
		defer func() {
			if r := recover(); r != nil {
				panicked = Recovered("the webhook "+path, r)
			}
		}()
		s.mux.ServeHTTP(response, request)
	})
	switch {
	case !returned:
		return nil, s.fail(apiserver.Unsupported("a webhook that sleeps or waits for another goroutine, as %s does", path))
	case panicked != nil:
		return nil, s.fail(panicked)
	case response.Code != http.StatusOK:
		return nil, fmt.Errorf("the server answered with status %d: %s", response.Code, response.Body)
	default:
		return response.Body.Bytes(), nil
	}
}
