//go:build fidelity

package cluster

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// RunControllers runs kube-controller-manager until the end of a test, with only the controllers
// named, such as "garbage-collector-controller". It serves no port, and takes a few seconds to
// begin work: wait for what it should do. Its log is shown if it exits by itself.
func (c *Cluster) RunControllers(t testing.TB, names ...string) {
	t.Helper()
	c.RunControllersWith(t, nil, names...)
}

// RunControllersWith is [Cluster.RunControllers] with more flags for kube-controller-manager.
func (c *Cluster) RunControllersWith(t testing.TB, flags []string, names ...string) {
	t.Helper()
	c.run(t, "kube-controller-manager", append([]string{"--controllers=" + strings.Join(names, ","), "--flex-volume-plugin-dir=" + t.TempDir()}, flags...)...)
}

// RunScheduler runs kube-scheduler until the end of a test. It serves no port.
func (c *Cluster) RunScheduler(t testing.TB) {
	t.Helper()
	c.run(t, "kube-scheduler")
}

func (c *Cluster) run(t testing.TB, name string, flags ...string) {
	t.Helper()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(kubeconfig, c.kubeconfig, 0o600); err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program(t, name), "--kubeconfig="+kubeconfig,
		"--leader-elect=false", "--secure-port=0", "--bind-address="+loopback, "--kube-api-qps=1000", "--kube-api-burst=1000")
	cmd.Args = append(cmd.Args, flags...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		if err := cmd.Wait(); t.Context().Err() == nil {
			t.Errorf("%s has exited: %v\n%s", name, err, &output)
		}
	}()
	t.Cleanup(func() { <-exited })
}
