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

	"github.com/loopsim/loopsim/scenarios/lessontest/browsertest"
)

func changes(n int) string {
	return fmt.Sprintf(`document.querySelectorAll("#live-changes li").length === %d && %s`, n, idle)
}

func link(page, experiment string) string { return page + "#x=" + url.QueryEscape(experiment) }

func TestThePage(t *testing.T) {
	shared := newBrowser(t)
	for name, page := range map[string]string{"served": serve(t, "double-create"), "wasm": host(t, http.NewServeMux()) + "double-create.html"} {
		t.Run(name, func(t *testing.T) {
			b := browser{browsertest.Chromium{T: t, Context: shared.Context}}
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
	b.Eval("window.original = " + drawn)
	b.Eval(find("#live-sliders input") + ".focus()")
	b.Press(kb.End + kb.Home + kb.ArrowRight + kb.End) // faster than the runs: the last one wins
	b.await(changes(1) + ` && player.time() === 0 && ` + drawn + ` !== original`)
	b.await(`player.param("x").endsWith("=" + ` + find("#live-sliders input") + `.ariaValueText) && ` + find("#live-sliders input") + `.matches(":focus")`)
	b.Eval("history.back()")
	b.await(changes(0) + ` && ` + drawn + ` === original`)
	b.Eval("history.forward()")
	b.await(changes(1))
	b.Press("u")
	b.await(changes(0) + ` && player.param("x") === null`)
}

func breakThings(b browser, name string) {
	b.Eval("player.seek(5)")
	b.click(find(`.pickable[data-target*='"kind":"node","name":"node-1"']:not([data-target*='"to"']) text`))
	b.await(has("#live-dialog", "node-1"))
	b.Screenshot(name + "-menu")
	b.Press(kb.Enter)
	b.await(changes(1) + " && " + has("#live-changes", "node-1"))

	b.Press("i")
	b.await(has("#live-dialog", "Inject at"))
	b.Eval(find("#live-dialog input") + ".select()")
	b.Press("nonsense: 1" + kb.Enter)
	b.await(has("#live-dialog .problem", "nonsense"))
	b.Eval(find("#live-dialog select") + `.dispatchEvent(new Event("change"))`)
	b.Press(kb.Enter)
	b.await(changes(2))
	b.Screenshot(name + "-changes")
}

func askAndDownload(b browser, name string) {
	b.Eval("document.activeElement.blur()")
	b.Press(kb.End + "w")
	b.await(has("#live-dialog h3", "?"))
	b.Screenshot(name + "-why")
	b.Press(kb.Escape)
	b.await(find("#live-dialog") + " === null")

	b.Eval(`URL.createObjectURL = (blob) => (blob.text().then((text) => { window.saved = text }), "#"); HTMLAnchorElement.prototype.click = () => {}`)
	b.click(find("#live-download"))
	b.await("window.saved !== undefined")
	run := exec.CommandContext(b.T.Context(), program, "why", "-", "--output", "json")
	run.Stdin = strings.NewReader(b.Eval("saved"))
	out, err := run.Output()
	check(b.T, err)
	b.await(fmt.Sprintf(`JSON.parse(%q).controllers.every((c) => document.querySelector("#results").textContent.includes(c.summary))`, out))
}

func followLinks(b browser, page string) {
	const markup = `<img src=x onerror=alert(1)>`
	b.open(link(page, "title="+markup+";lesson="+markup))
	b.await(changes(2) + " && " + has("#live-changes", markup) + " && " + find("img") + " === null")

	b.Eval(`player.param("x", "controllers=[other.star]"); dispatchEvent(new PopStateEvent("popstate"))`)
	b.await(has("#live-problems", "cannot refer to a file") + " && " + changes(2))
	b.click(find("#live-reset"))
	b.await(changes(0) + " && " + find("#live-problems") + `.textContent === ""`)

	b.open(link(page, "duration=300d;controllers.cached.resync=1s"))
	b.await(has("#live-status", "Running"))
	b.Press(kb.ArrowRight)
	b.await("player.time() > 0") // the page is not frozen
	b.click(find("#live-cancel"))
	b.await(has("#live-status", "Cancelled") + ` && player.param("x") === null && ` + idle)
	b.Eval(find("#live-sliders input") + ".focus()")
	b.Press(kb.End)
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
	b.Screenshot("mistake")
	write("Third", "2m")
	b.await(has("h1", "Third") + " && " + changes(1) + " && " + find("#live-file-problems") + `.textContent === ""`)
}

func TestTheCourseOnAPhone(t *testing.T) {
	b := newBrowser(t)
	b.Do(chromedp.EmulateViewport(375, 667))
	course := serve(t)
	b.open(course)
	b.await(find(`a[href$="split-brain.html"]`) + " !== null")
	b.open(link(course+"split-brain.html", "@10s deletePod {target: db-1}"))
	b.await(changes(1) + " && document.documentElement.scrollWidth <= innerWidth")
	b.Screenshot("phone")
	b.click(find("#live-inject"))
	b.await(`const r = ` + find("#live-dialog") + `?.getBoundingClientRect(); r?.left >= 0 && r.right <= innerWidth && r.bottom <= innerHeight`)
	b.Screenshot("phone-menu")

	b.open((&url.URL{Scheme: "file", Path: filepath.Join(site, "double-create.html")}).String())
	b.await(has("#live", "only replays"))
	b.Press(kb.ArrowRight)
	b.await("player.time() > 0")
}

func TestTheControlsLeaveRoomForEveryLane(t *testing.T) {
	b := newBrowser(t)
	b.Do(chromedp.EmulateViewport(1366, 657))
	course := serve(t)
	for _, lesson := range []string{"hpa-vs-pid", "saga"} {
		b.open(link(course+lesson+".html", "seed=2"))
		b.await(changes(1) + " && " + find("#stage") + ".offsetHeight <= innerHeight")
	}
}
