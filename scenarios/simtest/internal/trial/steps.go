package trial

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/process"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/webhooks"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

var (
	errOver = errors.New("the trial is over")
	// errStepsEnded halts a trial that ends with its steps.
	errStepsEnded = errors.New("the last step has ended")
)

// webhookRetry is how long a step waits before it repeats a write whose webhook could not be reached.
const webhookRetry = time.Second

// stepClient is the transport of the test's steps. Its calls take no time, meet no fault, wait out an outage of the
// API server or a webhook, and come before everything else at their instant. So a step is atomic until it sleeps.
type stepClient struct {
	*world
	// cause is the event of the step that is running.
	cause *sim.Cause
}

func (w *world) startSteps() {
	w.stepsLeft = len(w.Steps)
	if w.stepsLeft > 0 {
		ctx := w.managers.TestContext(bystander{})
		w.gate.Wake(gate.Actor{}, func() { go stepClient{w, new(sim.Cause)}.run(ctx) })
	}
}

func (k stepClient) run(ctx context.Context) {
	// The context outlasts the steps, for any goroutine that one has started.
	ctx, cancel := context.WithCancel(context.WithValue(ctx, stepKey{}, k))
	go func() {
		<-k.gate.Ended()
		cancel()
	}()
	c, start := &access.Client{Transport: k, Kinds: k.Kinds, Manager: kubectl.Manager}, time.Now()
	for i := range k.Steps {
		select {
		case <-time.After(k.Steps[i].At - time.Since(start)):
		case <-ctx.Done():
		}
		if k.await("begin", func() { k.begin(i) }) != nil {
			return
		}
		k.runStep(ctx, &k.Steps[i], c)
	}
}

func (k stepClient) begin(i int) {
	number := len(k.Timeline) + i
	k.Firings[number] = record.Firing{Count: 1, Hits: 1, First: record.Time(k.kernel.Now())}
	k.State.BeginStep()
	k.kernel.SetCause(0)
	*k.cause = k.server.Recorder.EmitCause(record.Event{Type: record.Action, Actor: record.World, Entry: number + 1, Name: stepAction, Text: k.Steps[i].Name})
}

func (k stepClient) runStep(ctx context.Context, step *Step, c client.Client) {
	// A test's Fatal ends this goroutine with no error to show.
	var err error = &fatalError{StepsWork, fmt.Sprintf("the step %q %v", step.Name, process.ErrGoexit)}
	defer func() {
		if r := recover(); r != nil {
			err = process.Recovered(fmt.Sprintf("the step %q", step.Name), r)
		}
		_ = k.await("end", func() { // if the trial is over, it has been judged without this
			k.stepsLeft--
			if err != nil {
				k.kernel.Halt(err)
			} else if k.stepsLeft == 0 && k.EndsWithSteps {
				k.kernel.Halt(errStepsEnded)
			}
		})
	}()
	err = step.Do(ctx, c)
	if err != nil && !errors.As(err, new(*process.PanicError)) {
		err = &fatalError{StepsWork, fmt.Sprintf("the step %q failed: %v", step.Name, err)}
	}
}

// await has the kernel do something. The name orders the requests of goroutines that a step has started.
func (k stepClient) await(name string, run func()) error {
	actor, finished := gate.Actor{Group: -1}, make(chan struct{})
	k.gate.Lock()
	k.gate.Post(gate.Request{Actor: actor, Blocking: name, Run: func() {
		k.kernel.SetCause(*k.cause)
		k.server.WhenUp(func() {
			run()
			k.gate.Wake(actor, func() { close(finished) })
		})
	}})
	k.gate.Unlock()
	select {
	case <-finished:
		return nil
	case <-k.gate.Ended():
		return errOver
	}
}

func (k stepClient) Do(_ context.Context, call access.Call) (objects []client.Object, err error) {
	commit := func() { objects, err = access.Commit(k.server, record.User, call) }
	if k.over.Load() && gate.CurrentBubble() == "" { // a test's clean-up, which must not touch the bubble's channels
		k.gate.Lock()
		defer k.gate.Unlock()
		commit()
		return objects, err
	}
	for {
		if over := k.await(call.Kind.Name+" "+call.Key.Namespace+" "+call.Key.Name, commit); over != nil {
			return nil, over
		}
		if err == nil || !webhooks.IsFailedCall(err) {
			return objects, err
		}
		time.Sleep(webhookRetry)
	}
}

func (k stepClient) Unsupported(err error) {
	if !k.over.Load() {
		_ = k.await("unsupported", func() { k.kernel.Halt(err) })
	}
}

// stateReader is the transport of the invariants, and of a test that reads the final objects. Use it only on the
// kernel's goroutine, or after that has ended.
type stateReader struct{ server *apiserver.Server }

// Reader returns a reader of a server's true objects.
func Reader(s *apiserver.Server) client.Reader {
	return &access.Client{Transport: stateReader{s}, Kinds: s.Registry}
}

func (w stateReader) Do(_ context.Context, call access.Call) ([]client.Object, error) {
	return access.Commit(w.server, record.User, call)
}

func (w stateReader) Unsupported(err error) { w.server.Kernel.Halt(err) }
