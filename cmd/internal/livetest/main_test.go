//go:build browser

package livetest

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/enginefiles"
)

// The paths of what TestMain builds: the program, and the talk as a live site.
var program, site string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "livetest")
	if err == nil {
		err = build(folder)
	}
	status := 1
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(folder)
	os.Exit(status)
}

func build(folder string) error {
	ctx := context.Background()
	program, site = filepath.Join(folder, "loopsim"), filepath.Join(folder, "site")
	if err := enginefiles.Build(ctx, filepath.Join(folder, enginefiles.Folder)); err != nil {
		return err
	}
	for _, args := range [][]string{{"go", "build", "-o", program, "../../loopsim"}, {program, "site", "--track", "talk", "--live", "--out", site}} {
		if out, err := exec.CommandContext(ctx, args[0], args[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w: %s", args, err, out)
		}
	}
	return nil
}

// serve starts `loopsim serve`, and returns its address.
func serve(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, append([]string{"serve", "--port", "0"}, args...)...)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test has killed it
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil || !strings.HasPrefix(line, "http://127.0.0.1:") {
		t.Fatalf("the first line is %q: %v", line, err)
	}
	return strings.TrimSpace(line)
}

// host serves the site from a subfolder, as a static host that does not know WebAssembly's media type. It returns
// that folder's address.
func host(t *testing.T, mux *http.ServeMux) string {
	t.Helper()
	files := http.StripPrefix("/course/", http.FileServer(http.Dir(site)))
	mux.HandleFunc("/course/", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".wasm") {
			w.Header().Set("Content-Type", "application/octet-stream")
		}
		files.ServeHTTP(w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/course/"
}

func TestSiteRefusesAnEngineOfAnotherBuild(t *testing.T) {
	stale := t.TempDir()
	for _, name := range []string{enginefiles.WasmName, enginefiles.WorkerName} {
		data, err := os.ReadFile(filepath.Join(site, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(stale, name), []byte(strings.Replace(string(data), "engine, for the script ", "engine, for the script 0", 1)), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	out, err := exec.CommandContext(t.Context(), program, "site", "--live", "--engine", stale, "--out", t.TempDir()).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "another build") {
		t.Errorf("got %v: %s", err, out)
	}
}
