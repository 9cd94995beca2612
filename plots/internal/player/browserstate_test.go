//go:build browser

package player

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const where = `document.getElementById("clock").textContent + " " + player.shown()`

func TestBrowserKeepsItsPlaceInTheAddress(t *testing.T) {
	b := newBrowser(t)
	r := lesson(t, "missed-event")
	b.open(r, whole(r), 1366, 657)
	other := r.Lanes[1].Name
	b.Press(kb.ArrowRight)
	b.Do(chromedp.Click(chromedp.CSS(".card:nth-child(2) .gauges")))
	b.Eval(`player.param("x", "a=1&b #2")`)
	b.await(`location.hash`, "#t=10&lane="+other+"&x=a%3D1%26b+%232")

	b.Reload()
	b.want(where, "10s "+other)
	b.want(`player.param("x")`, "a=1&b #2")

	b.Eval(`window.navigations = 0, player.onNavigate(() => navigations++)`)
	b.Press(kb.End)
	for _, want := range []string{"10s " + other + " a=1&b #2 1", "10s " + other + " null 2", "10s edge null 3"} {
		b.Eval(`history.back()`)
		b.await(where+` + " " + player.param("x") + " " + navigations`, want)
	}

	// The lesson's link keeps the address, and nonsense in it is ignored.
	b.Do(chromedp.Click(chromedp.CSS("#to-lesson")))
	b.want(`location.hash`, "#t=10")
	b.Eval(`location.hash = "t=soon&lane=nobody&view=%"`)
	b.await(where, "0s edge")
	b.Eval(`location.hash = "t=1e99"`)
	b.await(where, "3m edge")
}

func TestBrowserLoadsAnotherRunAtTheSameMoment(t *testing.T) {
	b := newBrowser(t)
	r := lesson(t, "missed-event")
	b.open(r, whole(r), 1366, 657)
	b.Press(kb.ArrowRight + "2")
	other := run(t, "duration: 1m\ncontrollers: [edge, {type: level, name: "+r.Lanes[1].Name+"}]\ncluster: {replicas: 7}")
	for _, moment := range []*Moment{{At: 10 * second, Lanes: []string{r.Lanes[1].Name}}, nil} {
		o := whole(other)
		o.Moment = moment
		data, err := Data(other, o)
		if err != nil {
			t.Fatal(err)
		}
		b.Eval("player.load(" + string(data) + ")")
		b.want(where, "10s "+r.Lanes[1].Name)
		b.want(text(".gauges dd"), "7")
		b.want(`document.querySelectorAll(".card").length + " " + document.querySelectorAll(".picture").length`, "2 1")
	}
}

func TestBrowserHidesTheFuture(t *testing.T) {
	b := newBrowser(t)
	r := lesson(t, "split-brain")
	o := whole(r)
	o.Links = []Link{{"next", "next.html"}}
	b.open(r, o, 1920, 1080)
	const seen = `[".ahead", ".events li:not(.past)", ".mark.violated", "#entries .critical", ".metrics", "#results td"].map(selector =>
		[...document.querySelectorAll(selector)].some(e => e.checkVisibility({ visibilityProperty: true, opacityProperty: true })))`
	b.want(seen, "true,true,true,true,true,true")
	b.Press("h")
	b.want(seen, "false,false,false,false,false,false")
	b.await(`location.hash`, "#future=hidden")
	b.Reload()
	b.want(seen, "false,false,false,false,false,false")
	b.want(`document.querySelector("footer a").getAttribute("href")`, "./next.html#future=hidden")
	b.Press(kb.End)
	b.want(seen, "false,false,true,true,true,true")
}

func TestBrowserPagesBackFromTheLesson(t *testing.T) {
	b := newBrowser(t)
	r := lesson(t, "missed-event")
	b.open(r, whole(r), 1366, 657)
	b.Press(kb.PageDown)
	// Even with the player nearly in full view, PageUp must scroll the rest of the way.
	for _, scroll := range []string{"100", "500"} {
		b.Eval("scrollTo(0, " + scroll + ")")
		b.Press(kb.PageUp)
		b.await("scrollY", "0")
		b.want(text("#clock"), "10s")
	}
	b.Press(kb.PageUp)
	b.want(text("#clock"), "0s")
}

func TestBrowserPicksThings(t *testing.T) {
	b := newBrowser(t)
	r := lesson(t, "double-create")
	b.open(r, whole(r), 1920, 1080)
	b.Eval(`window.picks = [], player.onPick((lane, target, e) => picks.push(lane + " " + JSON.stringify(target) + " " + e.isConnected))`)
	const pod = `.panel:last-child [data-target*='"Pod"']`
	b.Do(chromedp.Click(chromedp.CSS(pod)))
	b.want(`picks.pop()`, b.Eval(`player.shown()[1] + " " + document.querySelector(`+"`"+pod+"`"+`).dataset.target + " true"`))

	// The keyboard reaches every target, with one Tab stop for each picture.
	b.Press(strings.Repeat(kb.ArrowRight, 3))
	b.Eval(`document.querySelector(".panel select").focus()`)
	b.Press(kb.Tab)
	all := b.Eval(`[...document.querySelectorAll(".panel:first-child .pickable")].map(e => "cached " + e.dataset.target + " true").join("\n")`)
	b.Press(strings.Repeat(kb.Enter+kb.ArrowDown, strings.Count(all, "\n")+1))
	b.want(`picks.join("\n")`, all)
	if !strings.Contains(all, `"event"`) {
		t.Errorf("no event in flight is among the targets:\n%s", all)
	}
	b.want(text(".detail")+` === document.activeElement.querySelector("title").textContent`, "true")
	b.Press(kb.Tab)
	b.want(`document.activeElement.className`, "events")
}

func TestBrowserMovesTokensUnlessMotionIsReduced(t *testing.T) {
	b := newBrowser(t)
	r := lesson(t, "double-create")
	const moved = `steps.some(() => (forward(), document.getAnimations().some(a => new Set(a.effect.getKeyframes().map(k => k.transform)).size > 10)))`
	b.open(r, whole(r), 1920, 1080)
	b.want(moved, "true")
	b.Press(kb.End)
	b.want(`document.getAnimations().length`, "0")

	b = newBrowser(t, "force-prefers-reduced-motion")
	b.open(r, whole(r), 1920, 1080)
	b.want(moved, "false")
}

func TestBrowserKeepsAWideFontInItsBoxes(t *testing.T) {
	b := newBrowser(t)
	r := lesson(t, "split-brain")
	b.open(r, whole(r), 1920, 1080)
	// Wide letters stand for a substitute font, whichever fonts this machine has.
	b.Eval(`window.texts = pageData.atlas.shapes.filter(s => s.text), texts.forEach((s, i) => s.text = "W".repeat(s.text.length) + i), redraw()`)
	const drawn = `[...document.querySelectorAll(".picture text")]`
	b.want(drawn+`.length > 20`, "true")
	b.want(drawn+`.filter(e => e.getBBox().width > 1.1 * texts.find(s => s.text === e.textContent).w + 2).length`, "0")
}
