package process

import (
	"net/http"
	"net/url"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/wire"
)

// config returns the manager's rest.Config. No client made from it reaches a network.
func (l *incarnation) config(live *access.Client) *rest.Config {
	everything := &sharedCache{incarnation: l, scopes: new(scopes), started: true, unscoped: true}
	return &rest.Config{
		Host: "http://" + guard.SimulatedHost, QPS: -1, ContentConfig: rest.ContentConfig{ContentType: runtime.ContentTypeJSON},
		Transport: &wire.Transport{Client: live, Informers: everything, Authorize: l.authorizeWatch},
		// The clients of exec, attach and port-forward bypass the transport, but ask for a proxy before they dial.
		Proxy: func(r *http.Request) (*url.URL, error) {
			err := apiserver.Unsupported("streams, such as that of %s: for exec, use simtest.NewExecutor and a Program; for the others, give the reconciler a fake", r.URL.Path)
			l.halt(err)
			return nil, err
		},
	}
}

func (l *incarnation) authorizeWatch(r apiserver.Request) error {
	l.Gate.Lock()
	defer l.Gate.Unlock()
	return l.noteRefusal(l.policy.Authorize(r))
}
