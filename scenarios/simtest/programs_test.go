package simtest_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

var webLabels = map[string]string{"app": "web"}

// hosting is a Pod, web-0, that runs a program. It has a Service, web, and a headless one, pods.
func hosting(program func(context.Context, *simtest.Container) error) simtest.Scenario {
	probe := &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(8080)}}, PeriodSeconds: 1}
	return simtest.Scenario{
		Setup:    func(ctrl.Manager) error { return nil },
		Programs: []simtest.Program{{Name: "agent", Selector: webLabels, Run: program}},
		Duration: 2 * time.Minute, Settle: 5 * time.Minute,
		Objects: []client.Object{
			&corev1.Service{ObjectMeta: named("web"), Spec: corev1.ServiceSpec{Selector: webLabels, Ports: []corev1.ServicePort{{Port: 80, TargetPort: intstr.FromInt32(8080)}}}},
			&corev1.Service{ObjectMeta: named("pods"), Spec: corev1.ServiceSpec{Selector: webLabels, ClusterIP: corev1.ClusterIPNone}},
			&appsv1.StatefulSet{ObjectMeta: named("web"), Spec: appsv1.StatefulSetSpec{
				ServiceName: "pods", Selector: &metav1.LabelSelector{MatchLabels: webLabels},
				Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: webLabels}, Spec: corev1.PodSpec{
					Containers: []corev1.Container{{Name: "main", Image: "web:1", ReadinessProbe: probe, LivenessProbe: probe}},
					Volumes:    []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{EmptyDir: new(corev1.EmptyDirVolumeSource)}}},
				}},
			}},
		},
	}
}

// serveName answers each HTTP request, and each exec, with the Pod's name.
func serveName(ctx context.Context, c *simtest.Container) error {
	listener, err := c.Listen(8080)
	if err != nil {
		return err
	}
	c.SetProbe(simtest.ReadinessProbe, true)
	c.HandleExec(func(_ context.Context, command []string, _ io.Reader, stdout, _ io.Writer) error {
		_, err := fmt.Fprint(stdout, c.Pod.Name, command)
		return err
	})
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, c.Pod.Name) })}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return server.Serve(listener)
}

// operating has the manager call a function once, at 30s.
func operating(s simtest.Scenario, do func(context.Context, ctrl.Manager)) simtest.Scenario {
	s.Skip = []string{simtest.Converges} // so that there is only one trial
	s.Setup = func(mgr ctrl.Manager) error {
		return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			time.Sleep(30 * time.Second)
			do(ctx, mgr)
			return nil
		}))
	}
	return s
}

// fetch returns the body at a URL, or the error.
func fetch(ctx context.Context, transport http.RoundTripper, url string) string {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	response, err := (&http.Client{Transport: transport, Timeout: 10 * time.Second}).Do(request)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func firstPod(ctx context.Context, r client.Reader) *corev1.Pod {
	pod := new(corev1.Pod)
	if err := r.Get(ctx, client.ObjectKey{Namespace: "default", Name: "web-0"}, pod); err != nil {
		panic(err)
	}
	return pod
}

// journal is what the goroutines of a trial have noted.
type journal struct {
	sync.Mutex
	lines []string
}

func (d *journal) note(values ...any) {
	d.Lock()
	defer d.Unlock()
	d.lines = append(d.lines, fmt.Sprint(values...))
}

func (d *journal) String() string {
	d.Lock()
	defer d.Unlock()
	return strings.Join(d.lines, "; ")
}

func TestAProgramIsReachedByEveryAddressAndTransport(t *testing.T) {
	var got journal
	simtest.Run(t, operating(hosting(serveName), func(ctx context.Context, mgr ctrl.Manager) {
		ip := firstPod(ctx, mgr.GetAPIReader()).Status.PodIP
		own := &http.Transport{DialContext: simtest.Dial, DisableKeepAlives: true}
		cloned := http.DefaultTransport.(*http.Transport).Clone()
		cloned.DisableKeepAlives = true
		for _, transport := range []http.RoundTripper{nil, simtest.Transport, own, cloned} {
			for _, host := range []string{ip + ":8080", "web.default", "web.default.svc.cluster.local", "web-0.pods.default.svc:8080"} {
				got.note(fetch(ctx, transport, "http://"+host))
			}
		}
		addresses, err := net.DefaultResolver.LookupHost(ctx, "web-0.pods.default.svc.cluster.local")
		got.note(err == nil && addresses[0] == ip)
	}))
	equal(t, "answers", got.String(), strings.Repeat("web-0; ", 16)+"true")
}

func TestAConnectionFailsAsARealOneWould(t *testing.T) {
	for _, c := range []struct {
		name, host, want string
		faults           []simtest.Fault
	}{
		{"a closed port", "web-0.pods.default:81", "connection refused", nil},
		{"an unknown name", "other.default", "no such host", nil},
		{"a partition", "web.default", "Client.Timeout", []simtest.Fault{simtest.Partition("web-0", time.Minute).From("controller").At(20 * time.Second)}},
		{"a partition that heals in time", "web.default", "web-0", []simtest.Fault{simtest.Partition("web-0", 15*time.Second).From("controller").At(20 * time.Second)}},
		{"another partition", "web.default", "web-0", []simtest.Fault{simtest.Partition("web-0", 20*time.Second).From("api").At(20 * time.Second)}},
		{"a dead node", "web.default", "Client.Timeout", []simtest.Fault{simtest.FailNode("web-0", time.Minute).At(20 * time.Second)}},
		{"a fault in calls", "web.default", "InternalError", []simtest.Fault{simtest.FailCalls(simtest.GetCall, "Program", metav1.StatusReasonInternalError)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got journal
			s := operating(hosting(serveName), func(ctx context.Context, _ ctrl.Manager) { got.note(fetch(ctx, nil, "http://"+c.host)) })
			s.Faults = c.faults
			simtest.Run(t, s)
			mentions(t, got.String(), c.want)
		})
	}
}

func TestARequestTakesARoundTripAndSoDoesItsHandshake(t *testing.T) {
	var took journal
	s := operating(hosting(serveName), func(ctx context.Context, _ ctrl.Manager) {
		for range 2 {
			start := time.Now()
			fetch(ctx, nil, "http://web.default")
			took.note(time.Since(start))
		}
	})
	s.Latency = 40 * time.Millisecond
	simtest.Run(t, s)
	equal(t, "times", took.String(), "80ms; 40ms")
}

func TestADialerThatCannotBeInterceptedIsToldOfTheHook(t *testing.T) {
	r := run(t, operating(hosting(serveName), func(ctx context.Context, mgr ctrl.Manager) {
		_, _ = new(net.Dialer).DialContext(ctx, "tcp", firstPod(ctx, mgr.GetAPIReader()).Status.PodIP+":8080")
	}))
	breaks(t, r, simtest.Supported, "cannot intercept", "simtest.Dial")
}

func TestExecReachesTheProgram(t *testing.T) {
	var got journal
	simtest.Run(t, operating(hosting(serveName), func(ctx context.Context, mgr ctrl.Manager) {
		for _, name := range []string{"web-0", "web-1"} {
			request := kubernetes.NewForConfigOrDie(mgr.GetConfig()).CoreV1().RESTClient().Post().Namespace("default").Resource("pods").Name(name).SubResource("exec").
				VersionedParams(&corev1.PodExecOptions{Command: []string{"pg_ctl", "status"}, Stdout: true}, builtin.ParameterCodec)
			executor, _ := simtest.NewExecutor(mgr.GetConfig(), http.MethodPost, request.URL())
			var out bytes.Buffer
			err := executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: &out})
			got.note(out.String(), err)
		}
	}))
	equal(t, "answers", got.String(), `web-0[pg_ctl status]<nil>; pods "web-1" not found`)
}

func TestAProgramStartsAndDiesWithItsContainer(t *testing.T) {
	var log journal
	s := hosting(func(ctx context.Context, c *simtest.Container) error {
		log.note("start")
		c.SetProbe(simtest.ReadinessProbe, true)
		<-ctx.Done()
		if c.Client.List(context.WithoutCancel(ctx), new(corev1.PodList)) == nil {
			log.note("stopped cleanly")
		}
		return nil
	})
	s.Skip = []string{simtest.Converges}
	s.Faults = []simtest.Fault{simtest.CrashPod("web-0").At(20 * time.Second), simtest.DeletePod("web-0").At(time.Minute)}
	simtest.Run(t, s)
	equal(t, "log", log.String(), "start; start; stopped cleanly; start")
}

// checkingContainer returns steps that pass the status of the first Pod's container to check.
func checkingContainer(check func(corev1.ContainerStatus), atSeconds ...time.Duration) (steps []simtest.Step) {
	for _, at := range atSeconds {
		steps = append(steps, simtest.Step{At: at * time.Second, Do: func(ctx context.Context, c client.Client) error {
			check(firstPod(ctx, c).Status.ContainerStatuses[0])
			return nil
		}})
	}
	return steps
}

func TestAProgramDecidesItsProbes(t *testing.T) {
	var log journal
	s := hosting(func(ctx context.Context, c *simtest.Container) error {
		if elapsed() < time.Minute {
			time.Sleep(20 * time.Second)
			c.SetProbe(simtest.ReadinessProbe, true)
			time.Sleep(40 * time.Second)
			c.SetProbe(simtest.LivenessProbe, false)
		}
		<-ctx.Done()
		return nil
	})
	s.Steps = checkingContainer(func(status corev1.ContainerStatus) { log.note(status.Ready, status.RestartCount) }, 6, 40, 100)
	simtest.Run(t, s)
	equal(t, "readiness and restarts", log.String(), "false 0; true 0; false 1")
}

// The kubelet sets started from the startup probe alone: see isContainerStarted in its prober manager.
func TestAContainerHasStartedOnceItsStartupProbePasses(t *testing.T) {
	var log journal
	s := hosting(func(ctx context.Context, c *simtest.Container) error {
		c.SetProbe(simtest.StartupProbe, false)
		time.Sleep(20 * time.Second)
		c.SetProbe(simtest.StartupProbe, true)
		time.Sleep(20 * time.Second)
		c.SetProbe(simtest.ReadinessProbe, true)
		<-ctx.Done()
		return nil
	})
	main := &s.Objects[2].(*appsv1.StatefulSet).Spec.Template.Spec.Containers[0]
	main.StartupProbe = &corev1.Probe{ProbeHandler: main.ReadinessProbe.ProbeHandler, PeriodSeconds: 1, FailureThreshold: 60}
	s.Steps = checkingContainer(func(status corev1.ContainerStatus) { log.note(*status.Started, status.Ready) }, 15, 35, 55)
	simtest.Run(t, s)
	equal(t, "started and ready", log.String(), "false false; true false; true true")
}

func TestAMisspeltSideOfAPartitionEarnsAWarning(t *testing.T) {
	s := hosting(serveName)
	s.Faults = []simtest.Fault{simtest.Partition("web-0", 10*time.Second).From("api", "controler").At(25 * time.Second)}
	mentions(t, strings.Join(simtest.Run(t, s).Warnings, "\n"), "left out controler")
}

func TestAProgramHasItsGracePeriodAndNoMore(t *testing.T) {
	for shutdown, want := range map[time.Duration]time.Duration{20 * time.Second: 20 * time.Second, time.Minute: 30 * time.Second} {
		s := hosting(func(ctx context.Context, _ *simtest.Container) error {
			<-ctx.Done()
			time.Sleep(shutdown)
			return nil
		})
		s.Steps = []simtest.Step{{At: time.Minute, Do: func(ctx context.Context, c client.Client) error {
			pod := firstPod(ctx, c)
			err := c.Delete(ctx, pod)
			for err == nil && c.Get(ctx, client.ObjectKeyFromObject(pod), pod) == nil && pod.DeletionTimestamp != nil {
				time.Sleep(100 * time.Millisecond)
			}
			equal(t, "time to go", (elapsed() - time.Minute).Round(time.Second), want)
			return err
		}}}
		simtest.Run(t, s)
	}
}

func TestARequestWithinClientGosRetryIsNotTakenForOneToACluster(t *testing.T) {
	var got journal
	simtest.Run(t, operating(hosting(serveName), func(ctx context.Context, _ ctrl.Manager) {
		_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
			got.note(fetch(ctx, &http.Transport{DialContext: simtest.Dial, DisableKeepAlives: true}, "http://web.default"))
			return nil
		})
	}))
	equal(t, "answer", got.String(), "web-0")
}

func TestACallWithNoContextStillComesFromItsProgram(t *testing.T) {
	var got journal
	s := hosting(func(ctx context.Context, c *simtest.Container) error {
		if c.Pod.Name == "web-0" {
			go func() {
				for range 2 {
					time.Sleep(30 * time.Second)
					got.note(fetch(context.Background(), nil, "http://web-1.pods.default:8080") == "web-1")
				}
			}()
		}
		return serveName(ctx, c)
	})
	s.Objects[2].(*appsv1.StatefulSet).Spec.Replicas = new(int32(2))
	s.Skip, s.Faults = []string{simtest.Converges}, []simtest.Fault{simtest.Partition("web-0", time.Minute).At(50 * time.Second)}
	simtest.Run(t, s)
	equal(t, "answered", got.String(), "true; false")
}

func TestAProgramIsCutOffWithItsNode(t *testing.T) {
	var log journal
	s := hosting(func(ctx context.Context, c *simtest.Container) error {
		for range 3 {
			time.Sleep(15 * time.Second)
			start := time.Now()
			err := c.Client.List(ctx, new(corev1.PodList))
			log.note(err == nil, " ", time.Since(start).Truncate(time.Second))
		}
		<-ctx.Done()
		return nil
	})
	s.Skip, s.Faults = []string{simtest.Converges}, []simtest.Fault{simtest.Partition("web-0", time.Minute).At(30 * time.Second)}
	simtest.Run(t, s)
	equal(t, "calls", log.String(), "true 0s; false 45s; true 0s")
}

func TestAProgramsErrorIsInTheReport(t *testing.T) {
	s := hosting(func(context.Context, *simtest.Container) error { return errors.New("no configuration") })
	s.Finally = atMost(0)
	mentions(t, run(t, s).String(), "The agent in web-0 failed: no configuration")
}

func TestUpgradeReplacesTheManagerAtOnceAndAProgramAtItsNextStart(t *testing.T) {
	var log journal
	build := func(name string) simtest.Build {
		return simtest.Build{
			Name:  name,
			Setup: func(ctrl.Manager) error { log.note(name, " manager"); return nil },
			Programs: []simtest.Program{{Selector: webLabels, Run: func(ctx context.Context, c *simtest.Container) error {
				log.note(name, " program")
				return serveName(ctx, c)
			}}},
		}
	}
	s, old := hosting(nil), build("old")
	s.Setup, s.Programs = old.Setup, old.Programs
	s.Steps = []simtest.Step{simtest.Upgrade(20*time.Second, build("new")), simtest.Delete(time.Minute, &corev1.Pod{ObjectMeta: named("web-0")})}
	simtest.Run(t, s)
	equal(t, "log", log.String(), "old manager; old program; new manager; new program")
}

// standalone runs one primary, and then does something with it.
func standalone(then func(context.Context, *simtest.Postgres) error) simtest.Scenario {
	s := hosting(func(ctx context.Context, c *simtest.Container) error {
		postgres, err := c.Postgres(ctx, "data")
		if err != nil {
			return err
		}
		c.SetProbe(simtest.ReadinessProbe, true)
		if err := errors.Join(postgres.Init(ctx), postgres.Start(ctx), then(ctx, postgres)); err != nil {
			return err
		}
		<-ctx.Done()
		return nil
	})
	s.Database = &simtest.Database{Service: "web"}
	return s
}

func leaveAlone(context.Context, *simtest.Postgres) error { return nil }

func TestDowntimeIsTheTimeForWhichPostgresWasStopped(t *testing.T) {
	s := standalone(func(ctx context.Context, p *simtest.Postgres) error {
		time.Sleep(20 * time.Second)
		err := p.Stop(ctx)
		time.Sleep(30 * time.Second)
		return errors.Join(err, p.Start(ctx))
	})
	if r := simtest.Run(t, s); r.LostWrites != 0 || r.Downtime < 30*time.Second || r.Downtime > 32*time.Second {
		t.Errorf("want no loss, and 30s and a start of downtime, but got: %s", r)
	}
	s.Database.MaxDowntime = 20 * time.Second
	breaks(t, run(t, s), simtest.Available, "MaxDowntime is 20s")
}

func TestNothingButTheProgramRestartsPostgres(t *testing.T) {
	s := standalone(leaveAlone)
	s.Faults = []simtest.Fault{simtest.KillPostgres("primary").At(time.Minute)}
	breaks(t, run(t, s), simtest.Available, "could not commit")

	restarting := standalone(func(ctx context.Context, p *simtest.Postgres) (err error) {
		for err == nil {
			err = errors.Join(p.Wait(ctx), p.Start(ctx))
		}
		return err
	})
	restarting.Faults = s.Faults
	simtest.Run(t, restarting)
}

func TestADeletedEmptyDirLosesEveryWrite(t *testing.T) {
	s := standalone(leaveAlone)
	s.Database.CommitsPerSecond, s.Faults = 10, []simtest.Fault{simtest.DeletePod("primary").At(time.Minute)}
	r := run(t, s)
	breaks(t, r, simtest.NoLostWrites)
	if r.LostWrites < 520 || r.LostWrites > 560 { // ten a second, from about 6s
		t.Errorf("%d writes were lost", r.LostWrites)
	}
}

func TestAFullDiskIsFound(t *testing.T) {
	s := standalone(leaveAlone)
	s.Database.BytesPerSecond = 1e9
	breaks(t, run(t, s), simtest.DiskNotFull)
}

func TestPostgresRefusesWhatTheRealToolsWould(t *testing.T) {
	var log journal
	simtest.Run(t, standalone(func(ctx context.Context, p *simtest.Postgres) error {
		for _, err := range []error{p.Init(ctx), p.Erase(ctx), p.Follow(ctx, "web"), p.Rewind(ctx, "web"), p.Clone(ctx, "web"), p.Promote(ctx)} {
			log.note(err != nil)
		}
		return nil
	}))
	equal(t, "refusals", log.String(), "true; true; true; true; true; true")
}

func TestBadProgramsAndDatabasesAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*simtest.Scenario){
		"needs a Run":       func(s *simtest.Scenario) { s.Programs[0].Selector = nil },
		"needs its Service": func(s *simtest.Scenario) { s.Database.Service = "" },
		"is negative":       func(s *simtest.Scenario) { s.Database.CommitsPerSecond = -1 },
		"no Pod starts":     func(s *simtest.Scenario) { s.APIOnly = true },
	} {
		s := standalone(leaveAlone)
		spoil(&s)
		_, err := s.Run()
		mentions(t, fmt.Sprint(err), want)
	}
	s := standalone(leaveAlone)
	s.Database = nil
	breaks(t, run(t, s), simtest.Starts, "has no Database")
}
