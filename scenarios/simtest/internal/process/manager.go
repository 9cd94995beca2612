package process

import (
	"context"
	"net/http"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	ctrl "sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
)

// fieldManager is the name that the server has for a reconciler that gives none.
const fieldManager = "manager"

// Check refuses the options that a simulated manager does not support.
func (d *Deployment) Check() error {
	o := &d.Options
	if o.NewCache != nil || o.NewClient != nil || o.MapperProvider != nil || o.Cache.NewInformer != nil || o.Client.Cache != nil && o.Client.Cache.Reader != nil {
		return apiserver.Unsupported("a manager's own NewCache, NewClient, NewInformer, MapperProvider or cache reader: to decorate the client, wrap it in Setup")
	}
	return d.checkElection()
}

// simulatedManager is the real manager, with the parts that would use the network replaced.
type simulatedManager struct {
	ctrl.Manager
	incarnation *incarnation
	reader      client.Reader
}

func (l *incarnation) newManager() (*simulatedManager, error) {
	kinds, o := l.Server.Registry, l.Options
	live := &access.Client{Transport: simulatedTransport{l}, Kinds: kinds, Manager: fieldManager}
	var shared *sharedCache
	o.Scheme, o.Metrics, o.HealthProbeBindAddress, o.PprofBindAddress = kinds.Scheme, metrics.Options{BindAddress: "0"}, "", ""
	o.MapperProvider = func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return kinds.Mapper(), nil }
	o.NewCache = func(_ *rest.Config, o cache.Options) (_ cache.Cache, err error) {
		shared, err = l.newCache(o)
		return shared, err
	}
	o.NewClient = func(_ *rest.Config, o client.Options) (client.Client, error) { return newClient(live, shared, o) }
	// Every incarnation in every trial has controllers of the same names, and a crashed manager stops only when the
	// trial ends.
	o.Controller.SkipNameValidation, o.GracefulShutdownTimeout = new(true), new(time.Duration(-1))
	o.LeaderElection, o.LeaderElectionConfig = false, nil
	if base := o.BaseContext; base != nil {
		// Only its values are kept. It may come from outside the bubble, where it could not cancel anything within.
		o.BaseContext = func() context.Context { return context.WithoutCancel(base()) }
	}
	if o.Logger.GetSink() == nil {
		o.Logger = logr.New(log.NullLogSink{})
	}
	mgr, err := ctrl.New(l.config(live), o)
	return &simulatedManager{Manager: mgr, incarnation: l, reader: live}, err
}

func (h *simulatedManager) GetAPIReader() client.Reader { return h.reader }

func (h *simulatedManager) GetConfig() *rest.Config {
	h.incarnation.Guard.ExpectRequests()
	return h.Manager.GetConfig()
}

func (h *simulatedManager) GetHTTPClient() *http.Client {
	h.incarnation.Guard.ExpectRequests()
	return h.Manager.GetHTTPClient()
}

// Add gives each runnable a number, by which its requests are sorted.
func (h *simulatedManager) Add(r ctrl.Runnable) error {
	l := h.incarnation
	l.Gate.Lock()
	l.runnables++
	actor := gate.Actor{Group: l.runnables}
	err := l.adopt(r, actor)
	l.Gate.Unlock()
	if err != nil {
		l.halt(err)
		return err
	}
	return h.Manager.Add(ctrl.RunnableFunc(func(ctx context.Context) error {
		if !l.awaitElection(ctx, r) || l.ctx.Err() != nil {
			return nil // it has crashed before it was elected, or before its caches were ready
		}
		defer l.catch("a runnable")
		return r.Start(withActor(l.userContext(ctx), &actor))
	}))
}
