package simtest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
)

// Program is a function that runs in each Pod with some labels, as an instance manager or Patroni does.
type Program struct {
	// Name is for reports and recordings: "agent" is shown as "agent in db-0". The default is "program".
	Name string
	// Selector picks the Pods. One that several programs select runs the first.
	Selector map[string]string
	// Run is called within a second of each start of the Pod's container, and the container ends when it returns. Its
	// context ends when the container is told to stop, and it then has its Pod's grace period. After
	// that, or after a crash, its calls never return.
	Run func(context.Context, *Container) error
}

// Container is what a [Program] has of its Pod.
type Container struct {
	// Pod is as it was when the container started, with its IP.
	Pod *corev1.Pod
	// Client reads from the API server, and is cut off from it with the Pod's node.
	Client client.Client

	inner *trial.Container
}

// Config returns the config for a clientset, an informer or a manager in the container.
func (c *Container) Config() *rest.Config { return c.inner.Config() }

// Listen accepts the connections that [Dial] and [Transport] make to a port of the Pod.
func (c *Container) Listen(port int) (net.Listener, error) { return c.inner.Listen(port) }

// HandleExec sets what answers [NewExecutor]'s commands, in any of the Pod's containers. The caller gets its error
// as it is, such as an exec.CodeExitError.
func (c *Container) HandleExec(handle func(ctx context.Context, command []string, stdin io.Reader, stdout, stderr io.Writer) error) {
	c.inner.HandleExec(func(ctx context.Context, command []string, s guard.Streams) error {
		return handle(ctx, command, s.Stdin, s.Stdout, s.Stderr)
	})
}

// Probe is one of a container's probes.
type Probe int

// The probes. When a program starts, the readiness probe fails and the others pass.
const (
	StartupProbe   = Probe(api.Startup)
	LivenessProbe  = Probe(api.Liveness)
	ReadinessProbe = Probe(api.Readiness)
)

// SetProbe says whether a probe passes from now on. The kubelet acts on that by the period and thresholds in the
// Pod's spec, and not at all if that lacks the probe.
func (c *Container) SetProbe(probe Probe, passes bool) {
	if probe < 0 || int(probe) >= len(api.ProbeTypes) {
		panic("SetProbe takes StartupProbe, LivenessProbe or ReadinessProbe")
	}
	c.inner.SetProbe(api.ProbeType(probe), passes)
}

func innerPrograms(given []Program) (programs []trial.Program, err error) {
	for i, p := range given {
		if p.Run == nil || len(p.Selector) == 0 {
			return nil, fmt.Errorf("in Programs, number %d needs a Run, and a Selector with at least one label", i+1)
		}
		programs = append(programs, trial.Program{Name: cmp.Or(p.Name, "program"), Selector: p.Selector, Run: func(ctx context.Context, c *trial.Container) error {
			return p.Run(ctx, &Container{Pod: c.Pod, Client: c.Client(), inner: c})
		}})
	}
	return programs, nil
}
