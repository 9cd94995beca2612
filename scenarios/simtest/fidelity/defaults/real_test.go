//go:build fidelity

package defaults

import (
	"context"
	"flag"
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

var update = flag.Bool("update", false, "write the transcripts anew, from the real cluster")

type server struct {
	client.Client
	ctx context.Context
	env *envtest.Environment
}

// startServer starts etcd and kube-apiserver on the loopback address, for the length of a test.
func startServer(t *testing.T) server {
	t.Helper()
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		t.Fatal("set KUBEBUILDER_ASSETS to a folder that has etcd, kube-apiserver and kube-controller-manager")
	}
	env := &envtest.Environment{UseExistingCluster: new(false), CRDDirectoryPaths: []string{definitions}, ErrorIfCRDPathMissing: true}
	env.ControlPlane.GetAPIServer().Configure().Set("bind-address", "127.0.0.1").Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	config, err := env.Start()
	t.Cleanup(func() {
		if err := env.Stop(); err != nil {
			t.Error(err)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	config.WarningHandler = rest.NoWarnings{}
	c, err := client.New(config, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return server{client.WithFieldOwner(c, author.Manager), t.Context(), env}
}

func (s server) create(obj *object) (*object, error) { return obj, s.Create(s.ctx, obj) }
func (s server) update(obj *object) (*object, error) { return obj, s.Update(s.ctx, obj) }

func (s server) patch(obj *object, how types.PatchType, patch []byte, status bool) (*object, error) {
	if status {
		return obj, s.Status().Patch(s.ctx, obj, client.RawPatch(how, patch))
	}
	return obj, s.Patch(s.ctx, obj, client.RawPatch(how, patch))
}

func checkReal(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile("testdata/"+name+".txt", []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	checkTranscript(t, name, got)
}

func TestTheRealServerAnswersAsRecorded(t *testing.T) {
	s := startServer(t)
	for _, name := range stories {
		t.Run(name, func(t *testing.T) { checkReal(t, name, tell(t, s, name)) })
	}
}
