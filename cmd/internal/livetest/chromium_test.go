//go:build browser

package livetest

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/loopsim/loopsim/scenarios/lessontest/browsertest"
)

type browser struct{ browsertest.Chromium }

func newBrowser(t *testing.T) browser {
	t.Helper()
	b := browser{browsertest.Start(t)}
	b.Do(chromedp.EmulateViewport(1366, 768))
	return b
}

// open loads a page afresh, and keeps its uncaught errors for [browser.await] to report.
func (b browser) open(address string) {
	b.T.Helper()
	b.Load("about:blank")
	b.Load(address)
	b.Eval(`for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
		addEventListener(type, (e) => { window.failure = e.message ?? e.reason ?? e.violatedDirective })`)
}

func find(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func has(selector, text string) string {
	return fmt.Sprintf("%s?.textContent.includes(%q)", find(selector), text)
}

const idle = `document.querySelector("#live").ariaBusy !== "true" && !pageData.partial`

// await waits until a condition holds.
func (b browser) await(condition string) {
	b.T.Helper()
	if !b.Becomes(condition, "true") {
		b.T.Fatalf("%s is still %s\nthe page says: %s %s", condition, b.Eval(condition), b.Eval(find("#live")+"?.innerText"), b.Eval("window.failure"))
	}
	if failure := b.Eval("window.failure"); failure != "undefined" {
		b.T.Fatal(failure)
	}
}

// click clicks with the mouse, in the middle of the element that an expression gives.
func (b browser) click(element string) {
	b.T.Helper()
	var x, y float64
	_, err := fmt.Sscan(b.Eval(`const e = `+element+`; e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect(); (r.x + r.width / 2) + " " + (r.y + r.height / 2)`), &x, &y)
	check(b.T, err)
	b.Do(chromedp.MouseClickXY(x, y))
}
