package player

import (
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/record"
)

var (
	//go:embed page.html
	page string
	//go:embed page.css
	pageStyle string
	//go:embed dom.js
	domScript string
	//go:embed charts.js
	chartsScript string
	//go:embed cards.js
	cardsScript string
	//go:embed controls.js
	controlsScript string
	//go:embed address.js
	addressScript string
	//go:embed cluster.js
	clusterScript string
	//go:embed panels.js
	panelsScript string
	//go:embed keys.js
	keysScript string
	//go:embed main.js
	mainScript string
	//go:embed live.js
	liveScript string
	//go:embed live.css
	liveStyle string
)

// Options say what a player shows.
type Options struct {
	Title string
	Theme *theme.Theme
	// Signals are the names of the signals to chart. There must be at least one.
	Signals []string
	// From and To are the part of the run to play; From is before To.
	From, To record.Time
	// Links lead to the other pages, if the player is part of a site.
	Links []Link
	// Times are further times at which the cursor can rest.
	Times []record.Time
	// Moment, if it is not nil, limits the data to one moment.
	Moment *Moment
	// Live, if it is not nil, adds live.js to the page. It is the script's settings, which are encoded as JSON.
	Live any
}

// Moment is what a page has on its screen: a time, and the lanes whose cluster views are shown.
type Moment struct {
	At    record.Time
	Lanes []string
}

// livePolicy lets a live page start a worker, compile WebAssembly and fetch from its own origin. It continues the
// policy's script-src.
const livePolicy = " 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'"

func (o *Options) check(r *record.Recording) error {
	for _, name := range o.Signals {
		if r.SignalIndex(name) < 0 {
			return fmt.Errorf("the run has no signal %q", name)
		}
	}
	if o.From >= o.To {
		return fmt.Errorf("there is nothing to play from %s to %s", r.Tick(o.From), r.Tick(o.To))
	}
	return nil
}

// Data returns the JSON that makes an open page draw a run.
func Data(r *record.Recording, o Options) ([]byte, error) {
	if err := o.check(r); err != nil {
		return nil, err
	}
	data := newPageData(r, o)
	if o.Moment == nil {
		lesson, err := renderLesson(r.Lesson)
		if err != nil {
			return nil, fmt.Errorf("render the lesson: %w", err)
		}
		data.Lesson = &lesson
	}
	return json.Marshal(data)
}

// Write writes a player of a run, as one HTML file. Unless it is live, it loads nothing.
func Write(w io.Writer, r *record.Recording, o Options) error {
	if err := o.check(r); err != nil {
		return err
	}
	// Marshal escapes <, so nothing in the data can end its script element.
	data, err := json.Marshal(newPageData(r, o))
	if err != nil {
		return fmt.Errorf("encode the run: %w", err)
	}
	lesson, err := renderLesson(r.Lesson)
	if err != nil {
		return fmt.Errorf("render the lesson: %w", err)
	}
	style, script := palette(o.Theme)+pageStyle+branding(o.Theme), domScript+addressScript+chartsScript+cardsScript+clusterScript+panelsScript+controlsScript+keysScript+mainScript
	var policy, live string
	if o.Live != nil {
		settings, err := json.Marshal(o.Live)
		if err != nil {
			return fmt.Errorf("encode the live page's settings: %w", err)
		}
		style, script, policy = style+liveStyle, script+liveTransportScript+liveViewsScript+liveScript, livePolicy
		live = `<section id="live" aria-label="Experiment"></section><script id="live-settings" type="application/json">` + string(settings) + "</script>"
	}
	style, script = normalizeNewlines(style), normalizeNewlines(script)
	// A Replacer makes one pass, so a title that contains a placeholder stays text. Unlike html/template, it adds
	// nothing to the start-up time of other commands.
	_, err = strings.NewReplacer(
		"{{title}}", html.EscapeString(o.Title),
		"{{styleHash}}", hash(style),
		"{{scriptHash}}", hash(script),
		"{{livePolicy}}", policy,
		"{{live}}", live,
		"{{style}}", style,
		"{{script}}", script,
		"{{lesson}}", lesson,
		"{{nav}}", nav(o.Links),
		"{{data}}", string(data),
	).WriteString(w, normalizeNewlines(page))
	return err
}

// normalizeNewlines converts CRLF line ends, which a Windows checkout may have, to LF. A browser drops the CRs before it
// hashes, and would then refuse the script.
func normalizeNewlines(source string) string { return strings.ReplaceAll(source, "\r\n", "\n") }

func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
