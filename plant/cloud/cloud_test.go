package cloud_test

import (
	"errors"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/cloud"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

type noObserver struct{}

func (noObserver) Read(*kube.Kind, kube.Selector, []*kube.Object) {}
func (noObserver) Sensed(kube.UID, float64)                       {}
func (noObserver) Committed(client.Call, *kube.Object)            {}

// fixture is a provider, and one caller with a timeout of 1 s.
type fixture struct {
	*testing.T
	api.Cloud
	service *cloud.Service
	ctx     *client.Context
}

func withCloud(t *testing.T, config cloud.Config, steps func(fixture)) {
	t.Helper()
	k, finished := sim.New(1), false
	defer k.Close()
	server := kube.NewServer(k, record.NewRecorder(k, new(record.Lane), record.Off, sim.MaxDuration, 0), kube.Config{})
	service := cloud.New(server, config, api.CloudDuties{}, func(kube.Key) bool { return true })
	k.Go(func(p *sim.Process) {
		steps(fixture{t, service.Client(api.CloudOptions{Timeout: time.Second}), service, client.NewConn(server, "test", "test", noObserver{}).NewContext(p)})
		finished = true
	})
	if err := k.Run(time.Hour); err != nil || !finished {
		t.Fatalf("the steps did not finish: %v", err)
	}
}

// create orders a balancer, and checks the error.
func (f fixture) create(order api.Order, want error) api.CloudID {
	f.Helper()
	order.Type = api.Balancer
	id, err := f.Create(f.ctx, order)
	f.gives("create", err, want)
	return id
}

func (f fixture) gives(call string, got, want error) {
	f.Helper()
	if !errors.Is(got, want) {
		f.Errorf("at %s, %s gives %v, want %v", f.ctx.Now(), call, got, want)
	}
}

func (f fixture) hasResources(want int) {
	f.Helper()
	if got := f.service.Audit.Resources; got != want {
		f.Errorf("at %s there are %d resources, want %d", f.ctx.Now(), got, want)
	}
}

func TestOnlyARememberedTokenMakesACreateIdempotent(t *testing.T) {
	withCloud(t, cloud.Config{TokenLifetime: time.Minute}, func(f fixture) {
		first, again := f.create(api.Order{Token: "a"}, nil), f.create(api.Order{Token: "a"}, nil)
		if first != again {
			t.Errorf("one token gave %s and %s", first, again)
		}
		f.hasResources(1)
		f.create(api.Order{}, nil)
		f.hasResources(2)
		f.ctx.Sleep(time.Minute)
		f.create(api.Order{Token: "a"}, nil)
		f.hasResources(3)
	})
}

// A call takes effect halfway, so one of 1.5 s is applied before its timeout of 1 s.
func TestACreateThatTimesOutCanLeak(t *testing.T) {
	withCloud(t, cloud.Config{Latency: sim.Fixed(1500 * time.Millisecond)}, func(f fixture) {
		if id, err := f.Create(f.ctx, api.Order{Type: api.Balancer}); err == nil || id != "" {
			t.Errorf("create gives %q and %v, want only an error", id, err)
		}
		if leaks, _, _ := f.service.Audit.Leaks(); leaks != 1 {
			t.Errorf("%d resources leaked, want 1", leaks)
		}
	})
}

func TestReadsLagBehindWrites(t *testing.T) {
	withCloud(t, cloud.Config{ReadLag: sim.Fixed(5 * time.Second)}, func(f fixture) {
		id := f.create(api.Order{}, nil)
		getAfter := func(d time.Duration, want error) {
			f.ctx.Sleep(d)
			_, err := f.Get(f.ctx, id)
			f.gives("get", err, want)
		}
		getAfter(4*time.Second, kube.ErrNotFound)
		getAfter(time.Second, nil)
		f.gives("delete", f.Delete(f.ctx, id), nil)
		getAfter(4*time.Second, nil)
		getAfter(time.Second, kube.ErrNotFound)
	})
}

func TestAParentMustBeReadyAndOutliveItsChild(t *testing.T) {
	withCloud(t, cloud.Config{ProvisionTime: sim.Fixed(10 * time.Second)}, func(f fixture) {
		parent := f.create(api.Order{}, nil)
		f.create(api.Order{Parent: parent}, kube.ErrConflict)
		f.ctx.Sleep(11 * time.Second)
		child := f.create(api.Order{Parent: parent}, nil)
		f.gives("deleting the parent first", f.Delete(f.ctx, parent), kube.ErrConflict)
		f.gives("deleting the child", f.Delete(f.ctx, child), nil)
		f.gives("deleting the parent", f.Delete(f.ctx, parent), nil)
		f.hasResources(0)
	})
}

// A token bucket serves its burst, and then its rate.
func TestTheRateLimit(t *testing.T) {
	withCloud(t, cloud.Config{QPS: 2, Burst: 3}, func(f fixture) {
		for _, served := range []int{3, 2, 2} {
			for range served {
				f.create(api.Order{}, nil)
			}
			f.create(api.Order{}, kube.ErrTooManyRequests)
			f.ctx.Sleep(time.Second)
		}
	})
}
