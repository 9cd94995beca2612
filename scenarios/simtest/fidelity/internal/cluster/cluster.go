//go:build fidelity

package cluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Patience is how long to wait for a real server to do what it should. Only a failure takes that long.
const Patience = 2 * time.Minute

const loopback = "127.0.0.1"

// Options say what a cluster has. The zero value is an API server and no more.
type Options struct {
	// Scheme is the client's. The default has Kubernetes' own types.
	Scheme *runtime.Scheme
	// CRDs are files, or folders of them, with CustomResourceDefinitions.
	CRDs []string
	// Controllers, if there are any, are started at once by [Cluster.RunControllers].
	Controllers []string
}

// Cluster is a running etcd and kube-apiserver.
type Cluster struct {
	// Config is an administrator's, with no limit on the rate of calls.
	Config *rest.Config
	// Client reads from no cache.
	Client client.WithWatch
	// Stop ends the servers sooner than the end of the test would.
	Stop func()

	kubeconfig []byte
}

// Start starts a cluster, or fails the test. It never uses one that is already there.
func Start(t testing.TB, o Options) *Cluster {
	t.Helper()
	log.SetLogger(logr.Discard())
	env := &envtest.Environment{
		UseExistingCluster:       new(false),
		Scheme:                   o.Scheme,
		CRDDirectoryPaths:        o.CRDs,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: Patience},
		ErrorIfCRDPathMissing:    true,
		ControlPlaneStartTimeout: Patience,
		ControlPlaneStopTimeout:  Patience,
	}
	env.ControlPlane.Etcd = &envtest.Etcd{Path: program(t, "etcd")}
	server := env.ControlPlane.GetAPIServer()
	server.Path = program(t, "kube-apiserver")
	// The reconciler of the Service "kubernetes" refuses a loopback address.
	server.Configure().Set("bind-address", loopback).Set("advertise-address", loopback).Set("endpoint-reconciler-type", "none")

	config, err := env.Start()
	c := &Cluster{Config: config, kubeconfig: env.KubeConfig}
	c.Stop = sync.OnceFunc(func() {
		if err := env.Stop(); err != nil {
			t.Errorf("stopping the cluster: %v", err)
		}
	})
	t.Cleanup(c.Stop)
	if err != nil {
		t.Fatalf("starting the cluster: %v", err)
	}
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	if c.Client, err = client.NewWithWatch(config, client.Options{Scheme: o.Scheme}); err != nil {
		t.Fatal(err)
	}
	if len(o.Controllers) > 0 {
		c.RunControllers(t, o.Controllers...)
	}
	return c
}

// Namespace creates one with a new name, and returns that.
func (c *Cluster) Namespace(t testing.TB) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	if err := c.Client.Create(t.Context(), namespace); err != nil {
		t.Fatal(err)
	}
	return namespace.Name
}

func program(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("KUBEBUILDER_ASSETS")
	if folder == "" {
		t.Fatalf("this needs %s: run .ci/fidelity, or set KUBEBUILDER_ASSETS to a folder that has it", name)
	}
	path, err := exec.LookPath(filepath.Join(folder, name))
	if err != nil {
		t.Fatalf("KUBEBUILDER_ASSETS has no %s: %v", name, err)
	}
	return path
}
