package guard

import (
	"context"
	"fmt"
	"net/url"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/features"
	"k8s.io/client-go/tools/clientcmd/api/latest"
	"k8s.io/client-go/tools/metrics"
	_ "sigs.k8s.io/controller-runtime/pkg/metrics" // it sets client-go's metrics, which must come before they are wrapped
)

// The hooks are plain variables, so they are set before any test can be reading them.
func init() {
	install()
	wrapErrorHandlers()
	wrapResolver()
	wrapDefaultTransport()
}

var installing sync.Mutex

// install wraps each hook that is not wrapped. A program may have replaced one since the last trial.
func install() {
	installing.Lock()
	defer installing.Unlock()
	if _, wrapped := latest.Codec.(kubeconfigCodec); !wrapped {
		latest.Codec = kubeconfigCodec{latest.Codec}
	}
	if _, wrapped := features.FeatureGates().(featureGates); !wrapped {
		features.ReplaceFeatureGates(featureGates{features.FeatureGates()})
	}
	if _, wrapped := metrics.TransportCreateCalls.(transportCreated); !wrapped {
		metrics.TransportCreateCalls = transportCreated{metrics.TransportCreateCalls}
	}
	if _, wrapped := metrics.RateLimiterLatency.(requestAdmitted); !wrapped {
		metrics.RateLimiterLatency = requestAdmitted{metrics.RateLimiterLatency}
	}
	if _, wrapped := metrics.RequestLatency.(requestEnded); !wrapped {
		metrics.RequestLatency = requestEnded{metrics.RequestLatency}
	}
}

const networkClient = "a client was being made from a config that is not the manager's, such as the in-cluster one"

// kubeconfigCodec refuses to load a kubeconfig file. One that is read from a Secret may be meant for a
// fake, so it is refused only when a client is made from it.
type kubeconfigCodec struct{ runtime.Codec }

func (c kubeconfigCodec) Decode(data []byte, defaults *schema.GroupVersionKind, into runtime.Object) (runtime.Object, *schema.GroupVersionKind, error) {
	if g := current(); g != nil && calledBy("k8s.io/client-go/tools/clientcmd.LoadFromFile", nearby) {
		g.refuse("a kubeconfig file was being loaded, as ctrl.GetConfig() does")
	}
	// The variable is the whole process's, but a test that runs beside a trial must still find its cluster.
	// In a test binary that a trial started, the original is a placeholder too.
	if string(data) == placeholderKubeconfig && current() == nil && !calledBy(reloader, wholeStack) {
		config, err := loadOriginalKubeconfig()
		return config, defaults, err
	}
	return c.Codec.Decode(data, defaults, into)
}

// transportCreated is called for each client whose config has no Transport. The manager's config has one.
type transportCreated struct {
	metrics.TransportCreateCallsMetric
}

func (m transportCreated) Increment(result string) {
	if g := current(); g != nil {
		g.refuse(networkClient)
	}
	m.TransportCreateCallsMetric.Increment(result)
}

// featureGates is the only hook that every request calls before it is sent. It is not told the host.
type featureGates struct{ features.Gates }

func (f featureGates) Enabled(feature features.Feature) bool {
	switch {
	case running.Load() == 0:
	case feature == features.ClientsAllowCBOR && calledBy("k8s.io/client-go/rest.NewRequest", nearby):
		checkNewRequest()
	case feature == features.ClientsAllowCARotation:
		// TLS is being set up. Exec and port-forward do that without making a transport.
		if g := current(); g != nil {
			g.refuse(networkClient)
		}
	}
	return f.Gates.Enabled(feature)
}

// Set keeps client-go's SetFeatureDuringTest working.
func (f featureGates) Set(feature features.Feature, enabled bool) error {
	settable, ok := f.Gates.(interface {
		Set(features.Feature, bool) error
	})
	if !ok {
		return fmt.Errorf("the feature gates, of type %T, cannot be set", f.Gates)
	}
	return settable.Set(feature, enabled)
}

func checkNewRequest() {
	switch g := current(); {
	case g == nil:
	case calledBy("k8s.io/client-go/rest/fake.", nearby):
		g.usesFake.Store(true)
	case !g.expectsRequests.Load():
		g.refuse("a request by a client that was not made from mgr.GetConfig() in this trial was stopped before it was sent")
	}
}

// requestAdmitted is called before a request is sent, if its client has a rate limit.
type requestAdmitted struct{ metrics.LatencyMetric }

func (m requestAdmitted) Observe(ctx context.Context, verb string, u url.URL, latency time.Duration) {
	if g := guardAgainst(u.Host); g != nil {
		g.refuse(stoppedRequest(u.Host))
	}
	m.LatencyMetric.Observe(ctx, verb, u, latency)
}

// requestEnded fails a trial whose request passed every other hook, so that it sends no second one.
type requestEnded struct{ metrics.LatencyMetric }

func (m requestEnded) Observe(ctx context.Context, verb string, u url.URL, latency time.Duration) {
	if g := guardAgainst(u.Host); g != nil {
		g.refuse(fmt.Sprintf("a %s request to %s could not be stopped, and may have reached that cluster", verb, u.Host))
	}
	m.LatencyMetric.Observe(ctx, verb, u, latency)
}

// guardAgainst returns the calling goroutine's guard if that forbids a host, or else nil.
func guardAgainst(host string) *Guard {
	if host == SimulatedHost {
		return nil
	}
	g := current()
	if g != nil && g.usesFake.Load() && (host == "" || host == "localhost") { // as the fake REST client has it
		return nil
	}
	return g
}
