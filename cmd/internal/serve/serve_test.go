package serve_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/serve"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/spec"
)

const (
	own      = "127.0.0.1:8470"
	scenario = "duration: 1m\ncontrollers: [mine.star]\n"
	script   = "def reconcile(ctx, key):\n    pass\n"
)

// start serves a scenario with a script, and returns a function that rewrites one of its files.
func start(t *testing.T) (http.Handler, func(name, text string)) {
	t.Helper()
	folder := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("s.yaml", scenario)
	write("mine.star", script)
	path := filepath.Join(folder, "s.yaml")
	s, err := serve.NewScenario(path, func() (*spec.Scenario, error) {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		return spec.Parse(path, data, spec.Options{})
	}, plots.Defaults())
	if err != nil {
		t.Fatal(err)
	}
	return s.Handler(8470), write
}

func request(t *testing.T, h http.Handler, method, host, path, origin string) *httptest.ResponseRecorder {
	t.Helper()
	r, w := httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader("{}")), httptest.NewRecorder()
	r.Host = host
	r.Header.Set("Origin", origin)
	h.ServeHTTP(w, r)
	return w
}

func TestItAnswersOnlyItsOwnPages(t *testing.T) {
	h, _ := start(t)
	for _, c := range []struct {
		method, host, path, origin string
		want                       int
	}{
		{"GET", own, "/", "", 200},
		{"POST", own, "/engine", "http://" + own, 200},
		{"POST", "localhost:8470", "/engine", "http://localhost:8470", 200},
		{"GET", "other.example:8470", "/", "", 403},
		{"GET", "127.0.0.1:1", "/watch", "", 403},
		{"POST", own, "/engine", "http://other.example", 403},
		{"POST", own, "/engine", "http://127.0.0.1:1", 403},
		{"POST", own, "/engine", "null", 403},
		{"GET", own, "/mine.star", "", 404},
		{"PUT", own, "/", "", 405},
	} {
		if got := request(t, h, c.method, c.host, c.path, c.origin).Code; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestItListensOnTheLoopbackAddress(t *testing.T) {
	listener, err := serve.Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	if address := listener.Addr().String(); !strings.HasPrefix(address, "127.0.0.1:") {
		t.Errorf("it listens on %s", address)
	}
	if err := listener.Close(); err != nil {
		t.Error(err)
	}
}

func TestItFollowsTheFiles(t *testing.T) {
	h, write := start(t)
	revision := ""
	expect := func(wantText, wantPlace string) {
		t.Helper()
		var u serve.Update
		if err := json.Unmarshal(request(t, h, "GET", own, "/watch?revision="+revision, "").Body.Bytes(), &u); err != nil {
			t.Fatal(err)
		}
		if (u.Settings != nil) != (wantText != "") || wantText != "" && !strings.Contains(u.Settings.Source.Scenario, wantText) {
			t.Fatalf("got %+v, want a scenario with %q", u.Settings, wantText)
		}
		if (u.Problems != nil) != (wantPlace != "") || wantPlace != "" && !strings.Contains(u.Problems[0].Where, wantPlace) {
			t.Fatalf("got %+v, want a problem at %q", u.Problems, wantPlace)
		}
		if u.Settings != nil {
			revision = u.Settings.Revision
		}
	}
	expect("pass", "")
	expect("", "")
	write("mine.star", script+"# edited\n")
	expect("edited", "")
	write("mine.star", "def reconcile(ctx, key)\n")
	expect("", "mine.star:")
	if page := request(t, h, "GET", own, "/", ""); !strings.Contains(page.Body.String(), "# edited") {
		t.Error("a reload loses the last good run")
	}
	write("s.yaml", "duration: 1m\ncontrollers: [later.star]\n")
	expect("", "s.yaml:2")
	write("later.star", script+"# later\n")
	expect("# later", "")
	write("later.star", script+"# and again\n")
	expect("again", "")
}
