package client_test

import (
	"errors"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/fault"
	"github.com/loopsim/loopsim/sim/kube/kubetest"
)

var widgets = client.For(kubetest.Widgets, client.Live)

// fixture is a connection to a cluster that has the Widget a.
type fixture struct {
	*kubetest.Cluster
	t    *testing.T
	conn *client.Conn
}

func connect(t *testing.T) *fixture {
	c := kubetest.NewCluster(t, "a")
	return &fixture{c, t, client.NewConn(c.Server, "c", "c", kubetest.Observer{})}
}

// run runs a worker to its end.
func (f *fixture) run(work func(*client.Context)) {
	p := f.Kernel.Go(func(p *sim.Process) { work(f.conn.NewContext(p)) })
	f.RunUntil(time.Hour)
	if p.Alive() {
		f.t.Error("the worker is still blocked")
	}
}

func (f *fixture) wantError(got, want error) {
	f.t.Helper()
	if !errors.Is(got, want) {
		f.t.Errorf("got error %v, want %v", got, want)
	}
}

func TestAWriteCommitsHalfwayThroughTheCall(t *testing.T) {
	f := connect(t)
	var times []sim.Time
	f.Watch(kubetest.Widgets.Kind, func(e kube.Event) { times = append(times, e.At) })
	f.run(func(ctx *client.Context) {
		f.wantError(widgets.Create(ctx, kubetest.New("b", 1)), nil)
		times = append(times, ctx.Now())
	})
	kubetest.Want(t, times, kubetest.Latency/2, kubetest.Latency)
}

func TestWhichWritesConflictOnAStaleCopy(t *testing.T) {
	merge := func(lock client.Locking) func(*client.Context, kubetest.Widget) error {
		return func(ctx *client.Context, w kubetest.Widget) error {
			after := w
			after.Labels = kube.Labels{"a": "b"}
			_, err := widgets.Merge(ctx, w, after, lock)
			return err
		}
	}
	for name, c := range map[string]struct {
		write func(*client.Context, kubetest.Widget) error
		want  error
	}{
		"update": {func(ctx *client.Context, w kubetest.Widget) error {
			_, err := widgets.Update(ctx, w)
			return err
		}, kube.ErrConflict},
		"status update": {func(ctx *client.Context, w kubetest.Widget) error { return widgets.UpdateStatus(ctx, w, 5) }, kube.ErrConflict},
		"status patch":  {func(ctx *client.Context, w kubetest.Widget) error { return widgets.PatchStatus(ctx, w, 5) }, nil},
		"patch":         {merge(client.Unlocked), nil},
		"locked patch":  {merge(client.OptimisticLock), kube.ErrConflict},
	} {
		t.Run(name, func(t *testing.T) {
			f := connect(t)
			stale := f.Widget("a")
			f.SetSpec("a", 2)
			f.run(func(ctx *client.Context) { f.wantError(c.write(ctx, stale), c.want) })
			if spec := f.Widget("a").Spec; spec != 2 {
				t.Errorf("the write changed the spec to %d", spec)
			}
			if counted := f.conn.Stats.Conflicts == 1; counted != (c.want != nil) {
				t.Errorf("counted %d conflicts", f.conn.Stats.Conflicts)
			}
		})
	}
}

func TestForceDeleteSparesANewObjectOfTheSameName(t *testing.T) {
	f := connect(t)
	old := f.Widget("a")
	f.Remove("a")
	f.Add("a")
	f.run(func(ctx *client.Context) { f.wantError(widgets.ForceDelete(ctx, old.Meta), kube.ErrConflict) })
}

func TestARetryFindsOutWhetherAFailedCreateWasApplied(t *testing.T) {
	for applied, want := range map[bool]error{true: kube.ErrAlreadyExists, false: nil} {
		f := connect(t)
		f.ArmOnce(f.conn.Faults, fault.Fault{Effect: fault.Fail, Verbs: kube.VerbCreate, Error: kube.ErrTimeout, Applied: applied})
		f.run(func(ctx *client.Context) {
			f.wantError(widgets.Create(ctx, kubetest.New("b", 1)), kube.ErrTimeout)
			if version := f.conn.LastWrite(kubetest.Widgets.Kind); version != 0 {
				t.Errorf("the client knows version %d without a reply", version)
			}
			f.wantError(widgets.Create(ctx, kubetest.New("b", 1)), want)
		})
	}
}

func TestASlowCallDoesNotSlowTheNext(t *testing.T) {
	f := connect(t)
	f.ArmOnce(f.conn.Faults, fault.Fault{Effect: fault.Slow, Verbs: kube.VerbGet, Latency: sim.Fixed(time.Second)})
	var times []sim.Time
	f.run(func(ctx *client.Context) {
		for range 2 {
			_, err := widgets.Get(ctx, kubetest.Key("missing"))
			f.wantError(err, kube.ErrNotFound)
			times = append(times, ctx.Now())
		}
	})
	kubetest.Want(t, times, time.Second, time.Second+kubetest.Latency)
}

func TestCallsFailDuringAnOutageOrAPartition(t *testing.T) {
	for want, disconnect := range map[error]func(*fixture){
		kube.ErrUnavailable: func(f *fixture) { f.Fail(time.Second) },
		kube.ErrTimeout:     func(f *fixture) { f.conn.Cut(time.Second) },
	} {
		f := connect(t)
		disconnect(f)
		f.run(func(ctx *client.Context) {
			f.wantError(widgets.Delete(ctx, kubetest.Key("a")), want)
			ctx.Sleep(time.Second)
			f.wantError(widgets.Delete(ctx, kubetest.Key("a")), nil)
		})
	}
}

// client-go's default limit is 5 calls a second after a burst of 10.
func TestTheRateLimitAllowsABurstAndThenSpacesCalls(t *testing.T) {
	f := connect(t)
	f.conn.Limit(5, 10)
	var waits []time.Duration
	f.run(func(ctx *client.Context) {
		ctx.Together(12, func(ctx *client.Context, _ int) error {
			_, err := widgets.Get(ctx, kubetest.Key("a"))
			f.wantError(err, nil)
			waits = append(waits, ctx.Now()-kubetest.Latency)
			return err
		})
	})
	kubetest.Want(t, waits, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 200*time.Millisecond, 400*time.Millisecond)
	kubetest.Want(t, []time.Duration{f.conn.Stats.Throttled}, 600*time.Millisecond)
}

func TestAPauseHoldsTheReplyButNotTheWrite(t *testing.T) {
	f := connect(t)
	f.Kernel.After(time.Millisecond, func() { f.conn.Pause(time.Minute) })
	var replied sim.Time
	f.run(func(ctx *client.Context) {
		f.wantError(widgets.Create(ctx, kubetest.New("b", 1)), nil)
		replied = ctx.Now()
	})
	kubetest.Want(t, []sim.Time{f.Widget("b").Created, replied}, kubetest.Latency/2, time.Minute)
}
