package calls

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

const definitions = "../defaults/testdata/definitions"

type probe struct {
	name, want string
	tell       func(*caller)
}

// caller makes a probe's calls in a namespace of its own, and notes their outcomes.
type caller struct {
	client.Client
	ctx       context.Context
	manager   manager.Manager
	clientset kubernetes.Interface
	namespace string
	notes     []string
}

func (p probe) run(ctx context.Context, mgr manager.Manager, with client.Client) string {
	c := &caller{Client: with, ctx: ctx, manager: mgr, clientset: kubernetes.NewForConfigOrDie(mgr.GetConfig()), namespace: p.name}
	c.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: p.name}})
	p.tell(c)
	return strings.Join(c.notes, ", ")
}

func (c *caller) say(values ...any) {
	c.notes = append(c.notes, strings.TrimSpace(fmt.Sprintln(values...)))
}

// note notes the code of a refusal, or "ok".
func (c *caller) note(err error) {
	if status, refused := errors.AsType[*apierrors.StatusError](err); refused {
		c.say(status.ErrStatus.Code)
	} else if err != nil {
		c.say(err)
	} else {
		c.say("ok")
	}
}

// must notes only an error.
func (c *caller) must(err error) {
	if err != nil {
		c.say(err)
	}
}

func (c *caller) named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: c.namespace, Name: name}
}

func (c *caller) create(objects ...client.Object) {
	for _, obj := range objects {
		c.must(c.Create(c.ctx, obj))
	}
}

func (c *caller) get(obj client.Object) error {
	return c.Get(c.ctx, client.ObjectKeyFromObject(obj), obj)
}

func (c *caller) count(list client.ObjectList, opts ...client.ListOption) int {
	c.must(c.List(c.ctx, list, append(opts, client.InNamespace(c.namespace))...))
	return meta.LenList(list)
}

// await waits for something that another goroutine does. If that never happens, the notes show it.
func await(done func() bool) {
	for began := time.Now(); !done() && time.Since(began) < 20*time.Second; {
		time.Sleep(50 * time.Millisecond)
	}
}

// liveClient is the manager's client, with reads that go to the server.
type liveClient struct {
	client.Client
	live client.Reader
}

func (c liveClient) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	return c.live.Get(ctx, key, obj, opts...)
}

func (c liveClient) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return c.live.List(ctx, list, opts...)
}

func TestSimtestAnswersAsTheRealServerDoes(t *testing.T) {
	for way, connect := range map[string]func(manager.Manager) (client.Client, error){
		"the manager's client": func(mgr manager.Manager) (client.Client, error) {
			return liveClient{mgr.GetClient(), mgr.GetAPIReader()}, nil
		},
		"a client from its config": func(mgr manager.Manager) (client.Client, error) {
			return client.New(mgr.GetConfig(), client.Options{Scheme: mgr.GetScheme()})
		},
	} {
		for _, p := range probes {
			t.Run(p.name+"/"+way, func(t *testing.T) {
				got := "it did not finish"
				simtest.Run(t, simtest.Scenario{CRDs: []string{definitions}, APIOnly: true, Patience: time.Minute, Setup: func(mgr manager.Manager) error {
					return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
						c, err := connect(mgr)
						if err == nil {
							got = p.run(ctx, mgr, c)
						}
						return err
					}))
				}})
				if got != p.want {
					t.Errorf("\n got %s\nwant %s", got, p.want)
				}
			})
		}
	}
}
