package simtest_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

const (
	password = `Zq7"x<K&9/wPv+Jm`
	// A report cuts a value of this length short.
	token = "Yh3Kd8Lq0Wn5Rb2Tc7Vx4Mz9Gf1Hj6Sp-Ue8Io3Aw5Qy0Xk7Nl2Bv9Cm4Dr6Ft1Gs-Jz5Pk8Oh2Ei7Wu4"
	// This one is only in manifests.
	retired = "Rk4Vb9Xs2Lw7Qn"
)

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func credentials() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: named("db"), Data: map[string][]byte{"password": []byte(password)}, StringData: map[string]string{"token": token}}
}

// outputs runs a scenario that fails, and returns its report and the files that it saves.
func outputs(t *testing.T, s simtest.Scenario) string {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("SIMTEST_OUT", folder)
	all := failing(t, func(t testing.TB) { simtest.Run(t, s) })
	files, err := filepath.Glob(filepath.Join(folder, "*", "*"))
	must(t, err)
	equal(t, "files saved", len(files), 2)
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		all += string(text)
	}
	return all
}

// hides checks that a text has no piece of the values, in any common encoding.
func hides(t *testing.T, text string, values ...string) {
	t.Helper()
	text = strings.NewReplacer(`\`, "", "u003c", "<", "u0026", "&").Replace(strings.ReplaceAll(text, `\`, ""))
	for _, value := range values {
		for _, form := range []string{
			value, encoded(value), encoded("x" + value), encoded("xx" + value), hex.EncodeToString([]byte(value)), url.QueryEscape(value), fmt.Sprintf("%d", []byte(value)),
			fmt.Sprintf("%X", value), fmt.Sprintf("% x", value), strings.TrimPrefix(fmt.Sprintf("%#v", []byte(value)), "[]byte"),
		} {
			const piece = 10
			for i := 0; i+piece <= len(form); i++ {
				if at := strings.Index(text, form[i:i+piece]); at >= 0 {
					t.Fatalf("a piece of %s is in: %s", form, text[max(at-200, 0):min(at+100, len(text))])
				}
			}
		}
	}
}

func TestNoOutputHasTheValueOfASecret(t *testing.T) {
	leak := fmt.Errorf("cannot log in with %q or %s: %v %#[3]v %[2]X % [2]x", password, token, credentials().Data)
	failsWith := func(err error) []simtest.Invariant {
		return []simtest.Invariant{{Name: "mine", Check: func(context.Context, client.Reader) error { return err }}}
	}
	idle := func(edit func(*simtest.Scenario)) simtest.Scenario {
		s := doing(func(context.Context, client.Client, *Pool) error { return nil })
		s.Finally = failsWith(errors.New("always"))
		edit(&s)
		return s
	}
	manifest := func(value string) string {
		text, err := json.Marshal(&struct {
			Kind       string            `json:"kind"`
			Data       map[string][]byte `json:"data"`
			StringData map[string]string `json:"stringData"`
		}{"Secret", map[string][]byte{"a": []byte(value)}, map[string]string{"b": value}})
		must(t, err)
		return string(text)
	}
	// It writes one value in a calm run, and another if it starts late.
	late := func(object func(value string) client.Object) simtest.Scenario {
		s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
			if elapsed()%time.Minute > 4*time.Second {
				return client.IgnoreAlreadyExists(c.Create(ctx, object(password)))
			}
			return client.IgnoreAlreadyExists(c.Create(ctx, object(token)))
		})
		s.Faults = []simtest.Fault{simtest.Crash(5 * time.Second)}
		return s
	}
	for name, c := range map[string]struct {
		scenario simtest.Scenario
		// own means that the scenario makes its own Secrets.
		own   bool
		shows string
	}{
		"a rotation": {scenario: idle(func(s *simtest.Scenario) {
			s.Steps = []simtest.Step{simtest.Edit(time.Second, credentials(), func(s *corev1.Secret) { s.StringData = map[string]string{"password": retired} })}
		}), shows: `data.password \"[secret 1]\" → \"[secret 3]\"`},
		"a Secret's annotations": {scenario: idle(func(s *simtest.Scenario) {
			s.Steps = []simtest.Step{simtest.Edit(time.Second, credentials(), func(s *corev1.Secret) {
				s.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: manifest(retired), "backup": encoded(retired[1:])}
			})}
		}), shows: `"backup":"[secret 4]"`},
		"copies on other objects": {scenario: idle(func(s *simtest.Scenario) {
			copies := map[string]string{
				"url": "postgres://" + url.UserPassword("app", password).String() + "@db", "basic": "Basic " + encoded("user:"+password), "hex": hex.EncodeToString([]byte(token)),
				"json": manifest(password), "yaml": "kind: List\n---\nkind: Secret\nstringData:\n  old: " + retired, "base64": encoded(manifest(token)),
			}
			s.Steps = []simtest.Step{
				simtest.Create(0, &corev1.ConfigMap{ObjectMeta: named("copy")}),
				simtest.Edit(time.Second, &corev1.ConfigMap{ObjectMeta: named("copy")}, func(c *corev1.ConfigMap) { c.Data = map[string]string{"dsn": "token=" + token} }),
				simtest.Edit(2*time.Second, pool("web", 0), func(p *Pool) { p.Annotations = copies }),
			}
		}), shows: `data.dsn none → \"token=[secret 2]\"`},
		"an invariant": {scenario: idle(func(s *simtest.Scenario) { s.Always, s.Finally = failsWith(leak), nil }), shows: `cannot log in with "[secret 1]" or [secret 2]`},
		"a step": {scenario: idle(func(s *simtest.Scenario) {
			s.Steps = []simtest.Step{{Name: "use " + token, Do: func(context.Context, client.Client) error { return leak }}}
		}), shows: `"use [secret 2]" failed`},
		"Setup":    {scenario: idle(func(s *simtest.Scenario) { s.Setup = func(ctrl.Manager) error { return leak } }), shows: "cannot log in"},
		"an error": {scenario: doing(func(context.Context, client.Client, *Pool) error { return leak }), shows: "still fails: cannot log in"},
		"a panic":  {scenario: doing(func(context.Context, client.Client, *Pool) error { panic(leak) }), shows: "panicked: cannot log in"},
		"an Event": {scenario: passing(func(_ context.Context, mgr ctrl.Manager, p *Pool) (ctrl.Result, error) {
			mgr.GetEventRecorder("pool").Eventf(p, nil, corev1.EventTypeWarning, "Login", "Login", "%v", leak)
			return ctrl.Result{}, errors.New("no luck")
		}), shows: "Warning Login: cannot log in"},
		"a change": {scenario: doing(func(ctx context.Context, c client.Client, _ *Pool) error {
			copied := &corev1.ConfigMap{ObjectMeta: named("copy")}
			_, err := ctrl.CreateOrUpdate(ctx, c, copied, func() error {
				copied.Annotations = map[string]string{"note": token + elapsed().String()}
				return nil
			})
			return err
		}), shows: `annotations.note changed from "[secret 2]`},
		"a refusal": {scenario: doing(func(ctx context.Context, c client.Client, p *Pool) error {
			p.Labels = map[string]string{"password": password}
			return c.Update(ctx, p)
		}), shows: `Invalid value: "[secret 1]"`},
		"a calm run's Secret": {scenario: late(func(value string) client.Object {
			return &corev1.Secret{ObjectMeta: named("db"), StringData: map[string]string{"password": value}}
		}), own: true, shows: `has data.password "[secret 1]", but a run without faults ends with "[secret 2]"`},
		"a calm run's copy": {scenario: late(func(value string) client.Object {
			return &corev1.ConfigMap{ObjectMeta: named("copy"), Data: map[string]string{"copy": value}}
		}), shows: `has data.copy "[secret 1]", but a run without faults ends with "[secret 2]"`},
		"writes that never arrive": {scenario: func() simtest.Scenario {
			s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
				patch := client.RawPatch(types.MergePatchType, []byte(`{"stringData":{"old":"`+retired+`"}}`))
				panic(fmt.Sprint(leak, " ", retired, " ", c.Create(ctx, credentials()), c.Patch(ctx, credentials(), patch)))
			})
			s.Faults = []simtest.Fault{simtest.FailCalls(simtest.AnyWrite, "Secret", metav1.StatusReasonInternalError).Times(2)}
			return s
		}(), own: true, shows: "[secret 3]"},
	} {
		t.Run(name, func(t *testing.T) {
			if !c.own {
				c.scenario.Objects = append(c.scenario.Objects, credentials())
			}
			all := outputs(t, c.scenario)
			hides(t, all, password, token, retired)
			if !strings.Contains(all, c.shows) {
				t.Errorf("no output has %s; the report is:\n%.1000s", c.shows, all)
			}
		})
	}
}

// A recording that is the same for any values can tell nothing of them.
func TestARecordingDoesNotDependOnTheValuesOfSecrets(t *testing.T) {
	recorded := func(pin string) string {
		s := doing(func(ctx context.Context, c client.Client, _ *Pool) error {
			secret := &corev1.Secret{ObjectMeta: named("db")}
			_, err := ctrl.CreateOrUpdate(ctx, c, secret, func() error {
				secret.Data = map[string][]byte{"password": []byte(rand.Text()), "pin": []byte(pin)}
				return nil
			})
			return err
		})
		result := run(t, s)
		breaks(t, result, simtest.Idempotent, `Secret default/db had data.password changed from "[secret 1]" to "[secret 3]"`)
		secret := new(corev1.Secret)
		must(t, result.Reader.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "db"}, secret))
		equal(t, "the value that a test reads", string(secret.Data["pin"]), pin)
		var b bytes.Buffer
		must(t, result.Record(&b))
		return result.String() + result.Failure.YAML + b.String()
	}
	want := recorded("4711")
	for _, pin := range []string{"4711", "7", "password", "secret", "test", "default", "\xff\x00", token} {
		if recorded(pin) != want {
			t.Errorf("the outputs differ if the value is %q", pin)
		}
	}
}
