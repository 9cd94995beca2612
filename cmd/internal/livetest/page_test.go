//go:build browser

package livetest

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func changes(n int) string {
	return fmt.Sprintf(`document.querySelectorAll("#live-changes li").length === %d && %s`, n, idle)
}

func link(page, experiment string) string { return page + "#x=" + url.QueryEscape(experiment) }

func TestThePage(t *testing.T) {
	shared := newBrowser(t)
	for name, page := range map[string]string{"served": serve(t, "double-create"), "wasm": host(t, http.NewServeMux()) + "double-create.html"} {
		t.Run(name, func(t *testing.T) {
			b := browser{t, shared.ctx}
			b.open(page)
			moveSliders(b)
			breakThings(b, name)
			askAndDownload(b, name)
			followLinks(b, page)
		})
	}
}

func moveSliders(b browser) {
	const drawn = `JSON.stringify(pageData.lanes)`
	b.eval("window.original = " + drawn)
	b.eval(find("#live-sliders input") + ".focus()")
	b.press(kb.End + kb.Home + kb.ArrowRight + kb.End) // faster than the runs: the last one wins
	b.await(changes(1) + ` && player.time() === 0 && ` + drawn + ` !== original`)
	b.await(`player.param("x").endsWith("=" + ` + find("#live-sliders input") + `.ariaValueText) && ` + find("#live-sliders input") + `.matches(":focus")`)
	b.eval("history.back()")
	b.await(changes(0) + ` && ` + drawn + ` === original`)
	b.eval("history.forward()")
	b.await(changes(1))
	b.press("u")
	b.await(changes(0) + ` && player.param("x") === null`)
}

func breakThings(b browser, name string) {
	b.eval("player.seek(5)")
	b.click(find(`.pickable[data-target*='"kind":"node","name":"node-1"']:not([data-target*='"to"']) text`))
	b.await(has("#live-dialog", "node-1"))
	b.screenshot(name + "-menu")
	b.press(kb.Enter)
	b.await(changes(1) + " && " + has("#live-changes", "node-1"))

	b.press("i")
	b.await(has("#live-dialog", "Inject at"))
	b.eval(find("#live-dialog input") + ".select()")
	b.press("nonsense: 1" + kb.Enter)
	b.await(has("#live-dialog .problem", "nonsense"))
	b.eval(find("#live-dialog select") + `.dispatchEvent(new Event("change"))`)
	b.press(kb.Enter)
	b.await(changes(2))
	b.screenshot(name + "-changes")
}

func askAndDownload(b browser, name string) {
	b.eval("document.activeElement.blur()")
	b.press(kb.End + "w")
	b.await(has("#live-dialog h3", "?"))
	b.screenshot(name + "-why")
	b.press(kb.Escape)
	b.await(find("#live-dialog") + " === null")

	b.eval(`URL.createObjectURL = (blob) => (blob.text().then((text) => { window.saved = text }), "#"); HTMLAnchorElement.prototype.click = () => {}`)
	b.click(find("#live-download"))
	b.await("window.saved !== undefined")
	run := exec.CommandContext(b.t.Context(), program, "why", "-", "--output", "json")
	run.Stdin = strings.NewReader(b.eval("saved"))
	out, err := run.Output()
	check(b.t, err)
	b.await(fmt.Sprintf(`JSON.parse(%q).controllers.every((c) => document.querySelector("#results").textContent.includes(c.summary))`, out))
}

func followLinks(b browser, page string) {
	const markup = `<img src=x onerror=alert(1)>`
	b.open(link(page, "title="+markup+";lesson="+markup))
	b.await(changes(2) + " && " + has("#live-changes", markup) + " && " + find("img") + " === null")

	b.eval(`player.param("x", "controllers=[other.star]"); dispatchEvent(new PopStateEvent("popstate"))`)
	b.await(has("#live-problems", "cannot refer to a file") + " && " + changes(2))
	b.click(find("#live-reset"))
	b.await(changes(0) + " && " + find("#live-problems") + `.textContent === ""`)

	b.open(link(page, "duration=300d;controllers.cached.resync=1s"))
	b.await(has("#live-status", "Running"))
	b.press(kb.ArrowRight)
	b.await("player.time() > 0") // the page is not frozen
	b.click(find("#live-cancel"))
	b.await(has("#live-status", "Cancelled") + ` && player.param("x") === null && ` + idle)
	b.eval(find("#live-sliders input") + ".focus()")
	b.press(kb.End)
	b.await(changes(1))
}

func TestEditingTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.yaml")
	write := func(title, duration string) {
		check(t, os.WriteFile(path, fmt.Appendf(nil, "title: %s\nduration: %s\ncontrollers: [level]\nsliders: [api.latency=0s..1s:100ms]\n", title, duration), 0o600))
	}
	write("First", "1m")
	b := newBrowser(t)
	b.open(link(serve(t, path), "@5s deletePod"))
	b.await(changes(1))
	write("Second", "<b>soon</b>")
	b.await(has("#live-file-problems", "mine.yaml:2") + " && " + has("#live-file-problems pre", "<b>soon</b>") + " && " + has("h1", "First"))
	b.screenshot("mistake")
	write("Third", "2m")
	b.await(has("h1", "Third") + " && " + changes(1) + " && " + find("#live-file-problems") + `.textContent === ""`)
}

func TestTheCourseOnAPhone(t *testing.T) {
	b := newBrowser(t)
	b.do(chromedp.EmulateViewport(375, 667))
	course := serve(t)
	b.open(course)
	b.await(find(`a[href$="split-brain.html"]`) + " !== null")
	b.open(link(course+"split-brain.html", "@10s deletePod {target: db-1}"))
	b.await(changes(1) + " && document.documentElement.scrollWidth <= innerWidth")
	b.screenshot("phone")
	b.click(find("#live-inject"))
	b.await(`const r = ` + find("#live-dialog") + `?.getBoundingClientRect(); r?.left >= 0 && r.right <= innerWidth && r.bottom <= innerHeight`)
	b.screenshot("phone-menu")

	b.open((&url.URL{Scheme: "file", Path: filepath.Join(site, "double-create.html")}).String())
	b.await(has("#live", "only replays"))
	b.press(kb.ArrowRight)
	b.await("player.time() > 0")
}

func TestTheControlsLeaveRoomForEveryLane(t *testing.T) {
	b := newBrowser(t)
	b.do(chromedp.EmulateViewport(1366, 657))
	course := serve(t)
	for _, lesson := range []string{"hpa-vs-pid", "saga"} {
		b.open(link(course+lesson+".html", "seed=2"))
		b.await(changes(1) + " && " + find("#stage") + ".offsetHeight <= innerHeight")
	}
}
