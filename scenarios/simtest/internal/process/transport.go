package process

import (
	"net/http"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

// transport is what a client that is made from the manager's rest.Config gets in place of a network.
type transport struct{ *life }

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	err := apiserver.Unsupported("clients made from the manager's rest.Config, such as the one that sent %s %s: use GetClient or GetAPIReader", r.Method, r.URL.Path)
	t.halt(err)
	return nil, err
}
