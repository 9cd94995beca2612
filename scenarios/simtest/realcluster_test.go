package simtest_test

import (
	"context"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/features"
	featuretesting "k8s.io/client-go/features/testing"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// mockCluster stands for the user's real cluster. Every source of a config leads to it, so that
// these tests reach nothing else even if the guard is broken.
type mockCluster struct {
	*httptest.Server
	requests           atomic.Int64
	kubeconfig, caFile string
}

var protocols = []string{"HTTP", "HTTPS", "HTTP2"}

func newMockCluster(t *testing.T, protocol string) *mockCluster {
	t.Helper()
	folder := t.TempDir()
	m := &mockCluster{kubeconfig: filepath.Join(folder, "config")}
	m.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		m.requests.Add(1)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"kind":"Status","apiVersion":"v1","status":"Success"}`)
	}))
	t.Cleanup(m.Close)
	m.EnableHTTP2 = protocol == "HTTP2"
	if protocol == "HTTP" {
		m.Start()
	} else {
		m.StartTLS()
		m.caFile = filepath.Join(folder, "ca.crt")
		must(t, os.WriteFile(m.caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: m.Certificate().Raw}), 0o600))
	}
	must(t, os.WriteFile(m.kubeconfig, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: mock,
contexts: [{name: mock, context: {cluster: mock}}], clusters: [{name: mock, cluster: {server: %q, certificate-authority: %q}}]}`, m.URL, m.caFile), 0o600))
	host, port, err := net.SplitHostPort(m.Listener.Addr().String())
	must(t, err)
	t.Setenv("KUBERNETES_SERVICE_HOST", host)
	t.Setenv("KUBERNETES_SERVICE_PORT", port)
	t.Setenv("KUBECONFIG", m.kubeconfig)
	home := clientcmd.RecommendedHomeFile
	clientcmd.RecommendedHomeFile = m.kubeconfig
	t.Cleanup(func() { clientcmd.RecommendedHomeFile = home })
	return m
}

// inCluster returns what rest.InClusterConfig does, which reads its token from a path that a test cannot write.
func (m *mockCluster) inCluster() (*rest.Config, error) {
	host := net.JoinHostPort(os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"))
	return &rest.Config{Host: "https://" + host, BearerToken: "token", TLSClientConfig: rest.TLSClientConfig{CAFile: m.caFile}}, nil
}

func deletePod(ctx context.Context, c kubernetes.Interface) error {
	return c.CoreV1().Pods("default").Delete(ctx, "web", metav1.DeleteOptions{})
}

func deleteThrough(ctx context.Context, load func() (*rest.Config, error)) error {
	config, err := load()
	if err != nil {
		return err
	}
	c, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	return deletePod(ctx, c)
}

// ignoringErrors is a reconciler that makes a call, and does not care how it ends.
func ignoringErrors(call func(context.Context, ctrl.Manager) error) simtest.Scenario {
	return passing(func(ctx context.Context, mgr ctrl.Manager, _ *Pool) (ctrl.Result, error) {
		_ = call(ctx, mgr)
		return ctrl.Result{}, nil
	})
}

func (m *mockCluster) untouchedBy(t *testing.T, s simtest.Scenario, words ...string) {
	t.Helper()
	before := m.requests.Load()
	words = append(words, "reaching a real cluster", "mgr.GetConfig()", "realcluster_test.go:")
	breaks(t, run(t, s), simtest.Supported, words...)
	breaks(t, explore(t, s, simtest.Search{Trials: 50}), simtest.Supported, words...)
	equal(t, "requests that the real cluster got", m.requests.Load()-before, 0)
}

func TestAConfigLoadedInATrialFailsItBeforeAnyRequest(t *testing.T) {
	m := newMockCluster(t, "HTTP2")
	text, err := os.ReadFile(m.kubeconfig)
	must(t, err)
	for name, c := range map[string]struct {
		prepare func(*testing.T)
		load    func() (*rest.Config, error)
		says    string
	}{
		"KUBECONFIG":     {nil, ctrl.GetConfig, "kubeconfig file"},
		"GetConfigOrDie": {nil, func() (*rest.Config, error) { return ctrl.GetConfigOrDie(), nil }, "kubeconfig file"},
		"the home folder": {func(t *testing.T) {
			t.Setenv("KUBECONFIG", "")
			t.Setenv("KUBERNETES_SERVICE_HOST", "")
			t.Setenv("HOME", t.TempDir())
		}, ctrl.GetConfig, "kubeconfig file"},
		"the flag": {func(t *testing.T) {
			must(t, flag.Set("kubeconfig", m.kubeconfig))
			t.Cleanup(func() { must(t, flag.Set("kubeconfig", "")) })
		}, ctrl.GetConfig, "kubeconfig file"},
		"a path":     {nil, func() (*rest.Config, error) { return clientcmd.BuildConfigFromFlags("", m.kubeconfig) }, "kubeconfig file"},
		"bytes":      {nil, func() (*rest.Config, error) { return clientcmd.RESTConfigFromKubeConfig(text) }, "not the manager's"},
		"in-cluster": {nil, m.inCluster, "not the manager's"},
		"a host":     {nil, func() (*rest.Config, error) { return &rest.Config{Host: "http://" + m.Listener.Addr().String()}, nil }, "not the manager's"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.prepare != nil {
				c.prepare(t)
			}
			m.untouchedBy(t, ignoringErrors(func(_ context.Context, mgr ctrl.Manager) error {
				mgr.GetConfig()
				return deleteThrough(context.Background(), c.load)
			}), c.says)
		})
	}
	t.Run("TLS alone, as for exec", func(t *testing.T) {
		m.untouchedBy(t, ignoringErrors(func(context.Context, ctrl.Manager) error {
			config, _ := m.inCluster()
			_, err := rest.TLSConfigFor(config)
			return err
		}))
	})
}

func TestAllOfATrialsCodeIsGuarded(t *testing.T) {
	m := newMockCluster(t, "HTTP")
	reach := func() error { return deleteThrough(context.Background(), ctrl.GetConfig) }
	check := []simtest.Invariant{{Name: "mine", Check: func(context.Context, client.Reader) error { return reach() }}}
	for name, edit := range map[string]func(*simtest.Scenario){
		"Setup":       func(s *simtest.Scenario) { s.Setup = func(ctrl.Manager) error { return reach() } },
		"BeforeTrial": func(s *simtest.Scenario) { s.BeforeTrial = func() { _ = reach() } },
		"Always":      func(s *simtest.Scenario) { s.Always = check },
		"Finally":     func(s *simtest.Scenario) { s.Finally = check },
		"a step": func(s *simtest.Scenario) {
			s.Steps = []simtest.Step{{Do: func(context.Context, client.Client) error { return reach() }}}
		},
		"a goroutine that outlasts the manager": func(s *simtest.Scenario) {
			*s = doing(func(ctx context.Context, _ client.Client, _ *Pool) error {
				context.AfterFunc(ctx, func() { _ = reach() })
				return nil
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := pooled(PoolReconciler{FixedNames: true})
			edit(&s)
			m.untouchedBy(t, s)
		})
	}
}

func TestASearchReportsARealClientThatOnlyAFaultLeadsTo(t *testing.T) {
	m := newMockCluster(t, "HTTP")
	s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
		if client.IgnoreAlreadyExists(c.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("web")})) != nil {
			return deleteThrough(ctx, ctrl.GetConfig)
		}
		return nil
	})
	s.Parallel = true
	breaks(t, explore(t, s, simtest.Search{}), simtest.Supported, "kubeconfig file", "ConfigMap")
	equal(t, "requests that the real cluster got", m.requests.Load(), 0)
}

func TestAClientMadeBeforeATrialIsStopped(t *testing.T) {
	for _, protocol := range protocols {
		t.Run(protocol, func(t *testing.T) {
			m := newMockCluster(t, protocol)
			config := ctrl.GetConfigOrDie()
			unlimited := kubernetes.NewForConfigOrDie(config)
			mapper := meta.NewDefaultRESTMapper(nil)
			mapper.Add(corev1.SchemeGroupVersion.WithKind("Pod"), meta.RESTScopeNamespace)
			generic, err := client.New(config, client.Options{Mapper: mapper})
			must(t, err)
			config.QPS, config.Burst = 5, 10
			limited := kubernetes.NewForConfigOrDie(config)

			for name, call := range map[string]func(context.Context, ctrl.Manager) error{
				"alone": func(context.Context, ctrl.Manager) error { return deletePod(context.Background(), unlimited) },
				"controller-runtime's": func(context.Context, ctrl.Manager) error {
					return generic.Delete(context.Background(), &corev1.Pod{ObjectMeta: named("web")})
				},
				"a watch": func(context.Context, ctrl.Manager) error {
					_, err := unlimited.CoreV1().Pods("").Watch(context.Background(), metav1.ListOptions{})
					return err
				},
				"beside a simulated one, with the reconcile's context": func(ctx context.Context, mgr ctrl.Manager) error {
					return errors.Join(deletePod(ctx, kubernetes.NewForConfigOrDie(mgr.GetConfig())), deletePod(ctx, unlimited))
				},
				"beside a simulated one, with a rate limit": func(ctx context.Context, mgr ctrl.Manager) error {
					return errors.Join(deletePod(ctx, kubernetes.NewForConfigOrDie(mgr.GetConfig())), deletePod(context.Background(), limited))
				},
			} {
				t.Run(name, func(t *testing.T) {
					m.untouchedBy(t, ignoringErrors(call), "stopped before it was sent")
					must(t, deletePod(t.Context(), unlimited)) // it still works outside a trial, and has an open connection
					m.untouchedBy(t, ignoringErrors(call), "stopped before it was sent")
					must(t, deletePod(t.Context(), unlimited))
				})
			}
		})
	}
}

func TestARequestThatCannotBeStoppedIsTheLast(t *testing.T) {
	m := newMockCluster(t, "HTTP")
	m.Config.SetKeepAlivesEnabled(false)
	outside := kubernetes.NewForConfigOrDie(ctrl.GetConfigOrDie())
	s := ignoringErrors(func(_ context.Context, mgr ctrl.Manager) error {
		mgr.GetConfig()
		return errors.Join(deletePod(context.Background(), outside), deletePod(context.Background(), outside))
	})
	t.Setenv("SIMTEST_OUT", t.TempDir())
	mentions(t, failing(t, func(t testing.TB) { simtest.Explore(t, s, simtest.Search{}) }), "a DELETE request to 127.0.0.1:", "may have reached")
	equal(t, "requests that the real cluster got", m.requests.Load(), 1)
}

func TestOtherTestsReachTheirClusterWhileATrialRuns(t *testing.T) {
	m := newMockCluster(t, "HTTP2")
	inTrial, finished := make(chan struct{}), make(chan error)
	go func() {
		<-inTrial
		finished <- deleteThrough(t.Context(), ctrl.GetConfig)
	}()
	var err error
	s := pooled(PoolReconciler{FixedNames: true})
	s.Patience, s.BeforeTrial = time.Minute, sync.OnceFunc(func() {
		close(inTrial)
		err = <-finished
	})
	simtest.Run(t, s)
	must(t, err)
	equal(t, "requests that the cluster got", m.requests.Load(), 1)

	featuretesting.SetFeatureDuringTest(t, features.ClientsPreferCBOR, true)
	equal(t, "a feature gate that a test has set", features.FeatureGates().Enabled(features.ClientsPreferCBOR), true)
}

func TestOnlyThisMachineMayBeDialed(t *testing.T) {
	m := newMockCluster(t, "HTTP")
	simtest.Run(t, doing(func(ctx context.Context, _ client.Client, _ *Pool) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", m.Listener.Addr().String())
		if err != nil {
			return err
		}
		return conn.Close()
	}))
	// This calls the hook as a dialer would, and opens no socket.
	breaks(t, run(t, doing(func(ctx context.Context, _ client.Client, _ *Pool) error {
		httptrace.ContextClientTrace(ctx).ConnectStart("tcp", "192.0.2.1:5432")
		return nil
	})), simtest.Supported, "a connection to 192.0.2.1:5432 was stopped")
}

func TestAFakeClientsetIsNoRealCluster(t *testing.T) {
	c := fake.NewClientset()
	simtest.Run(t, doing(func(ctx context.Context, _ client.Client, _ *Pool) error {
		_, err := c.CoreV1().Pods("default").GetLogs("web", new(corev1.PodLogOptions)).DoRaw(ctx)
		return err
	}))
}

func TestEveryAddressIsLoopback(t *testing.T) {
	s := pooled(PoolReconciler{FixedNames: true})
	service := &corev1.Service{ObjectMeta: named("web"), Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}}}
	s.Objects = append(s.Objects, service)
	r := simtest.Run(t, s).Reader
	pod, node := new(corev1.Pod), new(corev1.Node)
	must(t, r.Get(t.Context(), client.ObjectKeyFromObject(service), service))
	must(t, r.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "web-0"}, pod))
	must(t, r.Get(t.Context(), client.ObjectKey{Name: pod.Spec.NodeName}, node))
	for _, text := range []string{service.Spec.ClusterIP, service.Status.LoadBalancer.Ingress[0].IP, pod.Status.PodIP, pod.Status.HostIP, node.Status.Addresses[0].Address} {
		if address := netip.MustParseAddr(text); !address.IsLoopback() || address.As4()[1] == 0 {
			t.Errorf("%s is not a loopback address outside 127.0.0.0/16", text)
		}
	}
}
