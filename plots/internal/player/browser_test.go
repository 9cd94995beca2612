//go:build browser

package player

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/lessontest/browsertest"
	"github.com/loopsim/loopsim/sim/record"
)

// shown is what a step must change. The clock and the charts' cursor are left
// out, since they move whether or not there is anything to see.
const shown = `[...document.querySelectorAll("#cue, .gauges, .state, .picture, .caption:not([hidden]), .summary:not([hidden]), .card.news h2")].map(e => e.textContent).join("|")`

type browser struct{ browsertest.Chromium }

// newBrowser starts Chromium, and fails the test if a page writes to the console.
func newBrowser(t *testing.T, flags ...string) browser {
	t.Helper()
	b, done := browser{browsertest.Start(t, flags...)}, make(chan struct{})
	ctx, stopListening := context.WithCancel(b.Context)
	messages := chromedp.Console(ctx)
	const last = "the test is over"
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil || m.Text == last {
				return
			}
			t.Errorf("console: %s", m)
		}
	}()
	t.Cleanup(func() {
		defer func() {
			stopListening()
			<-done
		}()
		b.Eval(`console.log("` + last + `")`)
		<-done
	})
	return b
}

func (b browser) open(r *record.Recording, o Options, width, height int64) pageData {
	b.T.Helper()
	html, path := write(b.T, r, o), filepath.Join(b.T.TempDir(), "player.html")
	if err := os.WriteFile(path, []byte(html), 0o600); err != nil {
		b.T.Fatal(err)
	}
	b.Do(chromedp.EmulateViewport(width, height))
	b.Load((&url.URL{Scheme: "file", Path: path}).String())
	return embedded(b.T, html)
}

func (b browser) want(expression, want string) {
	b.T.Helper()
	if got := b.Eval(expression); got != want {
		b.T.Errorf("%s\n got %s\nwant %s", expression, got, want)
	}
}

// await waits for an expression to have a value, as it will once the browser has finished scrolling or navigating.
func (b browser) await(expression, want string) {
	b.T.Helper()
	if !b.Becomes(expression, want) {
		b.want(expression, want)
	}
}

func text(selector string) string {
	return fmt.Sprintf("document.querySelector(%q).textContent", selector)
}

// misfits lists what does not fit: a player that is taller than the window, a text that is cut off or overflows its
// box, and an event list with no room.
const misfits = `[
	...(document.getElementById("stage").offsetHeight > innerHeight ? ["the player is " + document.getElementById("stage").offsetHeight + " pixels tall"] : []),
	...[...document.querySelectorAll("h1, #cue, .card, .gauges dt, .gauges dd, .panel, .caption, .summary, .state, .state dd")]
		.filter(e => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 0.3 * parseFloat(getComputedStyle(e).fontSize))
		.map(e => e.textContent + " is cut off"),
	...[...document.querySelectorAll(".events")].filter(e => e.clientHeight < 60).map(() => "the events have no room"),
].join("; ")`

func TestBrowserFitsTheWindow(t *testing.T) {
	b := newBrowser(t)
	names := slices.Concat(lessontest.Names(), []string{"alerts", "major-upgrade", "workers", "leaked-resource", "saga"})
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		r := lesson(t, name)
		b.open(r, whole(r), 1920, 1080)
		for _, size := range [][2]int64{{1920, 1080}, {1366, 657}} {
			b.Do(chromedp.EmulateViewport(size[0], size[1]))
			b.await(`document.querySelectorAll(".panel").length === shownLanes().length`, "true")
			got := b.Eval(`pageData.lanes.flatMap((lane, n) => {
				selectLane(lane.name);
				return steps.filter((step, i) => step === lastInstant || i % pageData.lanes.length === n).map(step => {
					moveTo(step);
					const found = ` + misfits + `;
					return found && lane.name + " at " + pageData.times[step] + ": " + found;
				});
			}).find(Boolean) ?? ""`)
			if got != "" {
				t.Errorf("%s at %v, %s", name, size, got)
			}
		}
	}
}

func TestBrowserSteps(t *testing.T) {
	b := newBrowser(t)
	for _, name := range lessontest.Names() {
		r := lesson(t, name)
		s := b.open(r, whole(r), 1920, 1080)
		// A run has dozens of steps, so the page presses its own keys on the way out.
		seen := strings.Split(b.Eval(`steps.map((_, i) => {
			if (i > 0) document.body.dispatchEvent(new KeyboardEvent("keydown", { key: ["ArrowRight", "PageDown"][i % 2], bubbles: true }));
			return `+shown+`;
		}).join("\f")`), "\f")
		for i, step := range s.Steps {
			if i > 0 && seen[i] == seen[i-1] {
				t.Errorf("%s: the step to %s shows nothing new", name, s.Seconds[step].Exact())
			}
		}
		for i := len(seen) - 2; i >= max(len(seen)-8, 0); i-- {
			b.Press([]string{kb.ArrowLeft, kb.PageUp}[i%2])
			b.want(shown, seen[i])
		}
		b.Press(kb.End)
		b.want(shown, seen[len(seen)-1])
		b.Press(kb.Home)
		b.want(shown, seen[0])
	}
}

func TestBrowserPlaysAndJumps(t *testing.T) {
	b := newBrowser(t)
	r := lesson(t, "missed-event")
	b.open(r, whole(r), 1920, 1080)
	const label = `document.getElementById("play").ariaLabel`
	// On a busy machine, playback can reach the end before the test looks. So the page notes the label as each key is pressed.
	b.Eval(`addEventListener("keydown", () => { window.labelAtKey = ` + label + ` })`)
	b.want(`[1, 2].map(() => (document.body.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true })), labelAtKey))`, "Pause,Play")
	b.Press(" ")
	b.Do(chromedp.WaitVisible(chromedp.CSS(".panel:first-child .summary")))
	b.want(text("#clock"), "3m")
	b.want(label, "Play")
	b.Eval("scrollTo(0, 0)") // chromedp types the space even though the page prevents it, and that scrolls

	b.Do(chromedp.Click(chromedp.CSS(".panel:first-child .events .bad")))
	b.want(text("#clock"), "10.003s")
	b.want(text(".flags"), "believes desired is 1")
	b.Press(kb.ArrowUp)
	b.want(text("#clock"), "10s")
	b.Do(chromedp.Click(chromedp.CSS("#scrubber")))
	b.want(text("#clock"), "1m30s")
	b.Do(chromedp.Click(chromedp.CSS("#back")))
	b.Press(" ")
	b.want("labelAtKey", "Pause")
}

// gauges is each gauge of the first card, with all its words.
const gauges = `[...document.querySelector(".gauges").children].map(e => [...e.children].map(part => part.textContent).join(" ").trim()).join("; ")`

func TestBrowserShowsGauges(t *testing.T) {
	b := newBrowser(t)
	r := lesson(t, "windup", "none")
	b.open(r, whole(r), 1920, 1080)
	b.Eval("seek(40.2)") // the cursor rests on an instant, so that the clock and the gauges agree
	b.want(text("#clock"), "40s")
	b.want(gauges, "target 1; output 0.759; control 1.2 at its limit")
	b.Press(kb.End)
	b.want(text(".summary.degraded b"), "!")

	r = run(t, surge)
	b.open(r, whole(r), 1920, 1080)
	b.Eval("seek(70)")
	b.want(gauges, "traffic 600/s; needed 12; replicas 4 8 short; CPU 100% overloaded")
	b.want(`document.querySelector(".band.troubled").offsetWidth > 0`, "true")
}

func TestBrowserKeepsMarkupAsText(t *testing.T) {
	b := newBrowser(t)
	r := hostileRun(t)
	b.open(r, whole(r), 1920, 1080)
	b.Press(kb.End)
	for _, selector := range []string{"title", "h1", "#note", ".card:nth-child(2) .name", "#lesson p"} {
		b.want(text(selector), hostile)
	}
	b.want(`document.querySelector(".panel option:nth-child(2)").value`, hostile)
	b.want(text("#results tbody tr:nth-child(2) th"), hostile)
	b.want(`document.scripts.length + document.images.length`, "2")
	b.want(`performance.getEntriesByType("resource").length`, "0")

	r = toyRun(t, hostile)
	b.open(r, whole(r), 1920, 1080)
	b.Eval("seek(25)")
	b.want(text(".flags li"), hostile)
	b.want(fmt.Sprintf(`[...document.querySelectorAll(".picture title")].some(e => e.textContent.includes(%q))`, hostile), "true")
	b.want(`document.scripts.length`, "2")
}

func TestBrowserLayouts(t *testing.T) {
	crowd := run(t, `
duration: 2m
controllers: [edge, level, cached, watchdog, open-loop, {name: a-lane-with-a-very-long-name-indeed, type: level}, {name: g, type: edge}, {name: h, type: level}]
timeline: [{at: 10s, set: {replicas: 40}}]
`)
	crowd.Title = strings.Repeat("A very long title ", 9) + strings.Repeat("x", 80)
	b := newBrowser(t)
	for _, c := range []struct {
		name    string
		run     *record.Recording
		theme   int
		signals []string
		keys    string
	}{
		{"light", lesson(t, "double-create"), 0, nil, strings.Repeat(kb.ArrowRight, 8)},
		{"dark", lesson(t, "missed-event"), 1, nil, kb.End},
		{"print", lesson(t, "double-create"), 2, []string{"ready", "cacheLag", "queueDepth"}, kb.End},
		{"crowd", crowd, 0, nil, strings.Repeat(kb.ArrowRight, 4)},
		{"split", lesson(t, "split-brain"), 0, nil, strings.Repeat(kb.ArrowRight, 14)},
		{"upgrade", lesson(t, "major-upgrade"), 1, nil, kb.End},
		{"disk", lesson(t, "slot-fills-disk"), 2, []string{"diskUsed"}, kb.End},
		{"linear", lesson(t, "windup"), 0, []string{"output", "control"}, strings.Repeat(kb.ArrowRight, 5)},
		{"unstable", lesson(t, "dead-time"), 1, nil, kb.End},
		{"autoscaler", run(t, surge), 0, []string{"replicas", "utilization"}, strings.Repeat(kb.ArrowRight, 4)},
		{"toy", toyRun(t, "seized"), 0, nil, strings.Repeat(kb.ArrowRight, 1)},
		{"trial", lessontest.Trial(t), 0, nil, strings.Repeat(kb.ArrowRight, 4)},
		{"quiet", run(t, quiet), 0, nil, kb.End},
		{"month", run(t, month), 1, nil, strings.Repeat(kb.ArrowRight, 20)},
	} {
		for _, size := range [][2]int64{{1920, 1080}, {1366, 657}, {390, 844}} {
			o := whole(c.run)
			o.Theme = theme.All[c.theme]
			if c.signals != nil {
				o.Signals = c.signals
			}
			b.open(c.run, o, size[0], size[1])
			b.Press(c.keys)
			b.want(`document.documentElement.scrollWidth <= innerWidth`, "true")
			b.want(`document.getElementById("controls").getBoundingClientRect().bottom < innerHeight + 1`, "true")
			b.Screenshot(fmt.Sprintf("%s-%d", c.name, size[0]))
		}
	}
}

func TestBrowserWaitsForANewPageWhileTheOldOneWritesItsAddress(t *testing.T) {
	b := newBrowser(t)
	r := lesson(t, "split-brain")
	for range 20 {
		b.open(r, whole(r), 1366, 657)
		b.want(`window.writer + " " + document.readyState`, "undefined complete")
		b.Eval(`window.writer = setInterval(() => history.replaceState(null, "", "#" + Math.random()), 20)`)
	}
}
