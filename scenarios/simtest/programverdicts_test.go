package simtest_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func TestADatabaseThatNeverServesIsNotAvailable(t *testing.T) {
	s := hosting(serveName)
	s.Database = &simtest.Database{Service: "web"}
	breaks(t, run(t, s), simtest.Available, "check that the Service web selects")
}

func TestAProgramThatDeletesTheServiceCausesAnOutage(t *testing.T) {
	s := standalone(leaveAlone)
	serve := s.Programs[0].Run
	s.Programs[0].Run = func(ctx context.Context, c *simtest.Container) error {
		time.AfterFunc(30*time.Second, func() { _ = c.Client.Delete(ctx, &corev1.Service{ObjectMeta: named("web")}) })
		return serve(ctx, c)
	}
	s.Faults = []simtest.Fault{simtest.DeletePod("web-0").At(time.Minute)}
	breaks(t, run(t, s), simtest.NoLostWrites)
}

// ownedDatabase has a pool that owns the Service. The pool's finalizer deletes the StatefulSet, and with it the data.
func ownedDatabase(deletion metav1.DeletionPropagation) simtest.Scenario {
	s, owner := standalone(leaveAlone), pool("web", 1)
	owner.UID, owner.Finalizers = "pool", []string{"example.com/data"}
	kinds, _, _ := scheme.ObjectKinds(owner)
	s.Objects[0].SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, kinds[0])})
	s.Scheme, s.Objects = scheme, append([]client.Object{owner}, s.Objects...)
	s.Steps = []simtest.Step{simtest.Delete(time.Minute, owner, client.PropagationPolicy(deletion))}
	s.Setup = doing(func(ctx context.Context, c client.Client, p *Pool) error {
		if p.DeletionTimestamp == nil {
			return nil
		}
		time.Sleep(10 * time.Second)
		if err := c.Delete(ctx, &appsv1.StatefulSet{ObjectMeta: named("web")}); client.IgnoreNotFound(err) != nil {
			return err
		}
		time.Sleep(10 * time.Second)
		return client.IgnoreNotFound(c.Patch(ctx, p, client.RawPatch("application/merge-patch+json", []byte(`{"metadata":{"finalizers":null}}`))))
	}).Setup
	return s
}

func TestAFinalizerMayDeleteTheDataOfADeletedDatabase(t *testing.T) {
	simtest.Run(t, ownedDatabase(metav1.DeletePropagationBackground))
}

func TestAnOrphanedDatabaseIsStillJudged(t *testing.T) {
	breaks(t, run(t, ownedDatabase(metav1.DeletePropagationOrphan)), simtest.NoLostWrites)
}

func TestAHandlersRequestIsCutOffWithItsPod(t *testing.T) {
	var got journal
	s := hosting(func(ctx context.Context, c *simtest.Container) error {
		if c.Pod.Name == "web-1" {
			return serveName(ctx, c)
		}
		listener, err := c.Listen(8080)
		if err != nil {
			return err
		}
		c.SetProbe(simtest.ReadinessProbe, true)
		return http.Serve(listener, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			time.Sleep(time.Second)
			ctx, cancel := context.WithTimeout(r.Context(), time.Second)
			defer cancel()
			got.note(fetch(ctx, nil, "http://web-1.pods.default:8080"))
		}))
	})
	s.Objects[2].(*appsv1.StatefulSet).Spec.Replicas = new(int32(2))
	s.Faults = []simtest.Fault{simtest.Partition("web-0", time.Minute).From("web-1").At(25 * time.Second)}
	simtest.Run(t, operating(s, func(ctx context.Context, _ ctrl.Manager) { fetch(ctx, nil, "http://web-0.pods.default:8080") }))
	mentions(t, got.String(), "deadline exceeded")
}

func TestAnExecMeetsTheFaultsThatStrikeWhileItRuns(t *testing.T) {
	for _, c := range []struct {
		fault simtest.Fault
		want  string
	}{
		{simtest.CrashPod("web-0"), "35s: command terminated with exit code 137; "},
		{simtest.FailNode("web-0", time.Minute), "1m35s: command terminated with exit code 137; "},
		{simtest.Partition("web-0", time.Minute), "1m35s: <nil>; done"},
	} {
		var got journal
		s := operating(hosting(func(ctx context.Context, c *simtest.Container) error {
			c.HandleExec(func(_ context.Context, _ []string, _ io.Reader, stdout, _ io.Writer) error {
				time.Sleep(20 * time.Second)
				_, err := io.WriteString(stdout, "done")
				return err
			})
			<-ctx.Done()
			return nil
		}), func(ctx context.Context, mgr ctrl.Manager) {
			request := kubernetes.NewForConfigOrDie(mgr.GetConfig()).CoreV1().RESTClient().Post().Namespace("default").Resource("pods").Name("web-0").SubResource("exec").
				VersionedParams(&corev1.PodExecOptions{Command: []string{"backup"}, Stdout: true}, builtin.ParameterCodec)
			executor, _ := simtest.NewExecutor(mgr.GetConfig(), http.MethodPost, request.URL())
			var out bytes.Buffer
			err := executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: &out})
			got.note(elapsed().Round(time.Second), ": ", err)
			time.Sleep(time.Minute)
			got.note(out.String())
		})
		s.Faults = []simtest.Fault{c.fault.At(35 * time.Second)}
		simtest.Run(t, s)
		equal(t, c.fault.String(), got.String(), c.want)
	}
}

func TestWhatAProgramSaysOfASecretIsNotRecorded(t *testing.T) {
	const password = "correct-horse-battery"
	s := hosting(func(ctx context.Context, c *simtest.Container) error {
		postgres, err := c.Postgres(ctx, "data")
		if err != nil {
			return err
		}
		fetch(ctx, nil, "http://web.default/login/"+password)
		_ = postgres.Init(ctx)
		_ = postgres.Follow(ctx, "host=web password="+password)
		_ = postgres.Start(ctx)
		time.Sleep(time.Minute)
		return fmt.Errorf("cannot log in with %s", password)
	})
	s.Database = &simtest.Database{Service: "web"}
	s.Objects = append(s.Objects, &corev1.Secret{ObjectMeta: named("login"), StringData: map[string]string{"password": password}})
	var recording bytes.Buffer
	must(t, run(t, s).Record(&recording))
	mentions(t, recording.String(), "GET /login/[secret 1]")
	if before, _, found := strings.Cut(recording.String(), password); found {
		t.Errorf("the password is recorded after %s", before[len(before)-200:])
	}
}

func TestCompareAimsAFilesFaultsAtEachBuild(t *testing.T) {
	s := pooled(PoolReconciler{})
	s.File = filepath.Join(t.TempDir(), "faults.yaml")
	must(t, os.WriteFile(s.File, []byte("timeline:\n  - {at: 5s, crashController: {for: 1s, process: reconciler}}\n"), 0o644))
	comparison, err := s.Compare(simtest.Build{Name: "before"})
	must(t, err)
	var recording bytes.Buffer
	must(t, comparison.Record(&recording))
	mentions(t, recording.String(), "the process before crashes")
	equal(t, "warnings", strings.Join(comparison[0].Warnings, "; "), "")
}

func TestANegativeMaxConnectionsIsRefused(t *testing.T) {
	var got journal
	simtest.Run(t, standalone(func(ctx context.Context, p *simtest.Postgres) error {
		got.note(p.Reload(ctx, simtest.PostgresSettings{MaxConnections: -1}))
		return nil
	}))
	mentions(t, got.String(), "is negative")
}
