package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// ExecHandler runs a command in a program's container.
type ExecHandler func(ctx context.Context, command []string, streams guard.Streams) error

// HandleExec sets what answers an exec.
func (p *Program) HandleExec(handler ExecHandler) {
	g := p.incarnation.Gate
	g.Lock()
	defer g.Unlock()
	p.exec = handler
}

var execPath = regexp.MustCompile(`/namespaces/([^/]+)/pods/([^/]+)/exec$`)

var errContainerStopped = errors.New("command terminated with exit code 137")

func (c sharedNetwork) Exec(ctx context.Context, target *url.URL, streams guard.Streams) error {
	match, command := execPath.FindStringSubmatch(target.Path), target.Query()["command"]
	if match == nil || len(command) == 0 {
		return fmt.Errorf("%s is not the URL of an exec in a Pod, with a command", target.RequestURI())
	}
	l, key := c.caller(ctx), kube.Key{Namespace: match[1], Name: match[2]}
	// Only the name of the command is recorded, since its arguments may have a password.
	return l.callProgram(ctx, client.Call{Verb: kube.VerbExec, Kind: Programs, Name: key.Name}, "exec "+command[0], func() (string, error) {
		p, handler, err := l.execTarget(key)
		if err != nil {
			return "", err
		}
		to, result := p.incarnation, make(chan error, 1)
		attached, detach := context.WithCancel(to.ctx)
		defer detach()
		go func() {
			defer to.catch("the exec of " + command[0] + " in " + key.Name)
			inContainer, cancel := context.WithCancel(withActor(to.userContext(to.ctx), &gate.Actor{Group: to.firstGroup, Key: "exec " + strings.Join(command, " ")}))
			defer cancel()
			result <- handler(inContainer, command, whileAttached(attached, streams))
		}()
		select {
		case err = <-result:
		case <-to.ctx.Done():
			err = errContainerStopped
		case <-ctx.Done():
			return "", ctx.Err()
		}
		// The exit status comes through the kubelet, so a node that is dead or cut off cannot report it.
		gaveUp := l.await(ctx, "exit status from "+key.Name, func(_ gate.Actor, done func()) { l.Network.WhenOpen(to.sockets.Place, network.API, done) })
		return "", cmp.Or(gaveUp, err)
	})
}

// whileAttached returns streams that fail once a context has ended. A handler may outlive its exec and its
// container, and must not then use the buffers that the caller has taken back.
func whileAttached(ctx context.Context, s guard.Streams) guard.Streams {
	return guard.Streams{Stdin: stream{ctx, s.Stdin.Read}, Stdout: stream{ctx, s.Stdout.Write}, Stderr: stream{ctx, s.Stderr.Write}}
}

// stream is one direction of an exec.
type stream struct {
	attached context.Context
	transfer func([]byte) (int, error)
}

func (s stream) Read(into []byte) (int, error) { return s.Write(into) }

func (s stream) Write(data []byte) (int, error) {
	if s.attached.Err() != nil {
		return 0, io.ErrClosedPipe
	}
	return s.transfer(data)
}

// execTarget returns the program that answers an exec, or the error that the API server would give.
func (l *incarnation) execTarget(key kube.Key) (*Program, ExecHandler, error) {
	l.Gate.Lock()
	defer l.Gate.Unlock()
	k := l.Server.BuiltIn(new(corev1.Pod))
	request := k.Request("create", key.Namespace, key.Name)
	request.Subresource = "exec"
	if l.guest.Conn.Down() {
		return nil, nil, k.StatusError(kube.ErrUnavailable, key.Name)
	}
	if err := l.noteRefusal(l.policy.Authorize(request)); err != nil {
		return nil, nil, k.StatusError(err, key.Name)
	}
	pod := l.Server.Get(&k.Kind, key)
	if pod == nil {
		return nil, nil, k.StatusError(kube.ErrNotFound, key.Name)
	}
	i := slices.IndexFunc(l.all, func(p *Process) bool {
		return p.incarnation.program != nil && !p.incarnation.dead && p.incarnation.program.pod.UID == pod.UID
	})
	if i < 0 {
		return nil, nil, apierrors.NewBadRequest("unable to upgrade connection: no program is running in " + key.Name)
	}
	switch p := l.all[i].incarnation.program; {
	case p.cut:
		return nil, nil, apierrors.NewServiceUnavailable("error dialing backend: the node of " + key.Name + " does not answer")
	case p.exec == nil:
		return nil, nil, apierrors.NewBadRequest("the program in " + key.Name + " has not called HandleExec")
	default:
		return p, p.exec, nil
	}
}
