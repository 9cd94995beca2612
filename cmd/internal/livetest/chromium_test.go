//go:build browser

package livetest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder to save pictures of the page in")

type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	check(t, err)
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.UserDataDir(newProfile(t)), chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), // it reaches only the test's own servers
	}
	for name := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, stopChromium := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		closeTab()
		stopChromium()
	})
	b := browser{t, ctx}
	b.do(chromedp.EmulateViewport(1366, 768))
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

// open loads a page afresh, and keeps its uncaught errors for [browser.await] to report.
func (b browser) open(address string) {
	b.t.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	b.eval(`for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
		addEventListener(type, (e) => { window.failure = e.message ?? e.reason ?? e.violatedDirective })`)
}

func (b browser) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b browser) eval(script string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf("String(eval(%q))", script)))
	check(b.t, err)
	return value
}

func find(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func has(selector, text string) string {
	return fmt.Sprintf("%s?.textContent.includes(%q)", find(selector), text)
}

const idle = `document.querySelector("#live").ariaBusy !== "true" && !pageData.partial`

// patience is how long a browser may take over one thing. Only a test that fails waits that long, however busy the machine.
const patience = 3 * time.Minute

// await waits until a condition holds.
func (b browser) await(condition string) {
	b.t.Helper()
	for end := time.Now().Add(patience); b.eval(condition) != "true"; time.Sleep(30 * time.Millisecond) {
		if time.Now().After(end) {
			b.t.Fatalf("never true: %s\nthe page says: %s %s", condition, b.eval(find("#live")+"?.innerText"), b.eval("window.failure"))
		}
	}
	if failure := b.eval("window.failure"); failure != "undefined" {
		b.t.Fatal(failure)
	}
}

// click clicks with the mouse, in the middle of the element that an expression gives.
func (b browser) click(element string) {
	b.t.Helper()
	var x, y float64
	_, err := fmt.Sscan(b.eval(`const e = `+element+`; e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect(); (r.x + r.width / 2) + " " + (r.y + r.height / 2)`), &x, &y)
	check(b.t, err)
	b.do(chromedp.MouseClickXY(x, y))
}

func (b browser) screenshot(name string) {
	b.t.Helper()
	if *screenshots == "" {
		return
	}
	png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	check(b.t, err)
	check(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o600))
}
