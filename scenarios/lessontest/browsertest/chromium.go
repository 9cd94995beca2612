//go:build browser

package browsertest

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience is how long a browser may take over one thing. Only a test that fails waits that long, however busy the machine.
const patience = 3 * time.Minute

var screenshots = flag.String("screenshots", "", "a folder to save pictures of the pages in")

// Chromium is one tab. Its methods fail the test on an error.
type Chromium struct {
	T       *testing.T
	Context context.Context
}

// Start starts Chromium with some more flags, and stops it when the test ends. It reaches only servers on 127.0.0.1.
func Start(t *testing.T, flags ...string) Chromium {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.UserDataDir(Profile(t)), chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	}
	const always = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync disable-smooth-scrolling"
	for _, name := range append(strings.Fields(always), flags...) {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, stopChromium := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopChromium)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return Chromium{t, ctx}
}

// Profile returns a folder for a browser. Its processes may still write there as they exit, which t.TempDir would
// report as a failure.
func Profile(t *testing.T) string {
	t.Helper()
	profile, err := os.MkdirTemp("", "profile") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	return profile
}

// Do runs actions. To navigate, use [Chromium.Load] or [Chromium.Reload].
func (c Chromium) Do(steps ...chromedp.Action[chromedp.Void]) {
	c.T.Helper()
	if err := chromedp.Do(c.Context, steps...); err != nil {
		c.T.Fatal(err)
	}
}

// Press types keys.
func (c Chromium) Press(keys string) {
	c.T.Helper()
	c.Do(chromedp.KeyEvent(keys))
}

// Eval runs a script, and returns the value of its last statement as text.
func (c Chromium) Eval(script string) string {
	c.T.Helper()
	value, err := c.try(script)
	if err != nil {
		c.T.Fatal(err)
	}
	return value
}

func (c Chromium) try(script string) (string, error) {
	return chromedp.Run(c.Context, chromedp.Evaluate[string]("String(eval("+strconv.Quote(script)+"))"))
}

// Becomes waits for a script to have a value, and reports whether it did. The script may fail until then.
func (c Chromium) Becomes(script, want string) bool {
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		got, err := c.try(script)
		if err == nil && got == want {
			return true
		}
	}
	return false
}

// Load opens a page, and waits until it has loaded. The address must differ from the current one by more than its fragment.
func (c Chromium) Load(address string) {
	c.T.Helper()
	c.replaceDocument(chromedp.Navigate(address))
}

// Reload loads the page again, and waits until it has loaded.
func (c Chromium) Reload() {
	c.T.Helper()
	c.replaceDocument(chromedp.Reload())
}

// replaceDocument does its own waiting, because chromedp takes any change of the history for the end of a navigation. The
// player writes its address from a timer, so the old page can do that while the new one is still on its way.
func (c Chromium) replaceDocument(navigate chromedp.Action[chromedp.Void]) {
	c.T.Helper()
	c.Eval("document.replaced = true")
	c.Do(navigate)
	if !c.Becomes(`!document.replaced && document.readyState`, "complete") {
		c.T.Fatal("the page did not load")
	}
}

// Screenshot saves a picture of the window, if the -screenshots flag names a folder.
func (c Chromium) Screenshot(name string) {
	c.T.Helper()
	if *screenshots == "" {
		return
	}
	png, err := chromedp.Run(c.Context, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o600)
	}
	if err != nil {
		c.T.Fatal(err)
	}
}
