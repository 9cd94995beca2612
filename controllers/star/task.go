package star

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// task is an interpreter thread and the reconcile that it is running. The functions of ctx take the worker from
// the task, so a ctx that a script stores stays valid.
type task struct {
	thread starlark.Thread
	// process and worker are nil at the top level.
	process *process
	worker  *client.Context
	key     kube.Key
	meter   *meter
	// counted is how many of the thread's steps have been charged to the meter.
	counted uint64
	overrun error
	// request is reused, as no function of ctx runs more of the script on the same task.
	request request
}

const taskKey = "task"

func taskOf(thread *starlark.Thread) *task { return thread.Local(taskKey).(*task) }

func newTask(p *process) *task {
	t := &task{process: p}
	t.thread.SetLocal(taskKey, t)
	t.thread.Print = func(_ *starlark.Thread, text string) { t.log(text) }
	t.thread.OnMaxSteps = func(*starlark.Thread) { t.tick() }
	return t
}

func (t *task) begin(m *meter) {
	t.meter = m
	t.thread.SetMaxExecutionSteps(t.counted + tickSteps)
}

func (t *task) count() error {
	steps := t.thread.Steps - t.counted
	t.counted = t.thread.Steps
	return t.meter.chargeSteps(int64(steps))
}

func (t *task) tick() {
	t.overrun = t.count()
	if t.thread.CallStackDepth() > maxDepth {
		t.overrun = errDepth
	}
	if t.overrun != nil {
		t.thread.Cancel("")
	}
	t.thread.SetMaxExecutionSteps(t.counted + tickSteps)
}

// end returns the error that the script ended with, and the limit behind it if it was cancelled.
func (t *task) end(err error) error {
	_ = t.count() // it is over, and so no runaway
	if t.overrun != nil {
		return errors.Join(t.overrun, err)
	}
	return err
}

const (
	// logSteps is what a line of the log costs.
	logSteps = 100
	// maxLogged is the most bytes of log that one process adds to a recording.
	maxLogged = 8 << 20
)

func (t *task) log(text string) {
	p := t.process
	t.meter.steps += logSteps
	if t.worker == nil || p.logged > maxLogged {
		return
	}
	t.worker.Remark("", func() string {
		text = "logs: " + shorten(text)
		p.logged += len(text) + entrySize
		if p.logged > maxLogged {
			return fmt.Sprintf("has logged %d MiB, and the rest is left out", maxLogged>>20)
		}
		return text
	})
}
