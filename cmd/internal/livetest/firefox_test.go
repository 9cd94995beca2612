//go:build browser

package livetest

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/lessontest/browsertest"
)

// With no DNS, Firefox reaches only the test's own server.
const firefoxPreferences = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
`

func TestItStepsAndRerunsInFirefox(t *testing.T) {
	mux, result := http.NewServeMux(), make(chan string, 1)
	mux.HandleFunc("/firefox.html", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/firefox.html") })
	mux.HandleFunc("/result", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		result <- string(body)
	})
	address := strings.TrimSuffix(host(t, mux), "course/") + "firefox.html"
	profile := browsertest.Profile(t)
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600))
	firefox := exec.CommandContext(t.Context(), "firefox-esr", "--headless", "--no-remote", "--profile", profile, address)
	firefox.Env = append(os.Environ(), "HOME="+profile)
	check(t, firefox.Start())
	t.Cleanup(func() { _ = firefox.Wait() }) // the end of the test has killed it
	select {
	case got := <-result:
		if got != "ok" {
			t.Error(got)
		}
	case <-time.After(5 * time.Minute):
		t.Error("the page did not load")
	}
}
