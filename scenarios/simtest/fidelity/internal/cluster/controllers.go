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
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(kubeconfig, c.kubeconfig, 0o600); err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program(t, "kube-controller-manager"), "--kubeconfig="+kubeconfig,
		"--controllers="+strings.Join(names, ","), "--leader-elect=false", "--secure-port=0", "--bind-address="+loopback,
		"--kube-api-qps=1000", "--kube-api-burst=1000", "--flex-volume-plugin-dir="+t.TempDir())
	cmd.Args = append(cmd.Args, flags...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		if err := cmd.Wait(); t.Context().Err() == nil {
			t.Errorf("kube-controller-manager has exited: %v\n%s", err, &output)
		}
	}()
	t.Cleanup(func() { <-exited })
}
