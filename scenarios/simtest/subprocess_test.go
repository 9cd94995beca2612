package simtest_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// standInVariable makes the test binary act as kubectl. It says where the config comes from.
const standInVariable = "SIMTEST_STAND_IN"

// TestStandInForKubectl is the subprocess of the tests below. It deletes a Pod.
func TestStandInForKubectl(t *testing.T) {
	load := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil).ClientConfig
	switch os.Getenv(standInVariable) {
	case "":
		t.Skip("it runs only as a subprocess")
	case "in-cluster":
		load = func() (*rest.Config, error) {
			host := net.JoinHostPort(os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"))
			if host == "127.0.0.1:0" {
				return nil, fmt.Errorf("nothing can listen on %s", host)
			}
			return &rest.Config{Host: "http://" + host}, nil
		}
	}
	must(t, deleteThrough(t.Context(), load))
}

func runStandIn(source string) string {
	command := exec.CommandContext(context.Background(), os.Args[0], "-test.run=^TestStandInForKubectl$")
	command.Env = append(os.Environ(), standInVariable+"="+source)
	output, _ := command.CombinedOutput()
	return string(output)
}

func sortedEnvironment() string {
	return strings.Join(slices.Sorted(slices.Values(os.Environ())), "\n")
}

func TestASubprocessInheritsNoWayToTheRealCluster(t *testing.T) {
	for source, says := range map[string]string{"KUBECONFIG": "simtest-hides-your-cluster", "home": "simtest-hides-your-cluster", "in-cluster": "127.0.0.1:0"} {
		t.Run(source, func(t *testing.T) {
			m := newMockCluster(t, "HTTP")
			home, temporary := t.TempDir(), t.TempDir()
			t.Setenv("HOME", home)
			t.Setenv("USERPROFILE", home)
			t.Setenv("TMPDIR", temporary)
			if source == "home" {
				must(t, os.CopyFS(filepath.Join(home, ".kube"), os.DirFS(filepath.Dir(m.kubeconfig))))
				must(t, os.Unsetenv("KUBECONFIG"))
			}
			before, output := sortedEnvironment(), ""
			s := ignoringErrors(func(context.Context, ctrl.Manager) error {
				if output == "" {
					output = runStandIn(source)
				}
				return nil
			})
			s.Patience = time.Minute
			simtest.Run(t, s)
			mentions(t, output, says)
			equal(t, "requests that the real cluster got", m.requests.Load(), 0)

			equal(t, "whether the environment is restored", sortedEnvironment() == before, true)
			left, err := os.ReadDir(temporary)
			must(t, err)
			equal(t, "temporary files left", len(left), 0)
			mentions(t, runStandIn(source), "PASS")
			equal(t, "requests from a subprocess after the trial", m.requests.Load(), 1)
		})
	}
}

func TestGetConfigOrDieFailsTheTrialWhereThereIsNoKubeconfig(t *testing.T) {
	m := newMockCluster(t, "HTTP")
	must(t, os.Remove(m.kubeconfig))
	t.Setenv("HOME", t.TempDir())
	t.Setenv("KUBECONFIG", "")
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	breaks(t, run(t, ignoringErrors(func(context.Context, ctrl.Manager) error {
		ctrl.GetConfigOrDie()
		return nil
	})), simtest.Supported, "kubeconfig file", "subprocess_test.go:")
}
